"""Documents that come more than once."""

import warnings

from gofast.core.document import Document
from gofast.core.errors import GofastWarning
from gofast.corpus.pmid_set import PmidSet

_MOST_TRACKED = 200_000  # Bounds the memory for documents' contents, and for ids that are not numbers.


class Repeats:
    """Drops PubMed's repeats of a PMID. In other formats an id may stand on two texts, so only exact copies go."""

    def __init__(self) -> None:
        self._pmids = PmidSet()  # From PubMed's own formats.
        self._numbers = PmidSet()  # The ids in other formats that look like PMIDs.
        self._names: set[str] = set()  # The rest.
        self._contents: set[int] = set()
        self._n_shared, self._first_shared = 0, ""

    def is_new_citation(self, document: Document) -> bool:
        pmid = int(document.id)
        return self._pmids.add(pmid) and (pmid not in self._numbers or self._differs(document))

    def is_new_document(self, document: Document) -> bool:
        name = document.id
        if len(name) < 10 and name.isascii() and name.isdigit() and name[0] != "0":
            is_new_id = self._numbers.add(number := int(name)) and number not in self._pmids
        else:
            is_new_id = name not in self._names
            if len(self._names) < _MOST_TRACKED:
                self._names.add(name)
        is_new = is_new_id or self._differs(document)
        if len(self._contents) < _MOST_TRACKED:
            self._contents.add(_content(document))
        return is_new

    def warn(self) -> None:
        if self._n_shared:
            message = f"ids are used again {self._n_shared:,} time(s), first {self._first_shared!r}"
            warnings.warn(f"{message}; every document is kept", GofastWarning, stacklevel=2)

    def _differs(self, document: Document) -> bool:
        """For a document whose id has been seen: whether it is no copy, and so shares the id."""
        if document.content and _content(document) in self._contents:
            return False
        self._n_shared += 1
        self._first_shared = self._first_shared or document.id
        return True


def _content(document: Document) -> int:
    return hash((document.id, document.title, document.abstract, document.codes, document.rejected, document.features))
