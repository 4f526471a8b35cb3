# cython: language_level=3, cdivision=True
# distutils: language = c++
# distutils: extra_compile_args = -std=c++17
"""The loops that spell rows. rows.py says what they take."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_GET_SIZE
from cpython.unicode cimport PyUnicode_DATA
from libc.math cimport fabs, llrint, signbit
from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.pair cimport pair
from libcpp.string cimport string
from libcpp.vector cimport vector

import numpy as np

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object)

cdef enum:
    DECIMALS = 6  # About all that a 32-bit score holds.
    SCALE = 1_000_000
    LONGEST_KEPT = 100
    MOST_KEPT = 65_536


cdef inline int append(string& text, bytes piece) except -1:
    if PyBytes_GET_SIZE(piece) == 1:
        text.push_back(PyBytes_AS_STRING(piece)[0])
    elif PyBytes_GET_SIZE(piece):
        text.append(PyBytes_AS_STRING(piece), PyBytes_GET_SIZE(piece))
    return 0


cdef int append_digits(string& text, uint64_t number, int least) except -1:
    cdef char digits[20]
    cdef int count = 0
    while number or count < least:
        count += 1
        digits[20 - count] = c"0" + number % 10
        number //= 10
    text.append(digits + 20 - count, count)
    return 0


cdef class Cells:
    """The values of a column, any of which can be appended to a text."""

    cdef object spell
    cdef bytes empty

    def __init__(self, syntax):
        self.spell, self.empty = syntax.spell, syntax.spell(None)

    cdef int write(self, string& text, Py_ssize_t index) except -1:
        raise NotImplementedError


cdef class Objects(Cells):
    """Values of any kind. Each is looked up and spelled on its first use only."""

    cdef object values
    cdef bytes before, after
    cdef string spelled  # The cells so far, side by side: their Python objects lie too scattered to read again.
    cdef vector[pair[int64_t, int64_t]] spans  # Where each value's cell starts and ends in that, or -1.
    cdef dict texts  # The spellings of short strings that are not plain, such as codes. It outlives a batch.
    cdef unsigned char special[128]

    def __init__(self, values, syntax, dict texts):
        super().__init__(syntax)
        self.before, self.after = map(str.encode, syntax.text)
        self.values, self.texts = values, texts
        self.spans.resize(len(values), pair[int64_t, int64_t](-1, -1))
        for character in range(128):
            self.special[character] = not 32 <= character < 127 or chr(character) in syntax.special

    cdef int write(self, string& text, Py_ssize_t index) except -1:
        cdef pair[int64_t, int64_t]* span = &self.spans.at(index)
        if span.first < 0:
            span.first = self.spelled.size()
            self.add(self.values[index])
            span.second = self.spelled.size()
        text.append(self.spelled.data() + span.first, span.second - span.first)
        return 0

    cdef int add(self, value) except -1:
        if type(value) is not str:
            return append(self.spelled, value if type(value) is bytes else self.spell(value))
        if self.is_plain(value):
            append(self.spelled, self.before)
            self.spelled.append(<const char*>PyUnicode_DATA(value), len(<str>value))
            return append(self.spelled, self.after)
        cell = self.texts.get(value)
        if cell is None:
            cell = self.spell(value)
            if len(value) <= LONGEST_KEPT and len(self.texts) < MOST_KEPT:
                self.texts[value] = cell
        return append(self.spelled, cell)

    cdef bint is_plain(self, str value):
        cdef Py_ssize_t i, length = len(value)
        if not length or not PyUnicode_IS_ASCII(value):
            return False
        cdef const unsigned char* characters = <const unsigned char*>PyUnicode_DATA(value)
        cdef unsigned char special = 0, first = characters[0], last = characters[length - 1]
        for i in range(length):
            special |= self.special[characters[i]]
        return not special and c"a" <= first | 32 <= c"z" and last != c" " and not c"0" <= last <= c"9"


cdef class Integers(Cells):
    cdef const int64_t[::1] numbers

    def __init__(self, values, syntax):
        super().__init__(syntax)
        self.numbers = np.ascontiguousarray(values, np.int64)

    cdef int write(self, string& text, Py_ssize_t index) except -1:
        cdef int64_t number = self.numbers[index]
        if number < 0:
            text.push_back(c"-")
        return append_digits(text, -<uint64_t>number if number < 0 else <uint64_t>number, 1)


cdef class Decimals(Cells):
    """32-bit floats. They are rounded, so that 0.1 is not 0.10000000149."""

    cdef const float[:] numbers

    def __init__(self, values, syntax):
        super().__init__(syntax)
        self.numbers = values

    cdef int write(self, string& text, Py_ssize_t index) except -1:
        cdef double number = self.numbers[index]
        if not fabs(number) < 1e9:
            return append(text, self.spell(number))
        cdef int64_t scaled = llrint(fabs(number) * SCALE)
        cdef int64_t fraction = scaled % SCALE
        cdef int places = DECIMALS
        while places > 1 and fraction % 10 == 0:
            fraction //= 10
            places -= 1
        if signbit(number):
            text.push_back(c"-")
        append_digits(text, scaled // SCALE, 1)
        text.push_back(c".")
        return append_digits(text, fraction, places)


cdef class Slot:
    """A place in a row: the text before it, and the cell that each row has there."""

    cdef bytes before
    cdef Cells cells
    cdef const int64_t[::1] indices

    def __init__(self, bytes before, Cells cells, indices):
        self.before, self.cells, self.indices = before, cells, np.ascontiguousarray(indices, np.int64)


def join_rows(list slots, bytes end, bytes between, const int64_t[::1] starts):
    """The text of each group of rows, from starts[i] to starts[i + 1]."""
    cdef string text
    cdef Slot slot
    cdef Py_ssize_t group, row
    cdef list groups = []
    for group in range(len(starts) - 1):
        text.clear()
        for row in range(starts[group], starts[group + 1]):
            if row > starts[group]:
                append(text, between)
            for slot in slots:
                append(text, slot.before)
                if slot.indices[row] < 0:
                    append(text, slot.cells.empty)
                else:
                    slot.cells.write(text, slot.indices[row])
            append(text, end)
        groups.append(<bytes>text)
    return groups


def slices(list texts, const int64_t[:] rows, const int32_t[:] starts, const int32_t[:] ends):
    """texts[row][start:end] for each row, start and end."""
    cdef Py_ssize_t i
    return [texts[rows[i]][starts[i] : ends[i]] for i in range(len(rows))]
