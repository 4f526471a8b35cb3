# cython: language_level=3, cdivision=True
# distutils: language = c++
"""Joins cells into rows of text, for rows.py.

This is native because it is over a tenth of a command. Writing TSV for 14,832 abstracts takes `match` 0.21 s of its
0.8 s, and `suggest` with SVMs 0.05 s of its 0.9 s. Plain Python, working a column at a time, took 0.44 s and 0.19 s.
"""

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
    DECIMALS = 6  # About all that a 32-bit score holds. Unrounded, 0.1 would be written as 0.10000000149.
    SCALE = 1_000_000
    LONGEST_CACHED = 100
    MOST_CACHED = 100_000


cdef class Cells:
    """A column's values. Arrays of integers and scores are formatted here, and any other value once, by `format`."""

    cdef object values, format
    cdef dict cache  # The cells of short strings, which recur in other batches and columns.
    cdef bytes opening, closing  # What the format puts around plain words.
    cdef bint keeps_words, has_integers, has_scores
    cdef const int64_t[:] integers
    cdef const float[:] scores
    cdef string formatted  # The cells so far, end to end, which are quicker to read again than Python's objects.
    cdef vector[pair[int64_t, int64_t]] spans  # Where each cell starts and ends in that. The first is the empty cell.

    def __init__(self, values, format, dict cache):
        self.values, self.format, self.cache = values, format, cache
        self.opening, kept, self.closing = format("two words").partition(b"two words")
        self.keeps_words = bool(kept)
        if isinstance(values, np.ndarray) and values.dtype.kind == "i":
            self.has_integers, self.integers = True, values.astype(np.int64)
        elif isinstance(values, np.ndarray) and values.dtype == np.float32:
            self.has_scores, self.scores = True, values
        self.spans.resize(len(values) + 1, pair[int64_t, int64_t](-1, -1))

    cdef int write(self, string& text, Py_ssize_t index) except -1:
        if index >= 0 and self.has_integers:
            return write_integer(text, self.integers[index])
        if index >= 0 and self.has_scores and fabs(self.scores[index]) < 1e9:
            return write_score(text, self.scores[index])
        cdef pair[int64_t, int64_t]* span = &self.spans.at(index + 1)
        if span.first < 0:
            span.first = self.formatted.size()
            value = self.values[index] if index >= 0 else None
            if self.keeps_words and type(value) is str and is_plain_words(value):
                append(self.formatted, self.opening)
                self.formatted.append(<const char*>PyUnicode_DATA(value), len(<str>value))
                append(self.formatted, self.closing)
            else:
                append(self.formatted, self.cell(value))
            span.second = self.formatted.size()
        text.append(self.formatted.data() + span.first, span.second - span.first)
        return 0

    cdef bytes cell(self, value):
        if type(value) is not str or len(value) > LONGEST_CACHED:
            return value if type(value) is bytes else self.format(value)
        cell = self.cache.get(value)
        if cell is None:
            cell = self.format(value)
            if len(self.cache) < MOST_CACHED:
                self.cache[value] = cell
        return cell


cdef class Slot:
    """A place in each row: the text before it, the values, and which of them each row has."""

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
                slot.cells.write(text, slot.indices[row])
            append(text, end)
        groups.append(<bytes>text)
    return groups


def slices(list texts, const int64_t[:] rows, const int32_t[:] starts, const int32_t[:] ends):
    """texts[row][start:end] for each row, start and end."""
    cdef Py_ssize_t i
    return [texts[rows[i]][starts[i] : ends[i]] for i in range(len(rows))]


cdef bint is_plain_words(str text) noexcept:
    """Whether it is ASCII letters with only spaces and hyphens between, which no format has to escape."""
    if not text or not PyUnicode_IS_ASCII(text):
        return False
    cdef const char* characters = <const char*>PyUnicode_DATA(text)
    cdef Py_ssize_t i, last = len(text) - 1
    for i in range(last + 1):
        if not (c"a" <= characters[i] | 32 <= c"z" or (0 < i < last and characters[i] in b" -")):
            return False
    return True


cdef inline int append(string& text, bytes piece) except -1:
    if len(piece) == 1:
        text.push_back((<const char*>piece)[0])
    elif len(piece):
        text.append(<const char*>piece, len(piece))
    return 0


cdef int write_digits(string& text, uint64_t number, int least) except -1:
    cdef char digits[20]
    cdef int count = 0
    while number or count < least:
        count += 1
        digits[20 - count] = c"0" + number % 10
        number //= 10
    text.append(digits + 20 - count, count)
    return 0


cdef int write_integer(string& text, int64_t number) except -1:
    if number < 0:
        text.push_back(c"-")
    return write_digits(text, -<uint64_t>number if number < 0 else <uint64_t>number, 1)


cdef int write_score(string& text, double score) except -1:
    cdef int64_t scaled = llrint(fabs(score) * SCALE)
    cdef int64_t fraction = scaled % SCALE
    cdef int places = DECIMALS
    while places > 1 and fraction % 10 == 0:
        fraction //= 10
        places -= 1
    if signbit(score):
        text.push_back(c"-")
    write_digits(text, scaled // SCALE, 1)
    text.push_back(c".")
    return write_digits(text, fraction, places)
