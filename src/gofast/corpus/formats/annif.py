"""Annif's corpus of short texts: on each line a text, a tab, and its subjects as `<uri> <uri>`."""

import re
from collections.abc import Iterator

from gofast.core.document import Document
from gofast.corpus.citation_text import own_text
from gofast.corpus.formats.context import Context
from gofast.io.reading import Source

_SUBJECTS = re.compile(r"(?:\s*+(?:<[^<>\s]+>|https?://[^<>\s]++))*+\s*")


def recognises(source: Source) -> bool:
    rows = [line.partition("\t") for line in source.head.lstrip("\n").split("\n", 20)[:20] if line.strip()]
    fits = [bool(tab and _SUBJECTS.fullmatch(subjects)) for _, tab, subjects in rows]
    return bool(rows) and fits[0] and any(fit and row[2].strip() for fit, row in zip(fits, rows, strict=True))


def read(source: Source, context: Context) -> Iterator[Document]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        text, tab, subjects = line.partition("\t")
        if not _SUBJECTS.fullmatch(subjects) or (not tab and source.ended_in_line):
            raise source.error(number, "expected a text, one tab, and subjects as `<uri> <uri>`; is the file cut off?")
        codes = tuple(dict.fromkeys(re.findall(r"[^<>\s]+", subjects)))
        yield Document(f"{context.id_prefix}{number}", abstract=own_text("", text.strip())[1], codes=codes)
