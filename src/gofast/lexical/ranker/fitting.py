"""Fitting the default ranker's weights and threshold to labelled documents."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.logistic import logistic_regression
from gofast.lexical.ranker import signals
from gofast.lexical.ranker.learned_ranker import DEPTH, prepare
from gofast.lexical.ranker.signals import best_in_row
from gofast.lexical.settings import RankerSettings, Weights
from gofast.vocabulary import Vocabulary

Floats = NDArray[np.float64]
L2_PENALTY = 2.0  # On the factors' distance from where they start. A hundred documents outweigh it.
LEAST_SLOPE = 0.05  # A positive slope keeps the ranking.


@dataclass(frozen=True)
class Examples:
    """The candidates of some labelled documents."""

    values: Mapping[str, NDArray[np.float32]]  # By name, the signals and the entries' features.
    rows: NDArray[np.int64]
    correct: NDArray[np.bool_]
    known: NDArray[np.int64]  # How many codes each document has.

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        documents: Sequence[Document],
        settings: RankerSettings,
        within: Sequence[str] = (),
        threads: int | None = None,
    ) -> Examples:
        finder, features = prepare(vocabulary, settings, within)
        mentions, codes = finder.matcher.mentions(documents, threads), finder.matcher.codes
        found = finder.candidates(documents, mentions, DEPTH, threads)
        pairs = zip(found.rows.tolist(), found.columns.tolist(), strict=True)
        correct = np.array([codes[column] in documents[row].codes for row, column in pairs], bool)
        if not correct.any():
            raise InputError("the ranker proposes none of these documents' codes, so there is nothing to tune on")
        values = dict(zip(signals.NAMES, found.values, strict=True))
        values |= {name: feature[found.entries] for name, feature in features.items()}
        return cls(values, found.rows, correct, np.array([len(document.codes) for document in documents]))

    def table(self, names: Sequence[str]) -> Floats:
        return np.column_stack([self.values.get(name, np.zeros(len(self.rows))) for name in names]).astype(np.float64)


def fit_factors(sets: Sequence[Examples], start: Mapping[str, float], penalty: float = L2_PENALTY) -> dict[str, float]:
    """The factors, of those named in `start`, that minimise the cross-entropy between a softmax over each document's
    candidates and its codes. Every document weighs the same, as in mean average precision.
    """
    from scipy.optimize import minimize

    origin = np.array(list(start.values()), np.float64)
    tables = [examples.table(list(start)) for examples in sets]

    def loss(factors: Floats) -> tuple[float, Floats]:
        total, gradient = penalty / 2 * ((factors - origin) ** 2).sum(), penalty * (factors - origin)
        for examples, table in zip(sets, tables, strict=True):
            rows, sums = examples.rows, table @ factors
            sums -= best_in_row(rows, sums)
            logs = sums - np.log(np.bincount(rows, np.exp(sums))[rows])
            targets = examples.correct / np.maximum(examples.known[rows], 1)
            total -= targets @ logs
            gradient += (np.exp(logs) * np.bincount(rows, targets)[rows] - targets) @ table
        return total, gradient

    factors = minimize(loss, origin, jac=True, method="L-BFGS-B").x
    return dict(zip(start, factors.round(3).tolist(), strict=True))


def calibrate(sets: Sequence[Examples], factors: dict[str, float]) -> Weights:
    """Turn the weighted sums into probabilities, and take the threshold with the best micro-averaged F1."""
    from scipy.special import expit

    from gofast.evaluation.thresholds import best_cut

    sums = [examples.table(list(factors)) @ np.array(list(factors.values())) for examples in sets]
    best = [best_in_row(examples.rows, own) for examples, own in zip(sets, sums, strict=True)]
    correct = np.concatenate([examples.correct for examples in sets]).astype(np.float64)
    table = np.column_stack([np.concatenate(sums), np.concatenate(best), np.ones(len(correct))])
    line = logistic_regression(table, correct, np.ones(3))
    if line[0] < LEAST_SLOPE:  # The loss is convex, so the best slope that is allowed is then the least.
        line = np.append(LEAST_SLOPE, logistic_regression(table[:, 1:], correct, np.ones(2), LEAST_SLOPE * table[:, 0]))
    line = line.round(3)
    threshold, _ = best_cut(expit(table @ line), correct, sum(examples.known.sum() for examples in sets))
    slope, best_slope, intercept = line.tolist()
    return Weights(factors, slope, best_slope, intercept, round(threshold, 4))
