"""Ranking each document's candidates by probability, with one sort on integer keys."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gofast.core.scores import Scores


def rank_by_probability(
    codes: Sequence[str],
    n_documents: int,
    rows: NDArray[np.int64],
    columns: NDArray[np.integer],
    probabilities: NDArray[np.float32],
    assigned: NDArray[np.bool_],
    top: int,
) -> Scores:
    """Each document's best `top` candidates and all its assigned ones. They must come by row, then by column."""
    keys = (rows << 32) - probabilities.view(np.int32)  # Positive floats are in the same order as their bits.
    # A plain sort finds the key at which each document's list ends, so only those up to it need the slower, stable one.
    sizes = np.bincount(rows)
    last_keys = np.sort(keys)[np.cumsum(sizes) - np.maximum(sizes - top, 0) - 1]
    kept = np.flatnonzero(assigned | (keys <= last_keys[rows]))
    order = kept[np.argsort(keys[kept], kind="stable")]
    starts = np.searchsorted(rows[order], np.arange(n_documents + 1))
    scores = Scores(codes, starts, columns[order].astype(np.int32), probabilities[order], assigned[order])
    return scores.keep(scores.assigned | (scores.ranks <= top))
