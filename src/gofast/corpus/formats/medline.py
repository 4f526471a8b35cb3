"""MEDLINE text: .nbib files, and what PubMed saves as its "PubMed" format. Its headings are names, not ids."""

import re
from collections.abc import Iterator
from itertools import chain

from gofast import _core
from gofast.core.document import Document
from gofast.corpus.formats.context import Context
from gofast.corpus.formats.pubmed import as_document, parse
from gofast.io.reading import RECORD_LIMIT, Source


def recognises(source: Source) -> bool:
    return re.search(r"(?m)^PMID-.*\n+[A-Z][A-Z0-9 ]{3}-", source.head[:4096]) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    parser = _core.formats.MedlineParser(RECORD_LIMIT)
    records = chain.from_iterable(parse(source, parser, context.threads))
    return filter(None, map(context.filtered, map(as_document, records)))
