"""Texts with their matches, as PubTator and BioC. Offsets count characters, over the title, one separator and the
abstract. A character that a format cannot hold becomes a space, so that they stay right.
"""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np

from gofast.core.document import Document
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Mentions
from gofast.output import json_rows
from gofast.output._rows import slices
from gofast.output.rows import Column, Repeated, RowFormatter, Syntax, speller

Matched = Iterable[tuple[list[Document], Mentions]]

_writable = partial(re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]").sub, " ")
_PUBTATOR = Syntax(speller(partial(re.compile("[\0-\x1f\x85\u2028\u2029\ud800-\udfff]").sub, " ")))


class _BioC(NamedTuple):
    """One of BioC's two spellings. Each %s is a cell."""

    syntax: Syntax
    between: str  # The items of a list.
    collection: str
    document: str  # Its id and passages.
    passage: str  # Its type, offset, text and annotations.
    annotation: str  # Its number, type, code, name, cost, offset, length and text.


_XML = _BioC(
    Syntax(speller(lambda text: escape(_writable(text), quote=False)), special="<>&"),
    "",
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    "<collection><source>gofast</source><date></date><key></key>%s\n</collection>\n",
    "\n<document><id>%s</id>%s</document>",
    '<passage><infon key="type">%s</infon><offset>%s</offset><text>%s</text>%s</passage>',
    '<annotation id="%s"><infon key="type">%s</infon><infon key="identifier">%s</infon><infon key="name">%s</infon>'
    '<infon key="cost">%s</infon><location offset="%s" length="%s" /><text>%s</text></annotation>',
)
_JSON = _BioC(
    json_rows.SYNTAX._replace(spell=lambda text: json_rows.SYNTAX.spell(text and _writable(text))),
    ",",
    '{"source":"gofast","date":"","key":"","infons":{},"documents":[%s\n]}\n',
    '\n{"id":%s,"infons":{},"passages":[%s],"annotations":[],"relations":[]}',
    '{"infons":{"type":%s},"offset":%s,"text":%s,"sentences":[],"annotations":[%s],"relations":[]}',
    '{"id":"%s","infons":{"type":%s,"identifier":%s,"name":%s,"cost":"%s"},"locations":[{"offset":%s,"length":%s}],'
    '"text":%s}',
)


class _Types:
    """Both formats want a type of entity for each code. Its prefix stands for it."""

    def __init__(self, codes: Sequence[str]) -> None:
        self._codes = codes

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, column: int) -> str:
        if re.fullmatch(r"D\d{6}(?:\d{3})?", self._codes[column]):
            return "MeSH"
        prefix = re.match(r"(\w+):(?!//)", self._codes[column])
        return prefix[1] if prefix else "Concept"


def _write_pubtator(file: io.BufferedIOBase, matcher: Matcher, batches: Matched) -> None:
    records = RowFormatter(["", "|t|", "\n", "|a|", "\n", "\n"], _PUBTATOR)
    lines, types = RowFormatter(["", *"\t" * 5, "\n"], _PUBTATOR), _Types(matcher.codes)
    for documents, found in batches:
        names = [re.sub(r"[\s|\0-\x1f\ud800-\udfff]", "_", document.id) for document in documents]
        titles, abstracts = [each.title for each in documents], [each.abstract for each in documents]
        shifts = np.array([not title for title in titles])[found.rows]  # An empty title has its separator too.
        columns = [
            *(Repeated(names, found.rows), found.starts + shifts, found.ends + shifts),
            slices([document.text for document in documents], found.rows, found.starts, found.ends),
            *(Repeated(types, found.columns), Repeated(matcher.codes, found.columns)),
        ]
        mentions = lines.groups(columns, np.searchsorted(found.rows, np.arange(len(documents) + 1)))
        file.write(records.rows([names, titles, names, abstracts, mentions]))


def _write_bioc(spelling: _BioC, file: io.BufferedIOBase, matcher: Matcher, batches: Matched) -> None:
    records, passages, annotations = (
        RowFormatter(pattern.split("%s"), spelling.syntax)
        for pattern in (spelling.document, spelling.passage, spelling.annotation)
    )
    opening, closing = spelling.collection.encode().split(b"%s")
    types, between = _Types(matcher.codes), spelling.between
    file.write(opening)
    for number, (documents, found) in enumerate(batches):
        # Part 2i is the title of document i, and part 2i + 1 its abstract. Each that has text is a passage.
        parts = [part for document in documents for part in (document.title, document.abstract)]
        lengths = np.array(list(map(len, parts)))
        offsets = np.zeros_like(lengths)
        offsets[1::2] = lengths[::2] + (lengths[::2] > 0)
        kept = lengths > 0
        kept[1::2] |= ~kept[::2]
        shown = np.flatnonzero(kept)

        columns: list[Column] = [
            np.arange(1, len(found.rows) + 1) - np.searchsorted(found.rows, found.rows),
            *(Repeated(values, found.columns) for values in (types, matcher.codes, matcher.names)),
            *(found.costs, found.starts, found.ends - found.starts),
            slices([document.text for document in documents], found.rows, found.starts, found.ends),
        ]
        owners = 2 * found.rows + (found.starts >= lengths[::2][found.rows])
        inner = annotations.groups(columns, np.searchsorted(owners, [*shown, len(parts)]), between)
        columns = [Repeated(("title", "abstract"), shown % 2), offsets[shown], Repeated(parts, shown), inner]
        inner = passages.groups(columns, np.searchsorted(shown // 2, np.arange(len(documents) + 1)), between)
        (text,) = records.groups([[each.id for each in documents], inner], np.array([0, len(documents)]), between)
        file.writelines([between.encode() * (number > 0), text])
    file.write(closing)


WRITERS: dict[str, Callable[[io.BufferedIOBase, Matcher, Matched], None]] = {
    "pubtator": _write_pubtator,
    "bioc": partial(_write_bioc, _XML),
    "bioc-json": partial(_write_bioc, _JSON),
}
