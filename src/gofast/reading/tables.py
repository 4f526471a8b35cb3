"""Tables as people save them: any usual separator or a workbook, a title above the header, empty rows."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from gofast.reading.delimited import SEPARATORS, Row, delimited_rows, split_line
from gofast.reading.source import Source
from gofast.reading.workbook import sheets_of

Columns = Mapping[str, Sequence[str]]  # For each field, the headers that it may have, best first.

HEADER_LINES = 50  # How far down a header is looked for.
_TOO_MANY = "a cell that holds the separator needs quotes, and a column of row names needs a header"
_CONTENT = re.compile(r"[^\s:=-]")


class Table:
    """The rows under a header. Iterating yields each row's line, and its cells in the order of the fields asked for."""

    def __init__(self, source: Source, header: list[str], places: dict[str, int | None], rows: Iterable[Row]) -> None:
        self.header = header
        self.fields = {field: header[place].strip() for field, place in places.items() if place is not None}
        self._source = source
        self._places = [len(header) if place is None else place for place in places.values()]
        self._rows = rows

    def __iter__(self) -> Iterator[Row]:
        for name in self.fields.values():
            if _keys(self.header).count(column_key(name)) > 1:
                raise self._source.error(None, f"two columns are named {name!r}: rename or remove one")
        width = len(self.header)
        named = max(place for place, name in enumerate(self.header) if name.strip()) + 1
        for line, cells in _filled(self._rows):
            if len(cells) != width:
                # Editors trim empty cells off a row's end, so a short row is wrong only if it looks broken.
                broken = len(cells) < named and (len(cells) == 1 or self._source.ended_in_line)
                if broken or "".join(cells[width:]).strip():
                    cause = "the row is broken or cut off" if broken else _TOO_MANY
                    raise self._source.error(line, f"expected {named} fields, found {len(cells)}: {cause}")
                cells = (cells + [""] * width)[:width]
            if cells != self.header:  # Joining files repeats it.
                cells = [*cells, ""]  # For the fields that it lacks.
                yield line, [cells[place].strip() for place in self._places]


def find_table(source: Source, columns: Columns, required: Collection[str] = ()) -> Table | None:
    """Find the header that names most of `columns` and all the `required`. With none, the source is left unread."""
    if source.is_workbook:
        return _find_in_workbook(source, columns, required)
    lines = source.head.split("\n")[:HEADER_LINES]
    candidates = [split_line(line, separator) for line in lines for separator in SEPARATORS]
    best = _best_header(candidates, columns, required)
    if best is None:
        return None
    index, separator = divmod(best, len(SEPARATORS))
    header = candidates[best]
    rows = delimited_rows(source, SEPARATORS[separator], len(header), skip=index + 1)
    return Table(source, header, column_places(header, columns), rows)


def table_rows(source: Source) -> Iterator[Row]:
    """Yield the line and the stripped cells of each row of a table with no header. Of a workbook, the first sheet's."""
    rows: Iterable[Row]
    if source.is_workbook:
        rows = enumerate(next(filter(None, sheets_of(source).values()), []), 1)
    else:
        lines = [line for line in source.head.split("\n")[:HEADER_LINES] if line.strip() and line[0] != "#"]
        separator = next((mark for mark in "\t;,|" if 2 * sum(mark in line for line in lines) > len(lines)), "\t")
        rows = delimited_rows(source, separator, len(split_line(lines[0], separator)) if lines else 1)
    return ((line, [cell.strip() for cell in cells]) for line, cells in _filled(rows))


def _find_in_workbook(source: Source, columns: Columns, required: Collection[str]) -> Table | None:
    tables = {}
    for name, rows in sheets_of(source).items():
        best = _best_header(rows[:HEADER_LINES], columns, required)
        if best is not None:
            below = islice(enumerate(rows, 1), best + 1, None)
            tables[name] = Table(source, rows[best], column_places(rows[best], columns), below)
    most = max((len(table.fields) for table in tables.values()), default=0)
    names = [name for name, table in tables.items() if len(table.fields) == most]
    if len(names) > 1:
        raise source.error(None, f"the sheets {names[0]!r} and {names[1]!r} both fit: save each as a file of its own")
    return tables[names[0]] if names else None


def _best_header(rows: Sequence[list[str]], columns: Columns, required: Collection[str]) -> int | None:
    known = {column_key(name) for names in columns.values() for name in names}
    best, most = None, 0
    for index, cells in enumerate(rows):
        if known.isdisjoint(_keys(cells)):
            continue
        found = {field for field, place in column_places(cells, columns).items() if place is not None}
        if len(found) > most and found.issuperset(required):
            best, most = index, len(found)
    return best


def column_places(header: Sequence[str], columns: Columns) -> dict[str, int | None]:
    """Where each field stands in a header, if it does."""
    keys = _keys(header)
    return {
        field: next((keys.index(key) for key in map(column_key, names) if key in keys), None)
        for field, names in columns.items()
    }


def _keys(header: Sequence[str]) -> list[str]:
    return [column_key(name) if len(name) < 80 else "" for name in header]


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """What is left of a column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).lower()


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    """Leave out empty rows, ruled lines and comments."""
    for line, cells in rows:
        is_usual = cells and cells[0][:1].isalnum()  # Nearly all are, and the full test takes longer.
        if is_usual or (any(map(_CONTENT.search, cells)) and not (cells[0].startswith("#") and not any(cells[1:]))):
            yield line, cells
