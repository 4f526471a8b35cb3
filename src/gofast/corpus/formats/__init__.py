"""The formats of documents. Each is a module here and an entry in FORMATS."""

from collections.abc import Iterator
from typing import Protocol

from gofast.core.document import Document
from gofast.corpus.formats import annif, bioc, jats, json, matrix, medline, plain, pmids, pubmed, pubtator, ris, table
from gofast.corpus.formats.context import Context
from gofast.io.reading import Source


class Format(Protocol):
    def recognises(self, source: Source) -> bool:
        """Judge by the source's head, without reading it."""

    def read(self, source: Source, context: Context) -> Iterator[Document]: ...


# The first to recognise a source reads it, so those with the surest signs come first. Plain text takes the rest.
FORMATS: tuple[Format, ...] = (pubmed, jats, bioc, json, medline, ris, pubtator, matrix, pmids, annif, table, plain)

# PubMed's own records, in which the same id is the same paper.
FROM_PUBMED: tuple[Format, ...] = (pubmed, medline, pmids)

# The formats that always have a place for both a title and an abstract, so that a lack of either is worth a warning.
OF_CITATIONS: tuple[Format, ...] = (pubmed, jats, bioc, medline, ris, pubtator)


def format_of(source: Source) -> Format:
    return next(kind for kind in FORMATS if kind.recognises(source))
