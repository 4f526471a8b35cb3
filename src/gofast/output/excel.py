"""Excel workbooks. Text is stored as text, so nothing in it becomes a formula, a date or a number."""

import io
import math
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from gofast.core.errors import InputError
from gofast.io.saving import removed_if_stopped
from gofast.output.rows import Column, Indexed
from gofast.vocabulary.identifiers import page_of

# Excel's limits. A longer table goes on in the next sheet, and a sheet's further links are plain text.
SHEET_ROWS = 1_048_576
SHEET_LINKS = 65_530
_CELL_CHARACTERS = 32_767

_WIDEST = 60
_ROWS_MEASURED = 200
_DECIMALS = 6  # As in the other formats.

_PMID = re.compile("[1-9][0-9]{4,8}")  # A smaller number is more likely the user's own.


def _paper_page(name: str) -> str | None:
    return f"https://pubmed.ncbi.nlm.nih.gov/{name}/" if _PMID.fullmatch(name) else None


# By a column's name, what its cells link to.
_PAGES: dict[str, Callable[[str], str | None]] = {
    "document": _paper_page,
    "id": _paper_page,
    "papers": lambda papers: _paper_page(papers.partition("; ")[0]),
    "code": page_of,
    "via": page_of,
}


def _values(column: Column) -> list[Any]:
    values, indices = Indexed.of(column)
    if isinstance(values, np.ndarray):
        values = (values.astype(float).round(_DECIMALS) if values.dtype == np.float32 else values).tolist()
    found = (None if index < 0 else values[index] for index in indices.tolist())
    return ["; ".join(map(str, value)) if isinstance(value, list | tuple) else value for value in found]


class ExcelWriter:
    def __init__(self, book: Workbook, header: Sequence[str]) -> None:
        self._book, self._header = book, header
        self._bold = book.add_format({"bold": True})
        # The number format Text keeps a cell text when someone edits it.
        self._text = book.add_format({"num_format": 49})
        self._link = book.add_format({"num_format": 49, "font_color": "blue", "underline": 1})
        self._widths = [0] * len(header)
        self._start_sheet()

    def write(self, columns: Sequence[Column]) -> None:
        for row in zip(*map(_values, columns), strict=True):
            if self._rows == SHEET_ROWS:
                self.end_sheet()
                self._start_sheet()
            self._add_row(row)

    def end_sheet(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, len(self._header) - 1)
        for place, (name, width) in enumerate(zip(self._header, self._widths, strict=True)):
            self._sheet.set_column(place, place, min(max(len(name) + 4, width + 2), _WIDEST))  # 4 for the filter.

    def _start_sheet(self) -> None:
        self._sheet, self._rows, self._links = self._book.add_worksheet(), 1, 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for place, name in enumerate(self._header):
            self._sheet.write_string(0, place, name, self._bold)

    def _add_row(self, row: Sequence[Any]) -> None:
        for place, value in enumerate(row):
            if isinstance(value, str):
                self._add_text(row, place)
            elif isinstance(value, bool | np.bool_):
                self._sheet.write_boolean(self._rows, place, bool(value))
            elif value is not None and math.isfinite(value):
                self._sheet.write_number(self._rows, place, value)
            if self._rows <= _ROWS_MEASURED:
                self._widths[place] = max(self._widths[place], len(str(value)))
        self._rows += 1

    def _add_text(self, row: Sequence[Any], place: int) -> None:
        # A file's name may hold half of a surrogate pair, which XML cannot.
        name, text = self._header[place], row[place].encode(errors="replace").decode()
        page = _PAGES[name](text) if name in _PAGES and self._links < SHEET_LINKS else None
        if page and page != text:  # An address in the user's text stays text.
            self._sheet.write_url(self._rows, place, page, self._link, text)
            self._links += 1
        elif text and self._sheet.write_string(self._rows, place, text, self._text):  # It has been cut short.
            raise InputError(
                f"the {name} of {str(row[0])[:60]} is longer than the {_CELL_CHARACTERS:,} characters that a "
                "workbook's cell holds: write JSON Lines instead, by naming the output .jsonl"
            )


@contextmanager
def open_excel(file: io.BufferedIOBase, header: Sequence[str]) -> Iterator[ExcelWriter]:
    if file.isatty():
        raise InputError("an Excel workbook cannot be shown in a terminal: name a file with --output")
    with TemporaryDirectory(prefix="gofast-") as folder, removed_if_stopped(folder):
        path = Path(folder, "table.xlsx")
        book = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            writer = ExcelWriter(book, header)
            yield writer
            writer.end_sheet()
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as a full disk.
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)
