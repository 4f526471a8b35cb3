"""Columns that may say that a row does not hold: a label that was rejected, or a code that is obsolete.

Each is understood or refused, since to pass over one would turn its row into the opposite of what was meant.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gofast.core.errors import InputError
from gofast.io.reading.cells import unless_missing
from gofast.io.reading.delimited import Row
from gofast.io.reading.source import Source
from gofast.io.reading.tables import (
    HEADER_LINES,
    Columns,
    Table,
    column_key,
    column_places,
    find_table,
    first_sheet,
    table_rows,
)
from gofast.io.reading.workbook import sheets_of

# With the words that spreadsheets in other languages save for their truth values.
_YES = "yes y true t 1 1.0 ✓ ✔ ja j wahr oui vrai sí si sim verdadero verdadeiro vero waar sant tosi"
_NO = "no n false f 0 0.0 -1 ✗ ✘ ✕ nein nee nej falsch non faux não falso onwaar falskt epätosi"
_TRUTH = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
# gofast has no use for these columns, but a verdict may be typed into one.
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "curator", "reviewer", "source")
_EVERYDAY_WORDS = ("not", "negative", "drop")  # A sheet named "Gram-negative bacteria" rejects nothing.
_MOST_REMEMBERED = 1000


def truth_in(source: Source, line: int, header: str, cell: str) -> bool:
    """What a cell of a column of yes and no says. Raises InputError for anything else."""
    truth = _TRUTH.get(cell.casefold())
    if truth is None:
        raise source.error(line, f"expected true or false for {header}, found {cell[:40]!r}")
    return truth


class Wording(NamedTuple):
    """How one kind of table marks its rows. Headers and cells are in lower case."""

    affirming: Sequence[str]  # Headers under which "yes" says that the row holds. The first is the one to recommend.
    denying: Sequence[str]  # Those under which "yes" says that it does not.
    holds: Sequence[str]  # Cells that say so under any header.
    fails: Sequence[str]
    harmless: Sequence[str]  # Headers of columns that only describe the row.
    endings: tuple[str, ...] = ()  # Of further affirming headers, such as "review status".
    undecided: Sequence[str] = ()
    doubts_any_no: bool = False  # Whether a column of yes and no, under any other header, is refused.


class Marks:
    """Judges rows, or JSON's objects, by their cells under the headers `names`, which are not otherwise read."""

    def __init__(self, source: Source, names: Sequence[str], wording: Wording) -> None:
        self.marking = [name for name in names if meaning_of(name, wording) is not None]
        self.affirms = any(meaning_of(name, wording) for name in names)  # So a row with no mark awaits one.
        self._source, self._wording = source, wording
        self._others = [(name, meaning_of(name, wording)) for name in names]
        self._words = dict.fromkeys(wording.holds, True) | dict.fromkeys(wording.fails, False)
        self._denials = (*wording.denying, *wording.fails)
        self._first_no: dict[str, InputError] = {}  # Raised if the column proves to hold only yes and no.
        self._unread: dict[str, bool] = {}  # With whether the column holds more than yes and no.

    def judge(self, line: int | None, marks: Sequence[str]) -> bool | None:
        """Whether the row holds, or None if nothing says. Of several marks, one that denies it prevails."""
        said = [
            (name, meaning, cell)
            for (name, meaning), cells in zip(self._others, marks, strict=True)
            for cell in map(str.strip, unless_missing(cells).casefold().split("|"))
            if cell and cell not in self._wording.undecided
        ]
        verdicts = {self._verdict(line, name, meaning, cell) for name, meaning, cell in said if meaning is not None}
        verdict = min(verdicts - {None}, default=None, key=bool)
        for name, meaning, cell in said:
            if meaning is not None:
                continue
            self._unread[name] = self._unread.get(name) or cell not in _TRUTH
            if verdict is not None:
                continue
            # Under a header such as "reason rejected", any text is suspect.
            is_denial = cell in self._wording.fails or cell.startswith(self._wording.fails[0])
            if is_denial or (_TRUTH.get(cell) is not False and _has_word(name, self._denials)):
                raise self._unclear(name, line, cell)
            if _TRUTH.get(cell) is False and name not in self._first_no:
                self._first_no[name] = self._unclear(name, line, cell)
        return verdict

    def _verdict(self, line: int | None, name: str, affirms: bool, cell: str) -> bool | None:
        # A cross ticks a box, but among verdicts it may as well mean "wrong".
        truth = True if cell == "x" and not affirms else _TRUTH.get(cell)
        holds = self._words.get(cell) if truth is None else truth == affirms
        if holds is None:
            expected = f"{self._wording.holds[0]}, {self._wording.fails[0]}" if affirms else "yes, no"
            problem = f"the {name} is {cell[:40]!r}; expected {expected} or nothing"
            raise self._source.error(line, f"{problem}. If the column means something else, remove it")
        return holds if affirms or not holds else None

    def _unclear(self, name: str, line: int | None, cell: str) -> InputError:
        column = f"the column {name!r}" if name else "a column with no header"
        problem = f"{column} has {cell[:40]!r}, which may mean that the row is {self._wording.fails[0]}"
        return self._source.error(line, f"{problem}: if so, name it `{self._wording.affirming[0]}`; if not, remove it")


