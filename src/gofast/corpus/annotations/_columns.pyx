# cython: language_level=3
"""Tab-separated rows to annotations. Rows that are filtered out are only counted, and unused cells never decoded."""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.string cimport memchr, memcmp

from gofast.corpus.annotations.annotation import Annotation

cdef enum:
    MAX_WIDTH = 17
    CODE = 0  # The places of three of Annotation's fields.
    EVIDENCE = 2
    TAXON = 4


cdef inline const char* find(const char* start, const char* end, char wanted) noexcept:
    """The first such byte, or else the end."""
    cdef const char* found = <const char*>memchr(start, wanted, end - start)
    return found if found else end


@cython.final
cdef class Field:
    """One column and its latest value. Neighbouring rows mostly repeat each other, and then share it."""

    cdef Py_ssize_t column  # -1 if the value is fixed.
    cdef object parse, value
    cdef str text

    cdef int update(self, const char** cells) except -1:
        if self.column < 0:
            return 0
        cdef Py_ssize_t old_size, size = cells[self.column + 1] - 1 - cells[self.column]
        cdef const char* old = PyUnicode_AsUTF8AndSize(self.text, &old_size)
        if size != old_size or memcmp(old, cells[self.column], size) != 0:
            self.text = PyUnicode_DecodeUTF8(cells[self.column], size, NULL)
            self.value = self.text if self.parse is None else self.parse(self.text)
        return 0


cdef class Kind:
    """The rows that share a taxon and an evidence code."""

    cdef bint needed
    cdef Py_ssize_t skipped


@cython.final
cdef class RowParser:
    """Makes an Annotation of each row for which `needs(taxon, evidence)` holds.

    `fields` gives, for Annotation's first fields in order, a column (or None) and a function of its text (or None). A
    line that is not plainly a row goes to `mend(number, line)`, which returns it cleaned, or None to leave it out.
    """

    cdef readonly Py_ssize_t lines
    cdef Py_ssize_t width
    cdef list fields
    cdef object needs, mend
    cdef dict kinds
    cdef const char* cells[MAX_WIDTH + 1]  # Where the current row's cells start. Each ends one byte before the next.

    def __init__(self, width, fields, needs, mend):
        cdef Field field
        self.width, self.needs, self.mend, self.kinds, self.fields = width, needs, mend, {}, []
        for column, parse in fields:
            field = Field()
            field.column, field.parse, field.text = -1 if column is None else column, parse, ""
            field.value = "" if parse is None else parse("")
            self.fields.append(field)
            assert field.column < self.width <= MAX_WIDTH
        assert self.field(CODE).column >= 0 and self.field(EVIDENCE).column >= 0

    def parse(self, str block not None):
        """The annotations in a block of whole lines."""
        cdef Py_ssize_t size
        cdef const char* start = PyUnicode_AsUTF8AndSize(block, &size)
        cdef const char* stop = start + size
        cdef const char* end
        cdef const char* cleaned
        cdef list rows = []
        while start < stop:
            end = find(start, stop, b"\n")
            self.lines += 1
            if self.find_cells(start, end) and self.is_plain():
                self.take_row(rows)
            elif line := self.mend(self.lines, PyUnicode_DecodeUTF8(start, end - start, NULL)):
                cleaned = PyUnicode_AsUTF8AndSize(line, &size)
                if self.find_cells(cleaned, cleaned + size):
                    self.take_row(rows)
            start = end + 1
        return rows

    def skipped(self):
        """How many rows were not needed, by taxon and evidence."""
        return {key: (<Kind>kind).skipped for key, kind in self.kinds.items() if (<Kind>kind).skipped}

    cdef inline Field field(self, Py_ssize_t place):
        return <Field>self.fields[place]

    cdef bint find_cells(self, const char* start, const char* end) noexcept:
        cdef Py_ssize_t column
        self.cells[0] = start
        for column in range(self.width):
            if self.cells[column] > end:
                return False
            self.cells[column + 1] = find(self.cells[column], end, b"\t") + 1
        return True

    cdef bint is_plain(self) except -1:
        """Whether the row starts with a gene, and has a GO id and an evidence code with nothing around them."""
        cdef const char** code = &self.cells[self.field(CODE).column]
        cdef const char** evidence = &self.cells[self.field(EVIDENCE).column]
        cdef Py_ssize_t place
        if self.cells[0][0] in b'\t "!#' or code[1] - code[0] != 11 or memcmp(code[0], b"GO:", 3) != 0:
            return False
        for place in range(3, 10):
            if not b"0" <= code[0][place] <= b"9":
                return False
        return evidence[1] - evidence[0] > 1 and b"A" <= evidence[0][0] <= b"Z" and b"0" <= evidence[1][-2] <= b"Z"

    cdef take_row(self, list rows):
        cdef Field field
        self.field(TAXON).update(self.cells)
        self.field(EVIDENCE).update(self.cells)
        key = (self.field(TAXON).value, self.field(EVIDENCE).value)
        cdef Kind kind = self.kinds.get(key)
        if kind is None:
            kind = self.kinds[key] = Kind()
            kind.needed = self.needs(*key)
        if not kind.needed:
            kind.skipped += 1
            return
        for field in self.fields:
            field.update(self.cells)
        rows.append(Annotation(*[field.value for field in self.fields]))
