"""Choosing the score at which each group of codes is assigned."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.evaluation import Counts
from gofast.svm.curves import GRID, best_step

Average = Literal["micro", "macro"]

LOWEST = -0.9  # Thousands of negatives score about -1, so held-out scores are kept only from here up.
MIN_POSITIVES = 100  # A group with fewer has too rough a curve to tune on.


class Thresholds(NamedTuple):
    by_code: NDArray[np.float32]
    by_group: dict[str, float]


def choose_thresholds(
    curves: Counts, groups: Sequence[str | None], average: Average, reach: float = np.inf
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
