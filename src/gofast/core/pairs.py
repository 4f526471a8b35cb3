"""Sets of (document, code) pairs, each held as one integer so that numpy can sort and search them."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take
from gofast.core.sparse import MAX_SIDE, Rows

Pairs = NDArray[np.int64]


def pack(rows: NDArray[np.integer], columns: NDArray[np.integer]) -> Pairs:
    return rows.astype(np.int64) << 32 | columns


def unpack(pairs: Pairs) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def pairs_of(matrix: Rows) -> Pairs:
    """Its entries' rows and columns, sorted."""
    return np.sort(pack(matrix.entry_rows, matrix.columns))


def distinct(pairs: Pairs) -> Pairs:
    """Sorted, with none twice."""
    pairs = np.sort(pairs)
    return pairs[np.diff(pairs, prepend=-1) != 0]


def among(pairs: Pairs, sorted_pairs: Pairs) -> NDArray[np.bool_]:
    return np.append(sorted_pairs, -1)[np.searchsorted(sorted_pairs, pairs)] == pairs


def places(pairs: Pairs, sorted_pairs: Pairs) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Which of the pairs are among the sorted ones, and where."""
    where = np.searchsorted(sorted_pairs, pairs)
    found = np.flatnonzero(where < len(sorted_pairs))
    found = found[sorted_pairs[where[found]] == pairs[found]]
    return found, where[found]


def expand(pairs: Pairs, relatives: Callable[[int], Sequence[int]]) -> tuple[NDArray[np.int32], Pairs]:
    """Put its relatives in the place of each pair's code. Return the pair that each new one came from, and them."""
    rows, columns = unpack(pairs)
    used, places = np.unique(columns, return_inverse=True)
    found = take(Rows.of_lists([relatives(column) for column in used.tolist()], MAX_SIDE), places)
    return found.entry_rows, pack(rows[found.entry_rows], found.columns)
