"""The id under which a file of labels or decisions knows a document."""

from collections.abc import Collection

from gofast.core.document import Document

_RECENT_PMID_DIGITS = 8


class Aliases:
    """Takes the documents in order. A file may know one by its id, by its DOI, or by its number in a file without ids.

    A number is never taken for a PMID: it counts only if no document so far had an id of its own, and if the file cites
    no recent PMID, as any real annotation file does.
    """

    def __init__(self, known: Collection[str]) -> None:
        self._known = frozenset(known)
        self._dois = {name.lower(): name for name in known if name.startswith("10.")}
        self._by_number = not any(name.isdigit() and len(name) >= _RECENT_PMID_DIGITS for name in known)

    def of(self, document: Document, number: int) -> str:
        self._by_number = self._by_number and document.id.endswith(f":{number}")
        if document.id in self._known:
            return document.id
        return self._dois.get(document.doi or "", str(number) if self._by_number else document.id)
