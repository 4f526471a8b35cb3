"""TSV and CSV that scripts can split and spreadsheets can safely open.

A row is always one line. Text that a spreadsheet would run as a formula gets a leading apostrophe. CSV is the one that
opens with a double click, so there text that would become a date, such as the gene SEPT2, gets one too.
"""

import io
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from gofast.output.columns import Column, Repeated, as_text, plain
from gofast.reading.guards import CONVERTED, FORMULA

_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")


class DelimitedWriter:
    def __init__(self, file: io.BufferedIOBase, header: Sequence[str], separator: str) -> None:
        self._file = file
        self._separator = separator
        self._needs_guard = re.compile(FORMULA if separator == "\t" else f"{FORMULA}|{CONVERTED}").match
        self._needs_quotes = re.compile('"' if separator == "\t" else '[",;]').search
        self._text = lru_cache(1 << 16)(self._safe_text)  # The same codes and names come in every batch.
        self.write([[name] for name in header])

    def write(self, columns: Sequence[Column]) -> None:
        lines = "\n".join(map(self._separator.join, zip(*map(self._cells, columns), strict=True)))
        if lines:
            self._file.write(lines.encode(errors="replace") + b"\n")

    def _cells(self, column: Column) -> Sequence[str]:
        if isinstance(column, Repeated):
            return Repeated(self._cells(column.values), column.indices).tolist(empty="")
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf" and len(column):
            # JSON spells numbers as a table does, and far faster than str(). It has null for NaN.
            return msgspec.json.encode(plain(column)).decode()[1:-1].replace("null", "").split(",")
        return [self._text(value) if type(value) is str else self._cell(value) for value in plain(column)]

    def _cell(self, value: Any) -> str:
        if isinstance(value, int | float | np.number):
            return as_text(value) if value == value else ""
        return self._text(as_text(value))

    def _safe_text(self, text: str) -> str:
        if not text.isprintable():
            text = _BREAKS.sub(" ", text)
        if self._needs_guard(text):
            text = f"'{text}"
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes(text) else text
