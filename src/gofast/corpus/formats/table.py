"""Tables with a header: TSV, CSV and Excel, PubMed's CSV and Annif's among them."""

import warnings
from collections.abc import Iterator

from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context
from gofast.corpus.formats.fields import FIELDS, TEXT_FIELDS, documents_from
from gofast.errors import GofastWarning
from gofast.reading import Source, Table, find_table
from gofast.reading.guards import unguarded

SUFFIXES = (".csv", ".tsv", ".tab")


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
    present = [field in table.fields for field in FIELDS]
    rows = (
        (line, [unguarded(cell) if has else None for cell, has in zip(cells, present, strict=True)])
        for line, cells in table
    )
    return documents_from(rows, source, context)


def _find(source: Source) -> Table | None:
    table = find_table(source, FIELDS)
    if table is None or len(table.fields) > 1 or source.is_workbook or source.suffix in SUFFIXES:
        return table
    return None  # Prose has lines that say just "Abstract".
