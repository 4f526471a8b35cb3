"""Formats table rows as text. The rows come a batch at a time, as columns."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.output._rows import Cells, Slot, join_rows

_encode_json = msgspec.json.Encoder(enc_hook=lambda number: number.tolist()).encode


class Values(Protocol):
    """An array, or a sequence of text, numbers, booleans, None, lists of those, or bytes that are formatted already."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Any: ...


class Indexed(NamedTuple):
    """A column whose row i is values[indices[i]], or is empty where that index is -1."""

    values: Values
    indices: NDArray[np.integer]

    @classmethod
    def of(cls, column: "Column") -> "Indexed":
        if isinstance(column, Indexed):
            return column
        if isinstance(column, np.ndarray) and column.dtype == bool:
            return cls((False, True), column.view(np.int8))
        return cls(column, np.arange(len(column)))


Column = Values | Indexed


def json_cell(value: Any) -> bytes:
    try:
        return _encode_json(value)
    except UnicodeEncodeError:  # Half of a surrogate pair, as in a file name that is not UTF-8.
        return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def text_cells(escape: Callable[[str], str]) -> Callable[[Any], bytes]:
    """The function that formats any value as plain text, given a format's own way to escape a string."""

    def cell(value: Any) -> bytes:
        if isinstance(value, str):
            return escape(value).encode(errors="replace")
        if isinstance(value, list | tuple):
            return cell("; ".join(map(str, value)))
        if isinstance(value, bool | np.bool_):
            return b"true" if value else b"false"
        return str(value).encode() if value is not None and math.isfinite(value) else b""

    return cell


class RowFormatter:
    """Formats each row as the template, with its cells in the places of the %s marks. `cell` formats one value."""

    def __init__(self, template: str, cell: Callable[[Any], bytes]) -> None:
        *self._gaps, self._end = template.encode().split(b"%s")
        self._cell = cell
        self._cache: dict[str, bytes] = {}
        # Each column's last values, which nobody may change. The same codes and names come in every batch.
        self._kept: dict[int, tuple[Values, Cells]] = {}

    def rows(self, columns: Sequence[Column]) -> bytes:
        return self.groups(columns, np.array([0, len(Indexed.of(columns[0]).indices)]))[0]

    def groups(self, columns: Sequence[Column], starts: NDArray[np.int64], between: str = "") -> list[bytes]:
        """The text of each group of rows, from starts[i] to starts[i + 1]."""
        slots = []
        for place, (gap, (values, indices)) in enumerate(zip(self._gaps, map(Indexed.of, columns), strict=True)):
            if place not in self._kept or self._kept[place][0] is not values:
                self._kept[place] = values, Cells(values, self._cell, self._cache)
            slots.append(Slot(gap, self._kept[place][1], indices))
        return join_rows(slots, self._end, between.encode(), starts)
