"""Documents that come more than once."""

import warnings
from collections import Counter

from gofast.corpus.document import Document
from gofast.corpus.formats.context import Count
from gofast.corpus.pmid_set import PmidSet
from gofast.errors import GofastWarning

TRACKED = 200_000  # Bounds the memory for documents' contents, and for ids that are not numbers.


class Repeats:
    """Drops PubMed's repeats of a PMID. In other formats an id may stand on two texts, so only exact copies go."""

    def __init__(self, counts: Counter[Count]) -> None:
        self._counts = counts
        self._pmids, self._numbers = PmidSet(), PmidSet()
        self._names: set[str] = set()
        self._contents: set[int] = set()
        self._shared, self._example = 0, ""

    def without(self, batch: list[Document], from_pubmed: bool) -> list[Document]:
        fresh = list(filter(self._is_new_citation if from_pubmed else self._is_new_document, batch))
        self._counts[Count.REPEATED] += len(batch) - len(fresh)
        return fresh

    def warn(self) -> None:
        if self._shared:
            message = f"ids are used again {self._shared:,} time(s), first {self._example!r}; every document is kept"
            warnings.warn(message, GofastWarning, stacklevel=2)

    def _is_new_citation(self, document: Document) -> bool:
        pmid = int(document.id)
        if not self._pmids.add(pmid):
            return False
        return self._differs(document) if self._numbers and pmid in self._numbers else True

    def _is_new_document(self, document: Document) -> bool:
        is_new = self._add(document.id) or self._differs(document)
        if len(self._contents) < TRACKED:
            self._contents.add(_content(document))
        return is_new

    def _differs(self, document: Document) -> bool:
        """For a document whose id has been seen: whether it is no copy, and so shares the id."""
        if document.text and _content(document) in self._contents:  # A matrix's rows have no text to compare.
            return False
        self._shared, self._example = self._shared + 1, self._example or document.id
        return True

    def _add(self, name: str) -> bool:
        if len(name) < 10 and name.isascii() and name.isdigit() and name[0] != "0":
            return self._numbers.add(int(name)) and int(name) not in self._pmids
        fresh = name not in self._names
        if len(self._names) < TRACKED:
            self._names.add(name)
        return fresh


def _content(document: Document) -> int:
    return hash((document.id, document.title, document.abstract, document.codes))
