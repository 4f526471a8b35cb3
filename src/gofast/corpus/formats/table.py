"""Tables with a header: TSV, CSV and Excel, the exports of literature databases and Annif's among them."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from gofast.core.document import Document
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.formats.fields import FIELDS, ONE_CODE, TEXT_FIELDS, name_unread_fields
from gofast.corpus.formats.plain import is_tagged
from gofast.corpus.formats.records import Record, documents_from
from gofast.io.reading import Source, Table, as_pmid, column_key, find_table
from gofast.io.reading.cells import unguarded
from gofast.io.reading.delimited import Row
from gofast.io.reading.tables import TOTAL

SUFFIXES = (".csv", ".tsv", ".tab")
HELD_DOCUMENTS, HELD_CHARACTERS = 50_000, 64_000_000  # How long a document waits for further rows.
_OF_A_SENTENCE = re.compile(r"^\s*(?:and|or) [a-z]|(?: [a-z]+){3}\.(?: |$)")

# Europe PMC and Ovid give a PMID as the number of a record from MEDLINE, and Zotero in its column of notes.
_COLUMNS = FIELDS | {"database": ("source",), "accession": ("external id",), "note": ("extra",)}
_MEDLINE = re.compile(r"^MED$|MEDLINE")
_NOTED_PMID = re.compile(r"\bPMID: ?(\d{1,9})\b")
# Web of Science and Ovid head their columns with tags. There ID holds keywords, so the usual names do not apply.
_TAGGED_COLUMNS = dict.fromkeys(_COLUMNS, ()) | {
    "pmid": ("PM",),
    "id": ("DI", "DO", "UT"),
    "title": ("TI",),
    "abstract": ("AB",),
    "year": ("PY", "YR"),
    "date": ("PD",),
    "journal": ("JN", "JI", "SO"),
    "doi": ("DI", "DO"),
    "database": ("DB",),
    "accession": ("UI",),
}
_OPTIONAL = _COLUMNS.keys() - {"title", "abstract", "text"}
_CODES, _REJECTED = map(list(_COLUMNS).index, ["codes", "rejected"])
# The workbooks of suggestions, matches and genes have titles and codes, so they would pass for labelled documents.
_RESULTS = (
    {"document", "code", "name", "rank", "assigned"},
    {"document", "code", "name", "synonym", "cost"},
    {"gene", "code", "name", "rank", "assigned"},
)


def recognises(source: Source) -> bool:
    return _find(source) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    table = _find(source)
    assert table is not None
    if any(columns.issubset(table.header) for columns in _RESULTS):
        raise source.error(None, "this holds gofast's results, not documents: keep it apart from them")
    if not any(field in table.fields for field in TEXT_FIELDS):
        found = ", ".join(filter(None, table.header))[:200]
        advice = "; `gofast fetch` gets the abstracts and headings of its PMIDs" if "pmid" in table.fields else ""
        raise source.error(None, f"no column is named title, abstract or text (found: {found}){advice}")
    name_unread_fields(source, [name.strip() for name in table.header], table.fields)
    documents = documents_from(_records(table, _judged_rows(source, table)), source, context)
    documents = (each for each in documents if each.title or each.abstract or not TOTAL.fullmatch(each.id))
    return _joined(documents, context) if "codes" in table.fields else documents


def _judged_rows(source: Source, table: Table) -> Iterable[Row]:
    """The table's rows. Where each has one code and a verdict, a code that was not accepted is no label."""
    if column_key(table.fields.get("codes", "")) not in ONE_CODE:
        return table
    from gofast.corpus.formats.code_marks import IN_A_RECORD, marks_among
    from gofast.io.reading.status_columns import find_marked_table

    others = [name for name in table.header if name.strip() not in table.fields.values()]
    if not (marks := marks_among(others, IN_A_RECORD)):
        return table
    wording = IN_A_RECORD._replace(harmless=[name for name in others if name not in marks])
    required = [field for field in table.fields if field not in _OPTIONAL]
    marked = find_marked_table(source, _COLUMNS, required, wording, lists=["codes"])
    assert marked is not None

    def judged(cells: list[str], holds: bool | None) -> list[str]:
        if holds is False:
            cells[_CODES], cells[_REJECTED] = "", cells[_CODES]
        elif holds is None and marked.affirms and cells[_CODES]:
            source.pass_over("left out the code of {count} row(s) with no decision")
            cells[_CODES] = ""
        return cells

    return ((line, judged(cells, holds)) for line, cells, holds in marked)


def _records(table: Table, rows: Iterable[Row]) -> Iterator[Record]:
    blanks = ["" if field in table.fields else None for field in _COLUMNS]
    hides_pmids = "note" in table.fields or ("database" in table.fields and "accession" in table.fields)
    for line, cells in rows:
        *values, database, accession, note = [
            (unguarded(cell) if cell[0] == "'" else cell) if cell else blank
            for cell, blank in zip(cells, blanks, strict=True)
        ]
        if hides_pmids and not values[0]:
            if database and _MEDLINE.search(database):
                values[0] = as_pmid(accession or "") or values[0]
            elif found := _NOTED_PMID.search(note or ""):
                values[0] = found[1]
        yield line, values


def _joined(documents: Iterator[Document], context: Context) -> Iterator[Document]:
    """A table may have a row for each code. Left apart, each row would be a negative example of the others' codes."""
    held: OrderedDict[tuple[str, str, str], Document] = OrderedDict()
    characters = 0
    for document in documents:
        key = document.id, document.title, document.abstract
        if earlier := held.get(key):
            held[key] = replace(
                earlier,
                codes=tuple(dict.fromkeys(earlier.codes + document.codes)),
                major=tuple(dict.fromkeys(earlier.major + document.major)),
                rejected=tuple(dict.fromkeys(earlier.rejected + document.rejected)),
            )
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
    table = find_table(source, _COLUMNS, lists=["codes"], optional=_OPTIONAL)
    if table is None or table.fields.keys().isdisjoint(TEXT_FIELDS):
        tagged = find_table(source, _TAGGED_COLUMNS, required=["title"], optional=_OPTIONAL)
        if tagged is not None and len(tagged.fields) > 1:
            return tagged
    if table is None or source.is_workbook:
        return table
    if source.suffix in SUFFIXES:
        return None if len(table.fields) == 1 and is_tagged(source.head) else table
    return None if _is_within_prose(table, source) else table


def _is_within_prose(table: Table, source: Source) -> bool:
    """Prose has lines that say just "Abstract", sentences that list "title, abstract, year", and tables of its own."""
    if len(table.fields.keys() & FIELDS) < 2 or any(_OF_A_SENTENCE.search(name) for name in table.header):
        return True
    first_line = source.head.lstrip().partition("\n")[0]
    opens_file = all(name in first_line for name in table.fields.values())
    names_texts = any(field in table.fields for field in ("pmid", *TEXT_FIELDS))
    return not (opens_file or names_texts)
