"""The columns that table writers take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

DECIMALS = 6  # About all that a 32-bit score holds.


class Repeated(NamedTuple):
    """A column whose row i is values[indices[i]], or empty for -1. Each value is formatted only once."""

    values: Sequence[Any] | NDArray[Any]
    indices: NDArray[np.integer]

    @classmethod
    def of(cls, values: Sequence[Any], indices: NDArray[np.integer]) -> "Repeated":
        """Keep only the values that occur, where they are few of many."""
        used = np.zeros(len(values), bool)
        used[indices] = True
        return cls([values[i] for i in np.flatnonzero(used).tolist()], (np.cumsum(used) - 1)[indices])

    def tolist(self, empty: str | None = None) -> list[Any]:
        return np.fromiter([*plain(self.values), empty], object, len(self.values) + 1)[self.indices].tolist()


Column = Sequence[Any] | NDArray[Any] | Repeated


def plain(column: Column) -> Sequence[Any]:
    """A column as Python's own values. 32-bit floats are rounded, so that 0.1 is not 0.10000000149."""
    if isinstance(column, np.ndarray) and column.dtype == np.float32:
        column = column.astype(np.float64).round(DECIMALS)
    return column.tolist() if isinstance(column, np.ndarray | Repeated) else column


def as_text(value: Any) -> str:
    """Nothing for None, and the items of a list with semicolons between."""
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    return "" if value is None else str(value)
