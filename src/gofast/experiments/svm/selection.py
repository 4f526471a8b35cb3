"""The paper's trial of feature selection, on a sample of the codes.

Words are chosen from a fold's training rows alone. The paper does not say how many it keeps for chi-squared and Z, so
the folds choose among SIZES: once for F with no threshold, and once for F with the hierarchy's.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gofast.core.index import take, transpose
from gofast.core.sparse import Rows
from gofast.evaluation.splits import Fold
from gofast.evaluation.thresholds import ZERO, at, curves_of
from gofast.experiments.svm.splits import FoldCurves, Split, Trainer, counts_at, tune
from gofast.features.selection import STATISTICS, WordRanking, frequent_words
from gofast.svm import LinearModels, Solver

METHODS = ("none", "df", *STATISTICS)
SIZES = (10, 100, 1000)  # Table 4's note in tables.toml names them.


class Trial(NamedTuple):
    """One method on one split's test rows. A size of 0 stands for a method that has none."""

    plain_size: int
    plain_f: float
    tuned_size: int
    threshold: float
    tuned_f: float


def run_selection(X: Rows, counts: Rows, labels: Rows, split: Split, trainer: Trainer) -> dict[str, Trial]:
    """Try each method on the codes of `labels`. X holds the weights of `counts`."""
    sizes = {method: SIZES if method in STATISTICS else (0,) for method in METHODS}
    folds: dict[tuple[str, int], list[FoldCurves]] = {}
    for fold in split.folds:
        held, truth = take(X, fold.held), transpose(take(labels, fold.held))
        for key, models in _models(X, counts, labels, fold, sizes, trainer):
            scores = models.decision_function(held, trainer.threads)
            folds.setdefault(key, []).append(FoldCurves.of([curves_of(scores, truth)]))

    tuned = {key: tune(own) for key, own in folds.items()}
    plain = {key: sum(at(fold.curves, ZERO).macro()["f1"] for fold in own) for key, own in folds.items()}
    chosen = {
        method: (max(own, key=lambda size: plain[method, size]), max(own, key=lambda size: tuned[method, size].f1))
        for method, own in sizes.items()
    }

    held, truth = take(X, split.test.held), transpose(take(labels, split.test.held))
    needed = {method: sorted(set(pair)) for method, pair in chosen.items()}
    plain_f, tuned_f = {}, {}
    for key, models in _models(X, counts, labels, split.test, needed, trainer):
        scores = models.decision_function(held, trainer.threads)
        plain_f[key] = counts_at(scores, truth, 0).macro()["f1"]
        tuned_f[key] = counts_at(scores, truth, tuned[key].threshold).macro()["f1"]
    return {
        method: Trial(first, plain_f[method, first], second, tuned[method, second].threshold, tuned_f[method, second])
        for method, (first, second) in chosen.items()
    }


def _models(
    X: Rows, counts: Rows, labels: Rows, fold: Fold, sizes: Mapping[str, Sequence[int]], trainer: Trainer
) -> Iterator[tuple[tuple[str, int], LinearModels]]:
    X, counts, positives = take(X, fold.train), take(counts, fold.train), transpose(take(labels, fold.train))
    yield ("none", 0), trainer.solve(Solver(X), positives)
    yield ("df", 0), trainer.solve(Solver(X.keep(frequent_words(counts)[X.columns])), positives)
    ranking = WordRanking(counts)
    for statistic in STATISTICS:
        ranked = [
            ranking.best(statistic, positives.row(code)[0], max(sizes[statistic])) for code in range(positives.height)
        ]
        for size in sizes[statistic]:
            yield (statistic, size), trainer.solve_selected(X, positives, [words[:size] for words in ranked])
