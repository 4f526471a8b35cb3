"""Documents that come more than once."""

import warnings
from operator import attrgetter

from gofast.core.document import Document
from gofast.core.errors import GofastWarning
from gofast.corpus.pmid_set import PMID, PmidSet

_MOST_TRACKED = 200_000  # Bounds the memory for documents' contents, and for ids that are not numbers.
_content = attrgetter("id", "title", "abstract", "codes", "rejected", "features")


class Repeats:
    """Drops PubMed's repeats of a PMID. In other formats an id may stand on two texts, so only exact copies go."""

    def __init__(self) -> None:
        self._pmids = PmidSet()  # From PubMed's own formats.
        self._ids: set[str] = set()  # The first of those from other formats.
        self._numbers = PmidSet()  # The rest of those, where they look like PMIDs.
        self._contents: set[int] = set()
        self._n_shared, self._first_shared = 0, ""

    def without(self, batch: list[Document], from_pubmed: bool) -> list[Document]:
        """The documents of the batch that are no repeats."""
        if from_pubmed:
            return list(filter(self._is_new_citation, batch))
        ids = {document.id for document in batch}
        has_room = len(self._contents) + len(batch) <= _MOST_TRACKED
        if has_room and not self._pmids and len(ids) == len(batch) and ids.isdisjoint(self._ids):  # As is usual.
            self._ids |= ids
            self._contents.update(map(hash, map(_content, batch)))
            return batch
        return list(filter(self._is_new_document, batch))

    def _is_new_citation(self, document: Document) -> bool:
        pmid = int(document.id)
        is_shared = self._ids and (document.id in self._ids or pmid in self._numbers)
        return self._pmids.add(pmid) and (not is_shared or self._differs(document))

    def _is_new_document(self, document: Document) -> bool:
        name = document.id
        is_shared = name in self._ids or (self._pmids and PMID.fullmatch(name) and int(name) in self._pmids)
        if len(self._ids) < _MOST_TRACKED:
            self._ids.add(name)
        elif PMID.fullmatch(name) and not self._numbers.add(int(name)):
            is_shared = True
        is_new = not is_shared or self._differs(document)
        if len(self._contents) < _MOST_TRACKED:
            self._contents.add(hash(_content(document)))
        return is_new

    def warn(self) -> None:
        if self._n_shared:
            message = f"ids are used again {self._n_shared:,} time(s), first {self._first_shared!r}"
            warnings.warn(f"{message}; every document is kept", GofastWarning, stacklevel=2)

    def _differs(self, document: Document) -> bool:
        """For a document whose id has been seen: whether it is no copy, and so shares the id."""
        if document.content and hash(_content(document)) in self._contents:
            return False
        self._n_shared += 1
        self._first_shared = self._first_shared or document.id
        return True
