"""Feeding a source to the native parser of PubMed's XML or of MEDLINE text."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from gofast.core.document import Document
from gofast.core.threads import chain_ahead, stop_if_abandoned
from gofast.corpus.citation_text import own_text
from gofast.corpus.dates import parse_date
from gofast.io.reading import NOT_UTF8, Source

if TYPE_CHECKING:
    from gofast._core.formats import MedlineParser, PubmedParser, PubmedRecord


def as_document(record: PubmedRecord, human_indexed: bool = False) -> Document:
    """With `human_indexed`, the parser has already left out the headings that a machine assigned."""
    pmid, _, _, retracted, by_machine, title, abstract, when, journal, codes, major, chemicals, doi = record
    title, abstract = own_text(title, abstract)
    year, date = parse_date(when)
    name, own_doi, by_machine = str(pmid), doi.lower() or None, by_machine and not human_indexed
    return Document(
        name, title, abstract, year, codes, date, journal, major, chemicals, own_doi, (), by_machine, retracted, name
    )


def parse(source: Source, parser: PubmedParser | MedlineParser, threads: int = 1) -> Iterator[list[PubmedRecord]]:
    """Yield the records, a block's worth at a time."""
    blocks = source.utf8_blocks()
    if threads > 1 and source.is_file:
        blocks = chain_ahead([blocks], 1)  # Decompressing takes half as long as parsing.
    try:
        with closing(blocks):
            for block in chain(blocks, [b""]):
                stop_if_abandoned()
                yield parser.feed(block)
    except SyntaxError as error:
        raise source.error(error.lineno, error.msg) from None
    except UnicodeDecodeError as error:
        before = error.object[max(0, error.start - 30) : error.end].decode(errors="replace")
        raise source.error(None, f"after {before!r}, {NOT_UTF8}") from None
