"""Excel workbooks. Text is stored as text, so nothing in it becomes a formula, a date or a link."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xlsxwriter

from gofast.errors import InputError
from gofast.output.columns import Column, as_text, plain

SHEET_ROWS = 1_048_576  # Excel's limit. A longer table goes on in the next sheet.
_WIDEST = 60


class ExcelWriter:
    def __init__(self, workbook: xlsxwriter.Workbook, header: Sequence[str]) -> None:
        self._workbook = workbook
        self._header = header
        self._bold = workbook.add_format({"bold": True})
        self._text = workbook.add_format({"num_format": "@"})  # It stays text when someone edits the cell.
        self._add_sheet()

    def write(self, columns: Sequence[Column]) -> None:
        values = [plain(column) for column in columns]
        if self._row == 1:
            for place, (name, column) in enumerate(zip(self._header, values, strict=True)):
                longest = max(len(as_text(value)) for value in (name, *column[:200]))
                self._sheet.set_column(place, place, min(longest + 3, _WIDEST))
        for row in zip(*values, strict=True):
            if self._row == SHEET_ROWS:
                self._add_sheet()
            for place, value in enumerate(row):
                self._write_cell(place, value)
            self._row += 1
        self._sheet.autofilter(0, 0, self._row - 1, len(self._header) - 1)

    def _add_sheet(self) -> None:
        self._sheet = self._workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        for place, name in enumerate(self._header):
            self._sheet.write_string(0, place, name, self._bold)
        self._row = 1

    def _write_cell(self, place: int, value: Any) -> None:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, place, value)
        elif not isinstance(value, (int, float)):
            self._write_text(place, as_text(value).encode(errors="replace").decode())
        elif math.isfinite(value):
            self._sheet.write_number(self._row, place, value)

    def _write_text(self, place: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for markup of its own and not escape it. In pieces, it does.
            self._sheet.write_rich_string(self._row, place, text[0], text[1], text[2:], self._text)
        elif text:
            self._sheet.write_string(self._row, place, text, self._text)


@contextmanager
def open_excel(file: io.BufferedIOBase, header: Sequence[str]) -> Iterator[ExcelWriter]:
    """Rows wait on disk. Only the compressed workbook is held in memory, at the end."""
    if file.isatty():
        raise InputError("an Excel workbook cannot be shown in a terminal: name a file with --output")
    packed = io.BytesIO()
    with TemporaryDirectory() as folder:
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        yield ExcelWriter(workbook, header)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    file.write(packed.getbuffer())
