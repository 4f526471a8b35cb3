# cython: language_level=3
# distutils: language = c++
# distutils: extra_compile_args = -std=c++17
"""A set of PMIDs, at one bit each: all of PubMed takes 5 MB."""

from libc.stdint cimport uint64_t
from libcpp.unordered_map cimport unordered_map


cdef extern from "<bitset>":
    cdef cppclass Page "std::bitset<4096>":
        bint test(size_t)
        void set(size_t)

cdef uint64_t PAGE_BITS = 4096


cdef class PmidSet:
    cdef unordered_map[uint64_t, Page] pages

    def add(self, uint64_t pmid):
        """Add a PMID, and tell whether it is new."""
        cdef Page* page = &self.pages[pmid // PAGE_BITS]
        is_new = not page.test(pmid % PAGE_BITS)
        page.set(pmid % PAGE_BITS)
        return is_new

    def __contains__(self, uint64_t pmid):
        cdef uint64_t number = pmid // PAGE_BITS
        return self.pages.count(number) and self.pages[number].test(pmid % PAGE_BITS)

    def __bool__(self):
        return not self.pages.empty()
