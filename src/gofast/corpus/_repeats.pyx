# cython: language_level=3
# distutils: language = c++
# distutils: extra_compile_args = -std=c++17
"""Documents that come more than once."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND

import warnings

from gofast.corpus._pmid_set import PmidSet
from gofast.corpus.formats.context import Count
from gofast.core.errors import GofastWarning


cdef extern from *:
    """
    #include <functional>
    #include <string_view>
    static size_t hash_bytes(const void* data, size_t size) {
      return std::hash<std::string_view>()({static_cast<const char*>(data), size});
    }
    """
    size_t hash_bytes(const void* data, size_t size)

cdef Py_ssize_t TRACKED = 200_000  # Bounds the memory for documents' contents, and for ids that are not numbers.


cdef class Repeats:
    """Drops PubMed's repeats of a PMID. In other formats an id may stand on two texts, so only exact copies go."""

    cdef object counts, pmids, numbers
    cdef set names, contents
    cdef Py_ssize_t shared
    cdef str example

    def __init__(self, counts):
        self.counts = counts
        self.pmids, self.numbers = PmidSet(), PmidSet()
        self.names, self.contents = set(), set()
        self.example = ""

    def without(self, list batch, bint from_pubmed):
        fresh = [each for each in batch if (self.is_new_citation(each) if from_pubmed else self.is_new_document(each))]
        self.counts[Count.REPEATED] += len(batch) - len(fresh)
        return fresh

    def warn(self):
        if self.shared:
            message = f"ids are used again {self.shared:,} time(s), first {self.example!r}; every document is kept"
            warnings.warn(message, GofastWarning)

    cdef bint is_new_citation(self, document) except -1:
        pmid = int(document.id)
        return self.pmids.add(pmid) and (pmid not in self.numbers or self.differs(document))

    cdef bint is_new_document(self, document) except -1:
        cdef bint is_new = self.add(document.id) or self.differs(document)
        if len(self.contents) < TRACKED:
            self.contents.add(content(document))
        return is_new

    cdef bint differs(self, document) except -1:
        """For a document whose id has been seen: whether it is no copy, and so shares the id."""
        if document.text and content(document) in self.contents:
            return False
        self.shared += 1
        self.example = self.example or document.id
        return True

    cdef bint add(self, str name) except -1:
        if len(name) < 10 and name.isascii() and name.isdigit() and name[0] != "0":
            number = int(name)
            return self.numbers.add(number) and number not in self.pmids
        cdef bint fresh = name not in self.names
        if len(self.names) < TRACKED:
            self.names.add(name)
        return fresh


cdef object content(document):
    return hash((document.id, digest(document.title), digest(document.abstract), document.codes))


cdef size_t digest(str text):
    """Python's own hash of a string takes five times as long."""
    return hash_bytes(PyUnicode_DATA(text), len(text) * PyUnicode_KIND(text))
