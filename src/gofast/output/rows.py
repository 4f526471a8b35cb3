"""Turning columns into the text of rows, with no Python code run for each row."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from gofast.output.columns import Column, Repeated, as_text, plain


class Syntax(NamedTuple):
    """How a format spells rows and cells."""

    row: tuple[str, str, str]  # Before a row, between its cells, and after it.
    number: tuple[str, str]  # Before and after a number.
    truth: tuple[str, str]  # False and True.
    empty: str
    text: Callable[[str], str]


class RowFormatter:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._text = lru_cache(1 << 16)(syntax.text)  # The same codes and names come in every batch.

    def pieces(self, columns: Sequence[Column]) -> tuple[list[str], int]:
        """Strings that join into the rows' text, and how many of them make a row. Each second one is a cell."""
        gap, between, end = self._syntax.row
        template, filled = [], []
        for column in columns:
            cells, (before, after) = self._cells(column)
            template += [gap + before, ""]
            filled.append(cells)
            gap = after + between
        template.append(after + end)
        pieces = template * len(filled[0])
        for place, cells in enumerate(filled):
            pieces[2 * place + 1 :: len(template)] = cells
        return pieces, len(template)

    def _cells(self, column: Column) -> tuple[list[str], tuple[str, str]]:
        """A column's cells, and what stands before and after each."""
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf" and len(column) and np.isfinite(column).all():
            if column.dtype.kind == "b":
                column = Repeated([False, True], column.view(np.uint8))
            elif column.dtype.kind != "f" and column.min() >= 0 and 4 * int(column.max()) < len(column):
                column = Repeated(range(column.max() + 1), column)
            else:  # JSON spells numbers as a table does, and far faster than str().
                return msgspec.json.encode(plain(column)).decode()[1:-1].split(","), self._syntax.number
        if isinstance(column, Repeated):
            cells, (before, after) = self._cells(column.values)
            whole = [f"{before}{cell}{after}" for cell in cells] if before or after else cells
            return Repeated(whole, column.indices).tolist(self._syntax.empty), ("", "")
        return [self._text(value) if type(value) is str else self._cell(value) for value in plain(column)], ("", "")

    def _cell(self, value: Any) -> str:
        if isinstance(value, bool | np.bool_):
            return self._syntax.truth[int(value)]
        if isinstance(value, int | float | np.number):
            return str(value).join(self._syntax.number) if math.isfinite(value) else self._syntax.empty
        return self._syntax.empty if value is None else self._text(as_text(value))
