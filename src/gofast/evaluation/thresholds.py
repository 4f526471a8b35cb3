"""The search for the threshold with the best F.

A code's curve is its decisions counted at every threshold of a grid. Curves add up over folds and over codes, so a
threshold can be chosen for any group of codes. `best_cut` needs no grid, for one threshold over scores in memory.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.pairs import pack, pairs_of, places
from gofast.core.sparse import Rows
from gofast.evaluation.metrics import Counts

_STEPS, _LOWEST = 100, -200  # The paper's thresholds are hundredths.
GRID = np.arange(_LOWEST, _STEPS + 1) / _STEPS
ZERO = -_LOWEST  # Where in the grid a threshold changes nothing.
LOWEST = -0.9  # An SVM scores thousands of negatives about -1, so held-out scores are kept only from here up.
MIN_POSITIVES = 100  # A group with fewer has too rough a curve to tune on.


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


def best_cut(scores: NDArray[np.floating], right: NDArray[np.floating], n_known: float) -> tuple[float, float]:
    """The threshold with the best micro F, and that F. `right` is 1 or 0 for each score, or a probability.

    `n_known` counts all the labels, whether or not they were scored.
    """
    order = np.argsort(-scores)
    f = 2 * np.cumsum(right[order]) / (np.arange(1, len(order) + 1) + n_known)
    return float(scores[order[f.argmax()]]), float(f.max())


class Thresholds(NamedTuple):
    by_code: NDArray[np.float32]
    by_group: dict[str, float]


def choose_thresholds(
    curves: Counts, groups: Sequence[str | None], average: Literal["micro", "macro"], reach: float = np.inf
) -> Thresholds:
    """Each code's threshold and each group's, for the best F. `groups` names each code's group.

    Codes in none, and groups with too few positives, share the threshold that is best for all codes together. No
    group's is further from that than `reach`.
    """
    sizes: Counter[str | None] = Counter()
    for group, positives in zip(groups, curves.known[:, 0].tolist(), strict=True):
        sizes[group] += positives
    names = sorted(group for group, size in sizes.items() if group is not None and size >= MIN_POSITIVES)
    numbers = {name: number for number, name in enumerate(names)}
    members = np.array([numbers.get(group or "", len(names)) for group in groups])

    grid = GRID[GRID >= LOWEST]
    curves = Counts(*(count[:, -len(grid) :] for count in curves))
    if average == "macro":
        gains = curves.f1
    else:
        # Micro F is 2 right / (assigned + known), so an assignment helps if its chance of being right is over F / 2.
        best = Counts(*(count.sum(0) for count in curves)).f1.max()
        gains = curves.right - best / 2 * curves.assigned
    totals = np.zeros((len(names) + 1, len(grid)))
    np.add.at(totals, members, gains)
    totals[-1] = totals.sum(0)
    totals[:, abs(grid - grid[best_step(totals[-1])]) > reach + 1e-9] = -np.inf
    chosen = grid[best_step(totals)]
    used = np.unique(members).tolist()
    names.append("other" if names else "all")
    return Thresholds(chosen[members].astype(np.float32), {names[number]: float(chosen[number]) for number in used})
