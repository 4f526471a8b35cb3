"""A set of PMIDs, at one bit each: all of PubMed takes 6 MB."""

import re
from collections import defaultdict

PMID = re.compile(r"[1-9][0-9]{0,8}")
_PAGE_BYTES = 512
_PAGE_BITS = 8 * _PAGE_BYTES


class PmidSet:
    def __init__(self) -> None:
        self._pages: defaultdict[int, bytearray] = defaultdict(lambda: bytearray(_PAGE_BYTES))

    def add(self, pmid: int) -> bool:
        """Add a PMID, and tell whether it is new."""
        page, byte, bit = self._pages[pmid // _PAGE_BITS], pmid % _PAGE_BITS // 8, 1 << pmid % 8
        is_new = not page[byte] & bit
        page[byte] |= bit
        return is_new

    def __contains__(self, pmid: int) -> bool:
        page = self._pages.get(pmid // _PAGE_BITS)
        return page is not None and page[pmid % _PAGE_BITS // 8] & 1 << pmid % 8 != 0

    def __bool__(self) -> bool:
        return bool(self._pages)