class MarkedTable(Marks):
    """Iterating yields each row's line, its cells as `Table` gives them, and whether it holds; None if nothing says.

    Further columns are named as unread, unless they are harmless.
    """

    def __init__(self, source: Source, table: Table, columns: Columns, others: list[str], wording: Wording) -> None:
        super().__init__(source, others, wording)
        self.header = table.header
        self.fields = {field: name for field, name in table.fields.items() if field in columns}
        self._table, self._width = table, len(columns)

    def __iter__(self) -> Iterator[tuple[int, list[str], bool | None]]:
        judged: dict[tuple[str, ...], bool | None] = {}  # Most tables repeat a few marks.
        cleared_sheet = None
        for line, cells in self._table:
            holds = None
            if self._others:
                cells, marks = cells[: self._width], tuple(cells[self._width :])
                holds = judged[marks] if marks in judged else self.judge(line, marks)
                if len(judged) < _MOST_REMEMBERED:
                    judged[marks] = holds
            if holds is None and self._table.sheet and self._table.sheet != cleared_sheet:
                cleared_sheet = self._table.sheet
                _check_sheet_name(self._source, line, cleared_sheet, self._wording)
            yield line, cells, holds
        for name, holds_more in self._unread.items():
            if name in self._first_no and not holds_more and self._wording.doubts_any_no:
                raise self._first_no[name]
            if _stem(name) not in _REMARKS:
                self._source.pass_over("left out {count} column(s)", name)


def find_marked_table(
    source: Source, columns: Columns, required: Collection[str], wording: Wording, lists: Collection[str] = ()
) -> MarkedTable | None:
    """As `find_table`, but looking at every other column too."""
    table = find_table(source, columns, required)
    if table is None:
        return None
    headers = [table.header]
    if source.is_workbook:
        openings = (row for rows in sheets_of(source).values() for row in rows[:HEADER_LINES])
        headers += [
            row for row in openings if all(column_places(row, columns)[field] is not None for field in required)
        ]
    harmless = set(map(_stem, wording.harmless))
    others: dict[str, str] = {}  # One name for each series of columns.
    for header in headers:
        read = {_stem(header[place]) for place in column_places(header, columns).values() if place is not None}
        for name in header:
            if _stem(name) not in read | harmless:
                others.setdefault(_stem(name), name.strip())
    extra = {f"column {stem}": (name, stem) if stem else ("",) for stem, name in others.items()}
    # A sheet without the column of verdicts is not like the others: its rows would all seem to await one.
    optional = {*columns, *(f"column {stem}" for stem, name in others.items() if not meaning_of(name, wording))}
    table = find_table(
        source, {**columns, **extra}, required, lists=[*lists, *extra], optional=optional.difference(required)
    )
    return MarkedTable(source, table, columns, list(others.values()), wording) if table else None


def unmarked_rows(source: Source, wording: Wording) -> Iterator[Row]:
    """As `table_rows`, but refusing a sheet whose name may deny its rows."""
    if source.is_workbook:
        _check_sheet_name(source, None, first_sheet(source), wording)
    return table_rows(source)


def _check_sheet_name(source: Source, line: int | None, sheet: str, wording: Wording) -> None:
    denials = (*wording.denying, *wording.fails)
    telling = tuple(word for word in denials if word not in _EVERYDAY_WORDS)
    if sheet.casefold().removesuffix("s") in denials or _has_word(sheet, telling):
        problem = f"the sheet's name may mean that its rows are {wording.fails[0]}"
        raise source.error(line, f"{problem}: say so in a column `{wording.affirming[0]}`, or rename it")


@lru_cache(maxsize=1024)
def _stem(name: str) -> str:
    return re.sub(r"(?<=\D)\d\d?$", "", column_key(name))


def meaning_of(name: str, wording: Wording) -> bool | None:
    """Whether "yes" under this header affirms the row or denies it; None if the header does not tell."""
    for meaning, headers in ((True, wording.affirming), (False, wording.denying)):
        if any(_stem(name) in (key, f"is{key}") for key in map(column_key, headers)):
            return meaning
    return True if _stem(name).endswith(wording.endings) else None


@lru_cache(maxsize=1024)
def _has_word(name: str, words: tuple[str, ...]) -> bool:
    spaced = re.sub(r"[\W_]+", " ", f" {name.casefold()} ")
    return any(f" {word}{plural} " in spaced for word in words for plural in ("", "s"))
