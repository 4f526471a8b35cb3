# cython: language_level=3
"""The [Term] stanzas of an OBO file. Most of its bytes are definitions and cross-references, which are never decoded."""

import re

from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.string cimport memchr, memcmp, strlen

from gofast.vocabulary.go import ASPECTS
from gofast.vocabulary.term import Synonym, Term

cdef object ESCAPE = re.compile(r"\\(.)")
# Chemical names hold bare braces, so only a closing {key=value} is a modifier.
cdef object TRAILER = re.compile(r"(?<!\S)(?:!.*|\{[\w:]+=[^{}]*\}\s*(?:!.*)?$)")
cdef dict HIERARCHIES = {name: (name,) for name in ASPECTS}


cdef struct Span:  # Of UTF-8 bytes, which a str keeps alive.
    const char* start
    const char* end


cdef inline str decoded(Span span):
    return PyUnicode_DecodeUTF8(span.start, span.end - span.start, NULL)


cdef inline bint equals(Span span, const char* text):
    return <size_t>(span.end - span.start) == strlen(text) and memcmp(span.start, text, strlen(text)) == 0


cdef inline const char* find(Span span, char wanted):
    """The first such byte, or else the end."""
    cdef const char* found = <const char*>memchr(span.start, wanted, span.end - span.start)
    return found if found else span.end


cdef inline Span stripped(Span span):
    while span.start < span.end and span.start[0] in b" \t":
        span.start += 1
    while span.start < span.end and span.end[-1] in b" \t":
        span.end -= 1
    return span


cdef inline Span first_word(Span span):
    span = stripped(span)
    cdef const char* end = span.start
    while end < span.end and end[0] not in b" \t!{[":
        end += 1
    return Span(span.start, end)


cdef inline bint is_continued(Span line):
    """Whether it ends in a backslash that is not itself escaped."""
    cdef const char* last = line.end
    while last > line.start and last[-1] == b"\\":
        last -= 1
    return (line.end - last) % 2


def unescape(found):
    return " " if found[1] in "ntW" else found[1]


cdef inline str unescaped(str text):
    return ESCAPE.sub(unescape, text) if "\\" in text else text


cdef class TermParser:
    """Takes the text in blocks of whole lines. `error(line, problem)` makes the exception for a fault."""

    cdef object error
    cdef Py_ssize_t line, term_line  # The latter is 0 outside a [Term].
    cdef list terms, continued
    cdef str code, name
    cdef tuple hierarchies
    cdef bint obsolete
    cdef list synonyms, parents, wholes, subsets, alternative_ids, replaced_by, consider

    def __init__(self, error):
        self.error = error
        self.terms, self.continued = [], []

    def feed(self, str block not None):
        cdef Py_ssize_t size
        cdef const char* start = PyUnicode_AsUTF8AndSize(block, &size)
        cdef const char* end = start + size
        cdef Span line
        while start < end:
            line = Span(start, find(Span(start, end), b"\n"))
            start = line.end + 1
            self.line += 1
            if is_continued(line):
                self.continued.append(decoded(Span(line.start, line.end - 1)))
            elif self.continued:
                joined = "".join([*self.continued, decoded(line)])
                self.continued = []
                line.start = PyUnicode_AsUTF8AndSize(joined, &size)
                self.take_line(stripped(Span(line.start, line.start + size)))
            else:
                self.take_line(stripped(line))

    def finish(self):
        self.feed("\n")
        self.close_term()
        return self.terms

    cdef take_line(self, Span line):
        if line.start == line.end or line.start[0] == b"!":
            return
        if line.start[0] == b"[":
            self.close_term()
            if equals(Span(line.start, find(line, b"]")), b"[Term"):
                self.open_term()
        elif self.term_line:
            colon = find(line, b":")
            if colon == line.end:
                raise self.error(self.line, "expected `tag: value`; the file may be cut off")
            self.take_tag(Span(line.start, colon), stripped(Span(colon + 1, line.end)))

    cdef take_tag(self, Span tag, Span value):
        cdef Span word = first_word(value)
        if equals(tag, b"synonym") or equals(tag, b"related_synonym"):
            self.take_synonym(value, "RELATED")
        elif equals(tag, b"exact_synonym"):
            self.take_synonym(value, "EXACT")
        elif equals(tag, b"narrow_synonym"):
            self.take_synonym(value, "NARROW")
        elif equals(tag, b"broad_synonym"):
            self.take_synonym(value, "BROAD")
        elif equals(tag, b"name"):
            name = decoded(value)
            self.name = unescaped(TRAILER.sub("", name).rstrip() if "!" in name or "{" in name else name)
        elif equals(tag, b"id"):
            if self.code:
                raise self.error(self.line, "a term has a second id: a [Term] line is missing")
            self.code = decoded(word)
        elif equals(tag, b"namespace"):
            self.hierarchies = HIERARCHIES.get(decoded(word), ())
        elif equals(tag, b"is_obsolete"):
            self.obsolete = decoded(word).lower() == "true"
        elif equals(tag, b"is_a"):
            self.take_word(self.parents, word)
        elif equals(tag, b"relationship") and (equals(word, b"part_of") or equals(word, b"BFO:0000050")):
            self.take_word(self.parents, first_word(Span(word.end, value.end)))
            self.wholes.append(self.parents[-1])
        elif equals(tag, b"subset"):
            self.take_word(self.subsets, word)
        elif equals(tag, b"alt_id"):
            self.take_word(self.alternative_ids, word)
        elif equals(tag, b"replaced_by"):
            self.take_word(self.replaced_by, word)
        elif equals(tag, b"consider") or equals(tag, b"use_term"):
            self.take_word(self.consider, word)

    cdef take_word(self, list words, Span word):
        if word.start == word.end:
            raise self.error(self.line, "a tag has no value; the file may be cut off")
        words.append(decoded(word))

    cdef take_synonym(self, Span value, str scope):
        cdef Py_ssize_t size = value.end - value.start, close = 1
        while close < size and value.start[close] != b'"':
            close += 2 if value.start[close] == b"\\" else 1
        if close >= size or value.start[0] != b'"':
            raise self.error(self.line, "a synonym must stand in double quotes; the file may be cut off")
        cdef Span word = first_word(Span(value.start + close + 1, value.end))
        if equals(word, b"EXACT"):
            scope = "EXACT"
        elif equals(word, b"NARROW"):
            scope = "NARROW"
        elif equals(word, b"BROAD"):
            scope = "BROAD"
        self.synonyms.append(Synonym(unescaped(decoded(Span(value.start + 1, value.start + close))), scope))

    cdef open_term(self):
        self.term_line = self.line
        self.code, self.name, self.hierarchies, self.obsolete = "", "", (), False
        self.synonyms, self.parents, self.wholes, self.subsets = [], [], [], []
        self.alternative_ids, self.replaced_by, self.consider = [], [], []

    cdef close_term(self):
        if not self.term_line:
            return
        if not self.code:
            raise self.error(self.term_line, "a term has no id; the file may be cut off")
        self.term_line = 0
        self.terms.append(
            Term(
                self.code,
                self.name,
                tuple(self.synonyms),
                tuple(dict.fromkeys(self.parents) if len(self.parents) > 1 else self.parents),
                self.hierarchies,
                tuple(self.subsets),
                tuple(self.alternative_ids),
                self.obsolete,
                tuple(self.replaced_by),
                tuple(self.consider),
                (),
                "",
                tuple([whole for whole in self.wholes if self.parents.count(whole) == 1]),
            )
        )
