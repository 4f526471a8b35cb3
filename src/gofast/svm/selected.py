"""SVMs that each see only the words chosen for their code."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gofast.core.index import take, transpose
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count
from gofast.features.selection import Statistic, WordRanking
from gofast.svm.linear import LinearModels
from gofast.svm.solver import Solved, Solver, SolverSettings

Words = NDArray[np.integer]


class Selection(NamedTuple):
    statistic: Statistic
    size: int  # Words for each code.


class SelectingSolver:
    """A matrix prepared for any number of calls, which choose each task's words and estimate no held-out scores."""

    def __init__(self, X: Rows, selection: Selection, n_labelled: int) -> None:
        """Words are chosen by the first `n_labelled` rows."""
        end = X.starts[n_labelled]
        labelled = Rows(X.starts[: n_labelled + 1], X.columns[:end], X.values[:end], X.width)
        self._ranking, self._by_word, self._selection = WordRanking(labelled), transpose(X), selection

    def solve(
        self, positives: Rows, settings: SolverSettings, omitted: Rows | None, advance: Callable[[int], None] | None
    ) -> Solved:
        def words(task: int) -> Words:
            return self._ranking.best(self._selection.statistic, positives.row(task)[0], self._selection.size)

        models, converged = _solve_all(self._by_word, positives, omitted, words, settings, 1, advance)
        return Solved(models, positives.keep(np.zeros(0, bool)), converged)


def solve_selected(
    X: Rows, positives: Rows, words: Sequence[Words], settings: SolverSettings, *, threads: int | None = None
) -> tuple[LinearModels, NDArray[np.bool_]]:
    """For each row of `positives`, tasks by documents, the model over only its `words`; and whether each converged.

    The chosen columns keep their values, so the models apply to whole rows. The default C is that of the cut rows.
    """
    return _solve_all(transpose(X), positives, None, words.__getitem__, settings, threads, None)


def _solve_all(
    by_word: Rows,
    positives: Rows,
    omitted: Rows | None,
    words_of: Callable[[int], Words],
    settings: SolverSettings,
    threads: int | None,
    advance: Callable[[int], None] | None,
) -> tuple[LinearModels, NDArray[np.bool_]]:
    def solve(task: int) -> tuple[Words, LinearModels, bool]:
        words = words_of(task)
        included = np.ones(by_word.width, bool)
        if omitted:
            included[omitted.row(task)[0]] = False
        model, done = _solve_one(transpose(take(by_word, words)), positives.row(task)[0], included, settings)
        return words[model.rows.columns], model, done

    solved = []
    with ThreadPoolExecutor(thread_count(threads)) as pool:
        for each in pool.map(solve, range(positives.height)):
            solved.append(each)
            if advance:
                advance(len(solved))
    columns, models, converged = zip(*solved, strict=True)
    values = (model.rows.values for model in models)
    weights = Rows.of_entries(list(zip(columns, values, strict=True)), by_word.height)
    return LinearModels(weights, np.concatenate([model.intercepts for model in models])), np.array(converged)


def _solve_one(
    X: Rows, positives: NDArray[np.int32], included: NDArray[np.bool_], settings: SolverSettings
) -> tuple[LinearModels, bool]:
    """With few words most rows are empty, and one row that costs as much as all the empty negatives is the same."""
    norms = np.sqrt(np.bincount(X.entry_rows, X.values.astype(np.float64) ** 2, X.height))
    costs = ((np.diff(X.starts) > 0) & included).astype(np.float32)
    costs[positives] = 1
    empty = np.flatnonzero((costs == 0) & included)
    costs[empty[:1]] = len(empty)
    kept = np.flatnonzero(costs + np.diff(X.starts))  # An omitted row stays if it has entries, at no cost.
    solver = Solver(X._replace(starts=np.append(X.starts[kept], X.starts[-1])), costs[kept])
    task = Rows.of_lists([np.searchsorted(kept, positives).tolist()], len(kept))
    settings = replace(settings, C=settings.C or float(norms[included].mean() or 1) ** -2)
    solved = solver.solve(task, settings, threads=1)
    return solved.models, bool(solved.converged[0])
