"""Tables as people save them: any usual separator or a workbook, a title above the header, empty rows."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from gofast.io.reading.cells import unless_missing
from gofast.io.reading.delimited import SEPARATORS, Row, delimited_rows, split_line
from gofast.io.reading.source import Source
from gofast.io.reading.workbook import sheets_of

Columns = Mapping[str, Sequence[str]]  # For each field, the headers that it may have, best first.

HEADER_LINES = 50  # How far down a header is looked for.
TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?\b.*")  # What names a row of totals.
_TOO_MANY = "a cell that holds the separator needs quotes, and a column of row names needs a header"
_CONTENT = re.compile(r"[^\s:=-]")
# Such a sheet has the same columns as the others, but its rows must not be taken for theirs.
_SET_ASIDE = re.compile(
    r"(?i)reject|exclu[ds]|obsolete|deleted|removed|discard|negative|duplicate|backup|\b(?:not|old)\b"
)
_COLUMN_NUMBER = re.compile(r"(?<=\D)\d\d?$")


class _Sheet(NamedTuple):
    """A header and its rows. A table in a text file is one sheet with no name."""

    name: str | None
    header: list[str]
    places: dict[str, int | None]
    rows: Iterable[Row]

    @property
    def fields(self) -> dict[str, str]:
        return {field: self.header[place].strip() for field, place in self.places.items() if place is not None}


class Table:
    """The rows under a header. Iterating yields each row's line, and its cells in the order of the fields asked for.

    `fields` has the header of each field that was found. Sheets and columns that go unread are named while iterating.
    """

    def __init__(self, source: Source, sheets: Sequence[_Sheet], lists: Collection[str]) -> None:
        self.header = sheets[0].header
        self.fields = {field: name for sheet in reversed(sheets) for field, name in sheet.fields.items()}
        self._source = source
        self._sheets = sheets
        self._lists = lists
        self.sheet: str | None = None  # The name of the sheet that the last row came from.

    def __iter__(self) -> Iterator[Row]:
        if self._source.is_workbook:
            _pass_over_sheets(self._source, [sheet.name for sheet in self._sheets])
        for sheet in self._sheets:
            self.sheet = sheet.name
            self._source.sheet = sheet.name if len(self._sheets) > 1 else None
            yield from self._rows(sheet)
        self._source.sheet = None

    def _rows(self, sheet: _Sheet) -> Iterator[Row]:
        header, width = sheet.header, len(sheet.header)
        places = [width if place is None else place for place in sheet.places.values()]
        spread = self._spread_fields(sheet)
        named = max(place for place, name in enumerate(header) if name.strip()) + 1
        for line, cells in _filled(sheet.rows):
            if len(cells) != width:
                # Editors trim empty cells off a row's end, so a short row is wrong only if it looks broken.
                broken = len(cells) < named and (len(cells) == 1 or self._source.ended_in_line)
                if broken or "".join(cells[width:]).strip():
                    cause = "the row is broken or cut off" if broken else _TOO_MANY
                    raise self._source.error(line, f"expected {named} fields, found {len(cells)}: {cause}")
                cells = (cells + [""] * width)[:width]
            if cells != header:  # Joining files repeats it.
                cells = [*cells, ""]  # For the fields that it lacks.
                for first, series in spread:
                    cells[first] = "|".join(filter(None, (unless_missing(cells[place].strip()) for place in series)))
                yield line, [cells[place].strip() for place in places]

    def _spread_fields(self, sheet: _Sheet) -> list[tuple[int, list[int]]]:
        """The place of each list that goes on in further columns, and the places of them all."""
        spread, keys = [], _keys(sheet.header)
        for field, first in sheet.places.items():
            if first is None or len(series := column_series(sheet.header, first)) == 1:
                continue
            if field in self._lists:
                spread.append((first, series))
                continue
            if keys.count(keys[first]) > 1:
                raise self._source.error(None, f"two columns are named {sheet.fields[field]!r}: rename or remove one")
            for place in series:
                if place not in sheet.places.values():
                    self._source.pass_over("left out {count} numbered column(s)", sheet.header[place].strip())
        return spread


def find_table(
    source: Source,
    columns: Columns,
    required: Collection[str] = (),
    *,
    lists: Collection[str] = (),
    optional: Collection[str] = (),
) -> Table | None:
    """Find the header that names most of `columns` and all the `required`. With none, the source is left unread.

    A field in `lists` may go on in further columns, such as "code 2", and its cells are then joined with "|". Of a
    workbook, every sheet is read that has the same fields as the best one, the `optional` ones aside.
    """
    if source.is_workbook:
        sheets = _fitting_sheets(source, columns, required, optional)
        return Table(source, sheets, lists) if sheets else None
    lines = source.head.split("\n")[:HEADER_LINES]
    candidates = [split_line(line, separator) for line in lines for separator in SEPARATORS]
    best = _best_header(candidates, columns, required)
    if best is None:
        return None
    index, separator = divmod(best, len(SEPARATORS))
    header = candidates[best]
    rows = delimited_rows(source, SEPARATORS[separator], len(header), skip=index + 1)
    return Table(source, [_Sheet(None, header, column_places(header, columns), rows)], lists)


def table_rows(source: Source) -> Iterator[Row]:
    """Yield the line and the stripped cells of each row of a table with no header.

    With no header to say that they hold the same, a workbook's further sheets are named and not read.
    """
    rows: Iterable[Row]
    if source.is_workbook:
        name = first_sheet(source)
        _pass_over_sheets(source, [name])
        rows = enumerate(sheets_of(source).get(name, []), 1)
    else:
        lines = [line for line in source.head.split("\n")[:HEADER_LINES] if line.strip() and line[0] != "#"]
        separator = next((mark for mark in "\t;,|" if 2 * sum(mark in line for line in lines) > len(lines)), "\t")
        rows = delimited_rows(source, separator, len(split_line(lines[0], separator)) if lines else 1)
    return ((line, [cell.strip() for cell in cells]) for line, cells in _filled(rows))


def first_sheet(source: Source) -> str:
    """The name of a workbook's first sheet that has rows, if possible one that is not set aside."""
    filled = (name for name, rows in sheets_of(source).items() if rows)
    return min(filled, key=lambda name: bool(_SET_ASIDE.search(name)), default="")


