"""SVMs that each see only the words chosen for their code."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gofast.product import take, transpose
from gofast.sparse import Rows
from gofast.svm.linear import LinearModels
from gofast.svm.solver import Solver, SolverSettings
from gofast.threads import thread_count

Words = NDArray[np.integer]


def solve_selected(
    X: Rows,
    positives: Rows,
    words: Sequence[Words],
    settings: SolverSettings,
    *,
    threads: int | None = None,
    advance: Callable[[int], None] | None = None,
) -> tuple[LinearModels, NDArray[np.bool_]]:
    """For each row of `positives`, tasks by documents, the model over only its `words`; and whether each converged.

    The chosen columns keep their values, so the models apply to whole rows. The default C is that of the cut rows.
    """
    by_word = transpose(X)

    def solve(task: int) -> tuple[LinearModels, bool]:
        own = positives.columns[positives.starts[task] : positives.starts[task + 1]]
        return _solve_one(transpose(take(by_word, words[task])), own, settings)

    models, converged = [], []
    with ThreadPoolExecutor(thread_count(threads)) as pool:
        for model, done in pool.map(solve, range(positives.height)):
            models.append(model)
            converged.append(done)
            if advance:
                advance(len(models))
    weights = Rows(
        np.cumsum([0, *(len(model.rows.values) for model in models)]),
        np.concatenate(
            [chosen[model.rows.columns] for chosen, model in zip(words, models, strict=True)], dtype=np.int32
        ),
        np.concatenate([model.rows.values for model in models]),
        X.width,
    )
    return LinearModels(weights, np.concatenate([model.intercepts for model in models])), np.array(converged)


def _solve_one(X: Rows, positives: NDArray[np.int32], settings: SolverSettings) -> tuple[LinearModels, bool]:
    """With few words most rows are empty, and one row that costs as much as all the empty negatives is the same."""
    norms = np.sqrt(np.bincount(X.entry_rows, X.values.astype(np.float64) ** 2, X.height))
    costs = (np.diff(X.starts) > 0).astype(np.float32)
    costs[positives] = 1
    empty = np.flatnonzero(costs == 0)
    costs[empty[:1]] = len(empty)
    kept = np.flatnonzero(costs)
    solver = Solver(X._replace(starts=np.append(X.starts[kept], X.starts[-1])), costs[kept])
    places = np.searchsorted(kept, positives).astype(np.int32)
    task = Rows(np.array([0, len(places)]), places, np.ones(len(places), np.float32), len(kept))
    solved = solver.solve(task, replace(settings, C=settings.C or float(norms.mean() or 1) ** -2), threads=1)
    return solved.models, bool(solved.converged[0])
