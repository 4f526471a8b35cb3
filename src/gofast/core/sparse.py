"""The one sparse layout that the native code takes and returns. scipy is imported only to convert."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_SIDE = 2**31 - 2  # Rows and columns are numbered in 32 bits; entries in 64.


class Rows(NamedTuple):
    """Compressed sparse rows. Row i is entries starts[i] to starts[i + 1], with no column twice.

    Native code trusts these arrays, so a user's matrix comes in through `Rows.of`.
    """

    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]
    width: int

    @classmethod
    def of(cls, matrix: Any, name: str = "X") -> Rows:
        """Check and convert any dense or scipy.sparse matrix, which is left as it was."""
        if isinstance(matrix, Rows):
            return matrix
        from scipy import sparse

        is_sparse = sparse.issparse(matrix)
        try:
            if not is_sparse:
                matrix = np.asarray(matrix)
            elif matrix.format in ("csr", "csc", "bsr"):
                # scipy's own conversions trust the indices. The check may rebind arrays, so it gets a new wrapper.
                matrix = type(matrix)((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
                matrix.check_format()
            elif matrix.format == "coo":
                matrix = sparse.coo_array((matrix.data, matrix.coords), shape=matrix.shape)
            if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
                raise ValueError(f"expected 2 dimensions of real numbers, got {matrix.ndim} of {matrix.dtype}")
            with np.errstate(over="ignore"):
                rows = sparse.csr_array(matrix, dtype=np.float32)
        except ValueError as error:
            raise InputError(f"{name} is not a valid matrix: {error}") from None
        if max(rows.shape) > MAX_SIDE:
            raise InputError(f"{name} has shape {rows.shape}; the limit is {MAX_SIDE:,} rows or columns")
        if not rows.has_canonical_format:
            rows = rows.copy()
            rows.sum_duplicates()
        if not np.isfinite(rows.data).all():
            raise InputError(f"{name} holds a NaN, an infinity or a value too large for 32 bits")
        return cls(
            np.ascontiguousarray(rows.indptr, np.int64),
            np.ascontiguousarray(rows.indices, np.int32),
            np.ascontiguousarray(rows.data),
            rows.shape[1],
        )

    @classmethod
    def of_lists(cls, lists: Sequence[Collection[int]], width: int) -> Rows:
        """Ones, in each row's columns."""
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        columns = np.fromiter(chain.from_iterable(lists), np.int32, starts[-1])
        return cls(starts, columns, np.ones(len(columns), np.float32), width)

    @classmethod
    def of_entries(cls, rows: Sequence[tuple[NDArray[np.integer], NDArray[np.float32]]], width: int) -> Rows:
        """From each row's columns and values."""
        columns, values = zip((np.empty(0, np.int32), np.empty(0, np.float32)), *rows, strict=True)
        starts = np.cumsum(list(map(len, columns)), dtype=np.int64)
        return cls(starts, np.concatenate(columns, dtype=np.int32), np.concatenate(values), width)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def entry_rows(self) -> NDArray[np.int32]:
        """Each entry's row."""
        return np.repeat(np.arange(self.height, dtype=np.int32), np.diff(self.starts))

    def row(self, number: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Views of one row's columns and values."""
        span = slice(self.starts[number], self.starts[number + 1])
        return self.columns[span], self.values[span]

    def keep(self, entries: NDArray[np.bool_]) -> Rows:
        """Only the marked entries."""
        kept = np.flatnonzero(entries)
        return Rows(np.searchsorted(kept, self.starts), self.columns[kept], self.values[kept], self.width)

    def only_columns(self, kept: NDArray[np.int32]) -> Rows:
        """Only these columns, which are sorted, numbered from 0. Memory follows the entries, whatever the width."""
        if self.width <= len(self.columns):  # A table is far quicker than searching.
            table = np.full(self.width, -1, np.int32)
            inside = kept[kept < self.width]
            table[inside] = np.arange(len(inside))
            columns = table[self.columns]
        else:
            columns = np.searchsorted(kept, self.columns).astype(np.int32)
            columns[np.append(kept, np.int32(-1))[columns] != self.columns] = -1
        rows = self._replace(columns=columns, width=len(kept))
        return rows.keep(columns >= 0) if columns.min(initial=0) < 0 else rows

    def to_scipy(self) -> csr_array:
        """A scipy array that shares the columns and values."""
        from scipy.sparse import csr_array

        starts = self.starts.astype(np.int32) if self.starts[-1] <= MAX_SIDE else self.starts
        return csr_array((self.values, self.columns, starts), shape=(self.height, self.width))
