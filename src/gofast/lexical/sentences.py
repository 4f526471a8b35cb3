"""Cutting a document into passages that can stand as evidence."""

import re
from collections.abc import Iterator

from gofast.corpus.document import Document

LONGEST = 600  # Characters. A longer sentence is cut at a space.

_END = re.compile(
    r"""[.!?](?<!\b[A-Z]\.)(?<!\bal\.)(?<!\bvs\.)(?<!\bFig\.)(?<!\be\.g\.)(?<!\bi\.e\.)["')\]]{0,3}(?=\s+["(\[]?\w?[A-Z0-9])"""
    r"|。|\n[ \r]{0,3}\n"
)
_PASSAGE = re.compile(rf"\S(?:.{{0,{LONGEST - 2}}}\S(?!\S)|\S{{0,{LONGEST - 1}}})", re.DOTALL)


def sentences(document: Document) -> Iterator[tuple[int, int]]:
    """Their spans in `document.text`, without the space around them. The title ends one."""
    text, start = document.text, 0
    for end in sorted({len(document.title), len(text), *(found.end() for found in _END.finditer(text))}):
        yield from (passage.span() for passage in _PASSAGE.finditer(text, start, end))
        start = end
