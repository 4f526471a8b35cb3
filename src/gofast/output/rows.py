"""Turning columns into the text of rows, in any format, with no Python code run for a usual cell."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gofast.output._rows import Cells, Decimals, Integers, Objects, Slot, join_rows


class Values(Protocol):
    """An array, or a sequence of text, numbers, booleans, None, lists of those, or bytes that are spelled already."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Any: ...


class Repeated(NamedTuple):
    """A column whose row i is values[indices[i]], or empty for -1."""

    values: Values
    indices: NDArray[np.integer]

    @classmethod
    def of(cls, column: "Column") -> "Repeated":
        if isinstance(column, Repeated):
            return column
        if isinstance(column, np.ndarray) and column.dtype == bool:
            return cls((False, True), column.view(np.int8))
        return cls(column, np.arange(len(column)))


Column = Values | Repeated


class Syntax(NamedTuple):
    """How a format spells a cell. `spell` decides, and the rest lets arrays and plain text do without it.

    Text is plain if it is printable ASCII with none of `special`, starts with a letter, and ends with neither a digit
    nor a space. Nothing takes such text for a number, a date or a formula.
    """

    spell: Callable[[Any], bytes]
    text: tuple[str, str] = ("", "")  # Before and after plain text.
    special: str = ""


def speller(text: Callable[[str], str]) -> Callable[[Any], bytes]:
    """`Syntax.spell` for a format with no lists of its own: their items get semicolons between."""

    def spell(value: Any) -> bytes:
        if isinstance(value, str):
            cell = text(value)
        elif isinstance(value, list | tuple):
            cell = text("; ".join(map(str, value)))
        elif isinstance(value, bool | np.bool_):
            cell = "true" if value else "false"
        else:
            cell = str(value) if value is not None and math.isfinite(value) else ""
        return cell.encode(errors="replace")

    return spell


def height(columns: Sequence[Column]) -> int:
    return len(Repeated.of(columns[0]).indices)


class RowFormatter:
    """Spells each row as its cells among `gaps`: one before each cell, and one after the last."""

    def __init__(self, gaps: Sequence[str], syntax: Syntax) -> None:
        *self._gaps, self._end = (gap.encode() for gap in gaps)
        self._syntax = syntax
        self._texts: list[dict[str, bytes]] = [{} for _ in self._gaps]
        # Each column's last values, which nobody may change: the same codes and names come in every batch.
        self._kept: dict[int, tuple[Values, Cells]] = {}

    def rows(self, columns: Sequence[Column]) -> bytes:
        return self.groups(columns, np.array([0, height(columns)]))[0]

    def groups(self, columns: Sequence[Column], starts: NDArray[np.int64], between: str = "") -> list[bytes]:
        """The text of each group of rows, from starts[i] to starts[i + 1]."""
        slots = []
        for place, (gap, (values, indices)) in enumerate(zip(self._gaps, map(Repeated.of, columns), strict=True)):
            if place not in self._kept or self._kept[place][0] is not values:
                self._kept[place] = values, self._cells(values, self._texts[place])
            slots.append(Slot(gap, self._kept[place][1], indices))
        return join_rows(slots, self._end, between.encode(), starts)

    def _cells(self, values: Values, texts: dict[str, bytes]) -> Cells:
        if isinstance(values, np.ndarray) and values.dtype == np.float32:
            return Decimals(values, self._syntax)
        if isinstance(values, np.ndarray) and values.dtype.kind == "i":
            return Integers(values, self._syntax)
        return Objects(values.tolist() if isinstance(values, np.ndarray) else values, self._syntax, texts)
