"""Tables with a header: TSV, CSV and Excel, PubMed's CSV and Annif's among them."""

import re
import warnings
from collections import OrderedDict
from collections.abc import Iterator

from msgspec.structs import replace

from gofast.corpus.document import Document
from gofast.corpus.formats._records import documents_from
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.formats.fields import FIELDS, TEXT_FIELDS
from gofast.errors import GofastWarning
from gofast.reading import Source, Table, find_table
from gofast.reading.guards import unguarded

SUFFIXES = (".csv", ".tsv", ".tab")
HELD_DOCUMENTS, HELD_CHARACTERS = 50_000, 64_000_000  # How long a document waits for further rows.
_OF_A_SENTENCE = re.compile(r"^\s*(?:and|or) [a-z]|(?: [a-z]+){3}\.(?: |$)")


def recognises(source: Source) -> bool:
    return _find(source) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    table = _find(source)
    assert table is not None
    advice = "; `gofast fetch` gets the abstracts and headings of its PMIDs" if "pmid" in table.fields else ""
    if not any(field in table.fields for field in TEXT_FIELDS):
        found = ", ".join(filter(None, table.header))[:200]
        raise source.error(None, f"no column is named title, abstract or text (found: {found}){advice}")
    if "abstract" not in table.fields and "text" not in table.fields:
        message = f"{source.name} has no column of abstracts, so only its titles are read{advice}"
        warnings.warn(message, GofastWarning, stacklevel=2)
    blanks = ["" if field in table.fields else None for field in FIELDS]
    rows = (
        (line, [unguarded(cell) if cell else blank for cell, blank in zip(cells, blanks, strict=True)])
        for line, cells in table
    )
    documents = documents_from(rows, source, context)
    return _joined(documents, context) if "codes" in table.fields else documents


def _joined(documents: Iterator[Document], context: Context) -> Iterator[Document]:
    """A table may have a row for each code. Left apart, each row would be a negative example of the others' codes."""
    held: OrderedDict[tuple[str, str, str], Document] = OrderedDict()
    characters = 0
    for document in documents:
        key = document.id, document.title, document.abstract
        if earlier := held.get(key):
            codes, major = dict.fromkeys(earlier.codes + document.codes), dict.fromkeys(earlier.major + document.major)
            held[key] = replace(earlier, codes=tuple(codes), major=tuple(major))
            context.counts[Count.JOINED] += 1
            continue
        held[key] = document
        characters += sum(map(len, key))
        while len(held) > HELD_DOCUMENTS or characters > HELD_CHARACTERS:
            key, oldest = held.popitem(last=False)
            characters -= sum(map(len, key))
            yield oldest
    yield from held.values()


def _find(source: Source) -> Table | None:
    table = find_table(source, FIELDS)
    if table is None or source.is_workbook or source.suffix in SUFFIXES:
        return table
    return None if _is_within_prose(table, source) else table


def _is_within_prose(table: Table, source: Source) -> bool:
    """Prose has lines that say just "Abstract", sentences that list "title, abstract, year", and tables of its own."""
    if len(table.fields) < 2 or any(_OF_A_SENTENCE.search(name) for name in table.header):
        return True
    first_line = source.head.lstrip().partition("\n")[0]
    opens_file = all(name in first_line for name in table.fields.values())
    names_texts = any(field in table.fields for field in ("pmid", *TEXT_FIELDS))
    return not (opens_file or names_texts)
