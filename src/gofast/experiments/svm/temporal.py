"""The paper's study of codes with one to four documents, simulated on codes that have ten.

In order of time, a code trains on the documents up to its fifth positive, of whose five positives it keeps one to
four, in five ways. It is tested on the documents up to its tenth positive (FirstFiveTest), and on all the later ones
(FullTest). Thresholds come from a sample of the codes, which are then left out of the scores.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take, transpose
from gofast.core.sparse import Rows
from gofast.evaluation import Counts
from gofast.evaluation.thresholds import curves_of
from gofast.experiments.svm.data import Dataset, sample_of_codes
from gofast.experiments.svm.splits import FoldCurves, Numbers, Trainer, counts_at, tune
from gofast.svm import Solver

EARLY = 5  # A code's training ends at this positive.
KEPT = (1, 2, 3, 4)  # How many of those it keeps.
TESTS = ("full", "first_five")
_CODES_A_CALL = 32


class Stream(NamedTuple):
    """The documents in order of time, and the codes that have enough of them."""

    order: Numbers  # The rows that have a date, in order of time.
    positives: Rows  # For each code, its places in that order.
    tuning: Numbers  # The codes that choose the thresholds.
    testing: Numbers  # The codes that are scored.

    @classmethod
    def of(cls, data: Dataset, random: np.random.Generator) -> "Stream":
        dated = random.permutation(np.flatnonzero(data.dates != ""))
        order = dated[np.argsort(data.dates[dated], kind="stable")]
        positives = transpose(take(data.labels, order))
        codes = np.flatnonzero(np.diff(positives.starts) >= 2 * EARLY)
        codes = codes[positives.columns[positives.starts[codes] + EARLY - 1] >= EARLY]  # There must be a negative.
        tuning = codes[sample_of_codes(len(codes), random)]
        return cls(order, positives, tuning, np.setdiff1d(codes, tuning))

    def places(self, codes: Numbers, rank: int) -> Numbers:
        """Where in the stream each code has its positive of this rank, from 0."""
        return self.positives.columns[self.positives.starts[codes] + rank].astype(np.int64)


class Result(NamedTuple):
    threshold: float
    f1: float


def run_temporal(X: Rows, stream: Stream, trainer: Trainer) -> dict[tuple[int, str], Result]:
    """By number of positives and test: the tuning codes' threshold, and the other codes' mean F at it."""
    X = take(X, stream.order)
    curves: dict[tuple[int, str, int], list[Counts]] = {}
    for key, scores, truth in _scores(X, stream, stream.tuning, trainer):
        curves.setdefault(key, []).append(curves_of(scores, truth))
    thresholds = {
        (kept, test): tune([FoldCurves.of(curves[kept, test, way]) for way in range(EARLY)]).threshold
        for kept, test in product(KEPT, TESTS)
    }

    f: dict[tuple[int, str], list[float]] = {key: [] for key in thresholds}
    for (kept, test, _), scores, truth in _scores(X, stream, stream.testing, trainer):
        f[kept, test].extend(counts_at(scores, truth, thresholds[kept, test]).f1)
    return {key: Result(thresholds[key], float(np.mean(f[key]))) for key in thresholds}


def tasks(stream: Stream, codes: Numbers, kept: int, way: int, height: int) -> tuple[Rows, Rows]:
    """Each code's positives, and the rows that it must not see, among the first `height` of the stream."""
    early = np.stack([stream.places(codes, (way + rank) % EARLY) for rank in range(EARLY)], axis=1)
    later = [range(last + 1, height) for last in stream.places(codes, EARLY - 1).tolist()]
    omitted = [[*sorted(unused), *rest] for unused, rest in zip(early[:, kept:].tolist(), later, strict=True)]
    return Rows.of_lists(np.sort(early[:, :kept]).tolist(), height), Rows.of_lists(omitted, height)


def _scores(
    X: Rows, stream: Stream, codes: Numbers, trainer: Trainer
) -> Iterator[tuple[tuple[int, str, int], NDArray[np.float32], Rows]]:
    """By positives kept, test and way, for a block of codes at a time: scores, and the positives of that test."""
    # Codes whose training ends at about the same time share a matrix, and leave little of it out.
    codes = codes[np.argsort(stream.places(codes, EARLY - 1), kind="stable")]
    places = np.arange(X.height)[:, None]
    for block in np.array_split(codes, -(-len(codes) // _CODES_A_CALL)):
        last_trained, tenth = stream.places(block, EARLY - 1), stream.places(block, 2 * EARLY - 1)
        height = int(last_trained.max()) + 1
        solver, positives = Solver(take(X, np.arange(height))), take(stream.positives, block)
        later = places > last_trained
        masks = {"full": later, "first_five": later & (places <= tenth)}
        truths = {test: positives.keep(mask[positives.columns, positives.entry_rows]) for test, mask in masks.items()}
        for kept, way in product(KEPT, range(EARLY)):
            models = trainer.solve(solver, *tasks(stream, block, kept, way, height))
            scores = models.decision_function(X, trainer.threads)
            for test in TESTS:
                yield (kept, test, way), np.where(masks[test], scores, np.float32(-np.inf)), truths[test]
