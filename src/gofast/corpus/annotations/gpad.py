"""GPAD 1.1, 1.2 and 2.0. They give neither a gene's symbol nor its species."""

import re
from collections.abc import Iterator

from gofast.corpus.annotations.annotation import Annotation
from gofast.corpus.annotations.columns import Layout, first_rows, fits, read_rows
from gofast.corpus.annotations.filtering import RowFilter
from gofast.io.reading import Source

_HEADER = re.compile(r'^"?!\s*gpad?-version', re.MULTILINE)
_VERSION_1 = Layout("GPAD", width=10, full_width=12, database=0, gene=1, qualifier=2, code=3, references=4, evidence=5)
_VERSION_2 = Layout("GPAD", width=10, full_width=12, gene=0, qualifier=1, code=3, references=4, evidence=5)


def recognises(source: Source) -> bool:
    return _HEADER.search(source.head) is not None or (
        fits(source, _VERSION_1) and any("ECO:" in "".join(cells[5:6]) for cells in first_rows(source))
    )


def read(source: Source, wanted: RowFilter) -> Iterator[Annotation]:
    if wanted.taxa:
        raise source.error(None, "GPAD does not give a gene's species: leave out the species filter, or use the GAF")
    is_version_2 = any(":" in cells[0] for cells in first_rows(source))  # Headers are often missing or misspelt.
    return read_rows(source, _VERSION_2 if is_version_2 else _VERSION_1, wanted)
