# cython: language_level=3
"""RIS's lines to records. ris.py says what their tags mean."""

from gofast.reading import RECORD_LIMIT, TOO_LONG, tidy


cdef class Record:
    """Each tag's values, as they are written. They are tidied when asked for, since most never are."""

    cdef dict values

    def __init__(self):
        self.values = {}

    def all(self, tag):
        """The tag's values that are not empty."""
        return [tidied for value in self.values.get(tag, ()) if (tidied := tidy(value))]

    def first(self, *tags):
        """The first value of the first of the tags that has one, or the empty string."""
        for tag in tags:
            for value in self.values.get(tag, ()):
                if tidied := tidy(value):
                    return tidied
        return ""


def records(source):
    # Copying through a web page leaves one space. In other files "T2 - weighted" is the rest of a sentence.
    cdef Py_ssize_t least_spaces = 1 if "\nTY - " in "\n" + source.head else 2
    cdef Py_ssize_t number = 0, start = 0, length = 0, limit = RECORD_LIMIT, opening
    cdef Record record = Record()
    cdef list parts = []  # Of the value being read.
    cdef str line, tag = ""
    for line in source.lines():
        number += 1
        length += len(line)
        if length > limit:
            raise source.error(start, TOO_LONG)
        if line and line[0] == "\ufeff":  # Joined files keep their BOMs.
            line = line[1:]
        opening = tag_length(line, least_spaces)
        if not opening:
            parts.append(line)
            continue
        if tag:
            record.values.setdefault(tag, []).append(" ".join(parts))
        tag, parts = line[:2], [line[opening:]]
        if tag in ("TY", "ER") and record.values:
            yield record
            record = Record()
        if tag == "ER":
            tag = ""
        elif not record.values:
            start, length = number, 0
    if tag:
        raise source.error(start, "the last record has no ER line: the file is cut off")


cdef Py_ssize_t tag_length(str line, Py_ssize_t least_spaces):
    """The length of an opening such as "TI  -", or 0 if the line has none."""
    if len(line) < 4 or not (is_capital(line[0]) and (is_capital(line[1]) or is_digit(line[1])) and line[2].isspace()):
        return 0
    cdef Py_ssize_t dash = 4 if line[3].isspace() else 3
    if dash - 2 < least_spaces or dash == len(line) or line[dash] not in "-–":
        return 0
    return dash + 1 if dash + 1 == len(line) else dash + 2 if line[dash + 1].isspace() else 0


cdef inline bint is_capital(Py_UCS4 character):
    return u"A" <= character <= u"Z"


cdef inline bint is_digit(Py_UCS4 character):
    return u"0" <= character <= u"9"
