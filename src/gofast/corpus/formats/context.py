"""What a format's reader is given beside its source."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from msgspec.structs import replace

from gofast.core.document import Document
from gofast.core.progress import SILENT, Progress


class Count(Enum):
    """Why documents were left out, changed or remarked on. Each value labels its count in the closing note."""

    REVISED = "replaced by a later revision"
    DELETED = "deleted by an update"
    REPEATED = "left out as repeats"
    JOINED = "further rows of a document gave it their codes"
    RETRACTED = "left out as retracted"
    MACHINE_INDEXED = "had headings from a machine, now removed"
    KEPT_RETRACTED = "retracted (--skip-retracted leaves them out)"
    KEPT_MACHINE_INDEXED = "indexed by a machine (--human-indexed removes those headings)"
    UNDATED = "had a date that is unreadable or ambiguous (write it as YYYY-MM-DD)"


def summary(counts: Counter[Count]) -> str:
    return "; ".join(f"{number:,} {count.value}" for count, number in counts.items() if number)


@dataclass
class Context:
    """The options and the counts for reading one file."""

    human_indexed: bool = False
    skip_retracted: bool = False
    threads: int = 1
    progress: Progress = SILENT
    id_prefix: str = ""  # Goes before the number of a document that has no id, which could pass for a PMID.
    is_alone: bool = False  # No other file is read with it.
    # Whether, and how, a later file overrules this one's record of a PMID and version.
    overruled: Callable[[int, int], Count | None] | None = None
    counts: Counter[Count] = field(default_factory=Counter)

    def filtered(self, document: Document) -> Document | None:
        """What `skip_retracted` and `human_indexed` leave of a document."""
        if document.retracted and self.skip_retracted:
            self.counts[Count.RETRACTED] += 1
            return None
        if document.machine_indexed and self.human_indexed:
            self.counts[Count.MACHINE_INDEXED] += 1
            return replace(document, codes=(), major=(), machine_indexed=False)
        return document
