"""Each code's decisions counted at every threshold of a grid, from which all thresholds are chosen."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gofast.core.pairs import pack, pairs_of, places
from gofast.core.sparse import Rows
from gofast.evaluation import Counts

_STEPS, _LOWEST = 100, -200  # The paper's thresholds are hundredths.
GRID = np.arange(_LOWEST, _STEPS + 1) / _STEPS
ZERO = -_LOWEST  # Where in the grid a threshold changes nothing.


def curves_of(scores: NDArray[np.float32], positives: Rows) -> Counts:
    """Counts, codes by GRID, from documents-by-codes scores and codes-by-documents labels.

    A score of minus infinity is never assigned.
    """
    cells = _cells(scores, np.arange(positives.height))
    return _counted(cells, cells[positives.columns, positives.entry_rows], positives)


def curves_of_entries(scores: Rows, positives: Rows, absent: float) -> Counts:
    """The same from some of the scores, codes by documents. A positive with none scores `absent`."""
    codes, labelled = scores.entry_rows, positives.entry_rows
    labels = pairs_of(positives)  # Which keeps them in the order of their codes.
    right, found = places(pack(codes, scores.columns), labels)
    cells = _cells(scores.values, codes)
    missing = np.delete(labelled, found)
    unscored = _cells(np.full(len(missing), absent, np.float32), missing)
    return _counted(np.append(cells, unscored), np.append(cells[right], unscored), positives)


def _cells(scores: NDArray[np.float32], codes: NDArray[np.integer]) -> NDArray[np.intp]:
    """A score's cell is its code's row, and in it the number of thresholds that the score reaches."""
    cells = np.clip(scores * np.float32(_STEPS) + np.float32(1 - _LOWEST), 0, len(GRID)).astype(np.intp)
    cells += codes * np.intp(len(GRID) + 1)
    return cells


def _counted(cells: NDArray[np.intp], right_cells: NDArray[np.intp], positives: Rows) -> Counts:
    def reaching(counted: NDArray[np.intp]) -> NDArray[np.int64]:
        histogram = np.bincount(counted.ravel(), minlength=positives.height * (len(GRID) + 1))
        return histogram.reshape(positives.height, -1)[:, :0:-1].cumsum(1)[:, ::-1]

    right = reaching(right_cells)
    return Counts(reaching(cells), right, np.broadcast_to(np.diff(positives.starts)[:, None], right.shape), right)


def joined(blocks: Iterable[Counts]) -> Counts:
    """The codes of all the blocks, in order."""
    return Counts(*map(np.concatenate, zip(*blocks, strict=True)))


def at(curves: Counts, step: int) -> Counts:
    """Each code's counts at GRID[step]."""
    return Counts(*(count[:, step] for count in curves))


def scored(curves: Counts) -> NDArray[np.bool_]:
    """The codes that had a positive among the documents. The others have no recall, and are left out of means."""
    return curves.known[:, 0] > 0


def best_step(f: NDArray[np.float64]) -> NDArray[np.intp]:
    """Where along the last axis F is highest. Of several such places, the middle one."""
    tied = (f == f.max(-1, keepdims=True)).cumsum(-1)
    return np.argmax(2 * tied >= tied[..., -1:], -1)
