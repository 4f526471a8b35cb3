"""The paper's cross-validation: splits for testing, and inside each split's training part, folds for thresholds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take, transpose
from gofast.core.sparse import Rows
from gofast.evaluation import Counts
from gofast.evaluation.splits import Fold, folds_by_key, stratified_folds
from gofast.evaluation.thresholds import GRID, at, best_step, curves_of, joined, scored
from gofast.svm import LinearModels, Solver, SolverSettings
from gofast.svm.selected import solve_selected

Numbers = NDArray[np.int64]

_BLOCK_SCORES, _BLOCK_CODES = 1 << 22, 512  # The most scores and models that are held at once.


class Split(NamedTuple):
    test: Fold
    folds: Sequence[Fold]  # Of test.train.

    @classmethod
    def of(cls, test: Fold, labels: Rows, n_folds: int, random: np.random.Generator) -> "Split":
        return cls(test, folds_of(labels, test.train, n_folds, random))


def folds_of(labels: Rows, rows: Numbers, n_folds: int, random: np.random.Generator) -> list[Fold]:
    """Hold out each stratified fold of these rows in turn. No other row's labels are read."""
    folds = folds_by_key(stratified_folds(take(labels, rows), n_folds, random), n_folds)
    return [Fold(rows[train], rows[held]) for train, held in folds]


class Trainer:
    """Runs the solver with SVM Light's defaults, and counts the SVMs that it has trained."""

    settings = SolverSettings()

    def __init__(self, threads: int | None) -> None:
        self.threads = threads
        self.converged: list[bool] = []  # One for every SVM trained so far.
        self.advance: Callable[[int], None] = lambda trained: None

    def _count(self, converged: NDArray[np.bool_]) -> None:
        self.converged.extend(converged.tolist())
        self.advance(len(self.converged))

    def solve(self, solver: Solver, positives: Rows, omitted: Rows | None = None) -> LinearModels:
        solved = solver.solve(positives, self.settings, omitted=omitted, threads=self.threads)
        self._count(solved.converged)
        return solved.models

    def solve_selected(self, X: Rows, positives: Rows, words: Sequence[Numbers]) -> LinearModels:
        models, converged = solve_selected(X, positives, words, self.settings, threads=self.threads)
        self._count(converged)
        return models

    def scores(self, X: Rows, labels: Rows, fold: Fold) -> Iterator[tuple[Numbers, NDArray[np.float32], Rows]]:
        """For each block of codes: their numbers, the held rows' scores, and their positives among those rows."""
        solver, held = Solver(take(X, fold.train)), take(X, fold.held)
        positives, truth = (transpose(take(labels, rows)) for rows in fold)
        for block in blocks(labels.width, held.height):
            models = self.solve(solver, take(positives, block))
            yield block, models.decision_function(held, self.threads), take(truth, block)


def blocks(n_codes: int, n_documents: int) -> list[Numbers]:
    size = min(max(_BLOCK_SCORES // n_documents, 64), _BLOCK_CODES)
    return np.array_split(np.arange(n_codes), -(-n_codes // size))


class Tuned(NamedTuple):
    """The mean over the folds of the best threshold, and of the mean recall, precision and F that it gave there."""

    threshold: float
    recall: float
    precision: float
    f1: float


class FoldCurves(NamedTuple):
    """The counts and the F at every threshold, for the codes that have a positive in a fold."""

    codes: Numbers
    curves: Counts
    f1: NDArray[np.float64]

    @classmethod
    def of(cls, blocks: Iterable[Counts]) -> "FoldCurves":
        curves = joined(blocks)
        codes = np.flatnonzero(scored(curves))
        curves = curves.select(codes)
        return cls(codes, curves, np.divide(2 * curves.right, curves.assigned + curves.known, dtype=float))


def tune(folds: Sequence[FoldCurves], marked: NDArray[np.bool_] | None = None, otherwise: float = 0) -> Tuned:
    """Choose one threshold for all codes, or for the marked ones. It is `otherwise` if no fold has their positives."""
    found = []
    for fold in folds:
        chosen = np.ones(len(fold.codes), bool) if marked is None else marked[fold.codes]
        if chosen.any():
            step = int(best_step(fold.f1[chosen].mean(0)))
            means = at(fold.curves, step).select(chosen).macro()
            found.append((GRID[step], means["recall"], means["precision"], means["f1"]))
    return Tuned(*np.mean(found, axis=0).tolist()) if found else Tuned(otherwise, 0, 0, 0)


@dataclass(frozen=True)
class Outcome:
    """One split's results. A rule for thresholds is one of none, hierarchy, code and level."""

    tuned: Tuned  # For the hierarchy.
    code_training_f: float  # Each code's F in the folds, at its best threshold in each.
    thresholds: dict[str, NDArray[np.float64]]  # By rule, for each code.
    counts: dict[str, Counts]  # By rule, for each code, on the test rows.
    curves: Counts  # On the test rows.
    assigned: tuple[Numbers, Numbers]  # Places among the test rows, and their codes, by the hierarchy's threshold.


def run_split(X: Rows, labels: Rows, split: Split, levels: Numbers, trainer: Trainer) -> Outcome:
    """Choose thresholds in the folds, then train on all the training rows and apply them to the test rows."""
    folds = [
        FoldCurves.of(curves_of(scores, truth) for _, scores, truth in trainer.scores(X, labels, fold))
        for fold in split.folds
    ]
    tuned = tune(folds)
    thresholds = {"none": np.zeros(labels.width)}
    thresholds |= {rule: np.full(labels.width, tuned.threshold) for rule in ("hierarchy", "level", "code")}
    for level in np.unique(levels):
        thresholds["level"][levels == level] = tune(folds, levels == level, tuned.threshold).threshold
    met = np.concatenate([fold.codes for fold in folds])
    best = np.concatenate([GRID[best_step(fold.f1)] for fold in folds])
    times = np.bincount(met, minlength=labels.width)
    np.divide(np.bincount(met, best, labels.width), times, out=thresholds["code"], where=times > 0)
    code_training_f = float(np.mean([fold.f1.max(1).mean() for fold in folds]))

    counts: dict[str, list[Counts]] = {rule: [] for rule in thresholds}
    curves, assigned = [], []
    for block, scores, truth in trainer.scores(X, labels, split.test):
        curves.append(curves_of(scores, truth))
        for rule, parts in counts.items():
            parts.append(counts_at(scores, truth, thresholds[rule][block]))
        rows, columns = np.nonzero(scores >= thresholds["hierarchy"][block])
        assigned.append((rows, block[columns]))
    rows, columns = map(np.concatenate, zip(*assigned, strict=True))
    whole = {rule: joined(parts) for rule, parts in counts.items()}
    return Outcome(tuned, code_training_f, thresholds, whole, joined(curves), (rows, columns))


def counts_at(scores: NDArray[np.float32], truth: Rows, thresholds: NDArray[np.float64] | float) -> Counts:
    """Each code's counts when scores at or over its threshold are assigned."""
    assigned, codes = scores >= np.asarray(thresholds), truth.entry_rows
    right = np.bincount(codes[assigned[truth.columns, codes]], minlength=truth.height)
    return Counts(np.count_nonzero(assigned, axis=0), right, np.diff(truth.starts), right)