def _fitting_sheets(
    source: Source, columns: Columns, required: Collection[str], optional: Collection[str]
) -> list[_Sheet]:
    """The sheet whose header fits best, and then those like it."""
    sheets = []
    for name, rows in sheets_of(source).items():
        place = _best_header(rows[:HEADER_LINES], columns, required)
        if place is not None:
            below = islice(enumerate(rows, 1), place + 1, None)
            sheets.append(_Sheet(name, rows[place], column_places(rows[place], columns), below))
    sheets = [sheet for sheet in sheets if not _SET_ASIDE.search(sheet.name or "")] or sheets
    if not sheets:
        return []
    best = max(sheets, key=lambda sheet: len(sheet.fields))
    alike = (sheet for sheet in sheets if (sheet.fields.keys() ^ best.fields.keys()).issubset(optional))
    return [best, *(sheet for sheet in alike if sheet is not best)]


def _pass_over_sheets(source: Source, read: Collection[str | None]) -> None:
    for name, rows in sheets_of(source).items():
        if rows and name not in read:
            source.pass_over("left out {count} sheet(s); to read one, save it as a file of its own", name)


def _best_header(rows: Sequence[list[str]], columns: Columns, required: Collection[str]) -> int | None:
    known = {key for names in columns.values() for key in _spellings(names)}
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
        field: next((keys.index(key) for key in _spellings(names) if key in keys), None)
        for field, names in columns.items()
    }


def column_series(header: Sequence[str], place: int) -> list[int]:
    """The places of the columns that are named as this one is, but for a number: "code", "code 2", "code 3"."""
    stems = [_COLUMN_NUMBER.sub("", key) for key in _keys(header)]
    return [other for other, stem in enumerate(stems) if stem == stems[place]]


def _spellings(names: Sequence[str]) -> list[str]:
    """The keys of the names, and then those that the first of a series of columns would have."""
    return [column_key(name) + number for number in ("", "1") for name in names]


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
