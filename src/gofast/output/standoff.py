"""Texts with their matches, as PubTator and BioC. Offsets count characters, over the title, one separator and the
abstract. A character that a format cannot hold becomes a space, so that they stay right.
"""

import io
import re
from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np

from gofast.core.document import Document
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Mentions
from gofast.output._rows import slices
from gofast.output.rows import Column, Indexed, RowFormatter, json_cell, text_cells

Matched = Iterable[tuple[list[Document], Mentions]]

_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_LINE = re.compile("[\0-\x1f\x85\u2028\u2029\ud800-\udfff]")
_MESH_ID = re.compile(r"D\d{6}(?:\d{3})?")
_PREFIX = re.compile(r"(\w+):(?!//)")


def _without(forbidden: re.Pattern[str], text: str) -> str:
    return text if text.isprintable() else forbidden.sub(" ", text)


class _BioC(NamedTuple):
    """The templates of BioC as XML or as JSON. Each %s or %d stands for a value."""

    text: Callable[[str], bytes]
    between: str  # The items of a list.
    collection: str
    document: bytes  # Its id and passages.
    passage: bytes  # Its type, offset, text and annotations.
    annotation: str  # Its number, type, code, name, cost, offset, length and text.


_XML = _BioC(
    lambda text: escape(_without(_NOT_IN_XML, text), quote=False).encode(),
    "",
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    "<collection><source>gofast</source><date></date><key></key>%s\n</collection>\n",
    b"\n<document><id>%s</id>%s</document>",
    b'<passage><infon key="type">%s</infon><offset>%d</offset><text>%s</text>%s</passage>',
    '<annotation id="%s"><infon key="type">%s</infon><infon key="identifier">%s</infon><infon key="name">%s</infon>'
    '<infon key="cost">%s</infon><location offset="%s" length="%s" /><text>%s</text></annotation>',
)
_JSON = _BioC(
    lambda text: json_cell(_without(_NOT_IN_XML, text)),
    ",",
    '{"source":"gofast","date":"","key":"","infons":{},"documents":[%s\n]}\n',
    b'\n{"id":%s,"infons":{},"passages":[%s],"annotations":[],"relations":[]}',
    b'{"infons":{"type":%s},"offset":%d,"text":%s,"sentences":[],"annotations":[%s],"relations":[]}',
    '{"id":"%s","infons":{"type":%s,"identifier":%s,"name":%s,"cost":"%s"},"locations":[{"offset":%s,"length":%s}],'
    '"text":%s}',
)


def matched_texts(documents: list[Document], found: Mentions) -> list[str]:
    """The words of each mention, as its document has them."""
    return slices([document.text for document in documents], found.rows, found.starts, found.ends)


def _entity_type(code: str) -> str:
    """Both formats want a type of entity for each code. Its prefix stands for it."""
    prefix = _PREFIX.match(code)
    return "MeSH" if _MESH_ID.fullmatch(code) else prefix[1] if prefix else "Concept"


def _write_pubtator(file: io.BufferedIOBase, matcher: Matcher, batches: Matched) -> None:
    cell = text_cells(partial(_without, _NOT_IN_A_LINE))
    records, lines = RowFormatter("%s|t|%s\n%s|a|%s\n%s\n", cell), RowFormatter("%s\t%s\t%s\t%s\t%s\t%s\n", cell)
    types = list(map(_entity_type, matcher.codes))
    for documents, found in batches:
        names = [re.sub(r"[\s|\0-\x1f\ud800-\udfff]", "_", document.id) for document in documents]
        shifts = np.array([not each.title for each in documents])[found.rows]  # An empty title has its separator too.
        columns: list[Column] = [
            *(Indexed(names, found.rows), found.starts + shifts, found.ends + shifts, matched_texts(documents, found)),
            *(Indexed(types, found.columns), Indexed(matcher.codes, found.columns)),
        ]
        mentions = lines.groups(columns, np.searchsorted(found.rows, np.arange(len(documents) + 1)))
        titles, abstracts = [each.title for each in documents], [each.abstract for each in documents]
        file.write(records.rows([names, titles, names, abstracts, mentions]))


def _write_bioc(bioc: _BioC, file: io.BufferedIOBase, matcher: Matcher, batches: Matched) -> None:
    annotations, types = RowFormatter(bioc.annotation, bioc.text), list(map(_entity_type, matcher.codes))
    opening, closing = bioc.collection.encode().split(b"%s")
    file.write(opening)
    between = b""
    for documents, found in batches:
        columns: list[Column] = [
            np.arange(1, len(found.rows) + 1) - np.searchsorted(found.rows, found.rows),  # From 1 in each document.
            *(Indexed(values, found.columns) for values in (types, matcher.codes, matcher.names)),
            *(found.costs, found.starts, found.ends - found.starts, matched_texts(documents, found)),
        ]
        # Part 2i is the title of document i, and part 2i + 1 is its abstract.
        title_lengths = np.array([len(document.title) for document in documents])
        parts = 2 * found.rows + (found.starts >= title_lengths[found.rows])
        by_part = annotations.groups(columns, np.searchsorted(parts, np.arange(2 * len(documents) + 1)), bioc.between)
        for document, in_title, in_abstract in zip(documents, by_part[::2], by_part[1::2], strict=True):
            file.write(between + _bioc_document(bioc, document, in_title, in_abstract))
            between = bioc.between.encode()
    file.write(closing)


def _bioc_document(bioc: _BioC, document: Document, in_title: bytes, in_abstract: bytes) -> bytes:
    passages = []
    if document.title:
        passages.append(bioc.passage % (bioc.text("title"), 0, bioc.text(document.title), in_title))
    if document.abstract or not document.title:
        offset = len(document.title) + 1 if document.title else 0
        passages.append(bioc.passage % (bioc.text("abstract"), offset, bioc.text(document.abstract), in_abstract))
    return bioc.document % (bioc.text(document.id), bioc.between.encode().join(passages))


WRITERS: dict[str, Callable[[io.BufferedIOBase, Matcher, Matched], None]] = {
    "pubtator": _write_pubtator,
    "bioc": partial(_write_bioc, _XML),
    "bioc-json": partial(_write_bioc, _JSON),
}
