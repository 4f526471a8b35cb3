"""A set of PMIDs, at one bit each: all of PubMed takes 5 MB."""

from collections import defaultdict

_PAGE_BITS = 12


class PmidSet:
    def __init__(self) -> None:
        self._pages: defaultdict[int, bytearray] = defaultdict(lambda: bytearray(1 << _PAGE_BITS - 3))

    def add(self, pmid: int) -> bool:
        """Add a PMID, and tell whether it is new."""
        page, place, bit = self._pages[pmid >> _PAGE_BITS], pmid % (1 << _PAGE_BITS) >> 3, 1 << (pmid & 7)
        if page[place] & bit:
            return False
        page[place] |= bit
        return True

    def __contains__(self, pmid: int) -> bool:
        page = self._pages.get(pmid >> _PAGE_BITS)
        return page is not None and bool(page[pmid % (1 << _PAGE_BITS) >> 3] & 1 << (pmid & 7))

    def __bool__(self) -> bool:
        return bool(self._pages)
