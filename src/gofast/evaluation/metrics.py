"""Measures of ranked and assigned codes against the known ones. The ranking measures are trec_eval's."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofast.core.pairs import Pairs, among, distinct, expand, pack, unpack
from gofast.core.scores import Scores
from gofast.vocabulary import Vocabulary

Floats = NDArray[np.float64]

RESAMPLES = 1000
_BLOCK = 25  # How many resamples go into one matrix product.


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """part / whole, or zero where the whole is zero."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=np.not_equal(whole, 0))


class Counts(NamedTuple):
    """Decisions counted for each code, or each document. `right` and `found` differ only under relaxed scoring."""

    assigned: NDArray[np.number]
    right: NDArray[np.number]  # How many of those assigned are known.
    known: NDArray[np.number]
    found: NDArray[np.number]  # How many of those known are assigned.

    @property
    def precision(self) -> Floats:
        return ratio(self.right, self.assigned)

    @property
    def recall(self) -> Floats:
        return ratio(self.found, self.known)

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.precision * self.recall, self.precision + self.recall)

    def select(self, items: NDArray[np.bool_ | np.integer]) -> Counts:
        return Counts(*(count[items] for count in self))

    def micro(self) -> dict[str, float]:
        """Precision, recall and F1 over all decisions."""
        return Counts(*(count.sum(keepdims=True) for count in self)).macro()

    def macro(self) -> dict[str, float]:
        """The means of precision, recall and F1 over the codes, or documents, that have a known label."""
        counted = self.select(self.known > 0)
        measures = {"precision": counted.precision, "recall": counted.recall, "f1": counted.f1}
        return {name: float(ratio(values.sum(), len(values))) for name, values in measures.items()}


@dataclass(frozen=True)
class Judged:
    """Documents' scores beside their known codes. A known code that the scorer lacks counts as missed."""

    scores: Scores
    known: Pairs  # Sorted. Their columns are those of scores.codes.

    @classmethod
    def of(cls, scores: Scores, labels: Sequence[Collection[str]]) -> Judged:
        """`labels` has each document's codes. Those that `scores` lacks become further columns."""
        if len(labels) != len(scores):
            raise ValueError(f"got labels for {len(labels):,} documents and scores for {len(scores):,}")
        flat = list(chain.from_iterable(labels))
        codes = [*scores.codes, *sorted(set(flat).difference(scores.codes))]
        column_of = {code: column for column, code in enumerate(codes)}
        rows = np.repeat(np.arange(len(labels)), [len(own) for own in labels])
        columns = np.fromiter(map(column_of.__getitem__, flat), np.int64, len(flat))
        return cls(replace(scores, codes=codes, details={}), distinct(pack(rows, columns)))

    @property
    def correct(self) -> NDArray[np.bool_]:
        """Whether each entry of the scores is a known code of its document."""
        return among(pack(self.scores.rows, self.scores.columns), self.known)

    def only(self, codes: NDArray[np.bool_]) -> Judged:
        """As if only the marked columns existed: later codes move up the rankings."""
        return Judged(self.scores.keep(codes[self.scores.columns]), self.known[codes[unpack(self.known)[1]]])

    def ranking(self, cutoffs: Iterable[int]) -> dict[str, Floats]:
        """Each document's P@k, R@k, MAP@k and nDCG@k at each cut-off k; and at the last, MRR@k and IP0@k.

        Average precision divides by all of a document's known codes. IP0 is the interpolated precision at recall 0:
        the best precision at any rank.
        """
        cutoffs, n_documents, correct = sorted(set(cutoffs)), len(self.scores), self.correct
        rows, ranks = self.scores.rows[correct], self.scores.ranks[correct]
        precisions = (np.arange(1, len(rows) + 1) - np.searchsorted(rows, rows)) / ranks
        known = np.bincount(unpack(self.known)[0], minlength=n_documents)
        ideal_gains = np.cumsum([0, *1 / np.log2(np.arange(known.max(initial=0)) + 2)])

        def total(values: Floats | float, k: int) -> Floats:
            return np.bincount(rows, values * (ranks <= k), n_documents).astype(np.float64)

        def best(values: Floats, k: int) -> Floats:
            maxima = np.zeros(n_documents)
            np.maximum.at(maxima, rows, values * (ranks <= k))
            return maxima

        measures = {}
        for k in cutoffs:
            measures[f"P@{k}"] = total(1.0, k) / k
            measures[f"R@{k}"] = ratio(total(1.0, k), known)
            measures[f"MAP@{k}"] = ratio(total(precisions, k), known)
            measures[f"nDCG@{k}"] = ratio(total(1 / np.log2(ranks + 1), k), ideal_gains[np.minimum(known, k)])
        return measures | {f"MRR@{k}": best(1 / ranks, k), f"IP0@{k}": best(precisions, k)}

    def counts(self, by: Literal["code", "document"] = "code") -> Counts:
        """Count the assigned codes that are known, exactly."""
        assigned = self._assigned
        return self._count(assigned, among(assigned, self.known), self.known, among(self.known, assigned), by)

    def relaxed(self, vocabulary: Vocabulary, levels: int, by: Literal["code", "document"] = "code") -> Counts:
        """Also accept an ancestor of a known code, up to `levels` above it, but never a descendant.

        This is Srinivasan and Qiu's relaxed scoring.
        """
        sources, accepted = expand(self.known, self._lineage(lambda code: vocabulary.ancestors(code, levels)))
        assigned = self._assigned
        found = np.bincount(sources[among(accepted, assigned)], minlength=len(self.known)) > 0
        return self._count(assigned, among(assigned, distinct(accepted)), self.known, found, by)

    def hierarchical(self, vocabulary: Vocabulary) -> Counts:
        """Counts for each document once both sets have all their ancestors, but for the roots that all codes share."""
        is_below_root = cache(lambda code: vocabulary.level(code) != 0)
        lineage = cache(self._lineage(lambda code: filter(is_below_root, vocabulary.ancestors(code))))
        assigned, known = (distinct(expand(pairs, lineage)[1]) for pairs in (self._assigned, self.known))
        return self._count(assigned, among(assigned, known), known, among(known, assigned), "document")

    @cached_property
    def _assigned(self) -> Pairs:
        return np.sort(pack(self.scores.rows, self.scores.columns)[self.scores.assigned])

    def _lineage(self, ancestors: Callable[[str], Iterable[str]]) -> Callable[[int], list[int]]:
        """Give a column, then its ancestors' columns. An ancestor that has no column gets a new number."""
        codes = self.scores.codes
        numbers = {code: column for column, code in enumerate(codes)}
        return lambda column: [column, *(numbers.setdefault(code, len(numbers)) for code in ancestors(codes[column]))]

    def _count(
        self, assigned: Pairs, right: NDArray[np.bool_], known: Pairs, found: NDArray[np.bool_], by: str
    ) -> Counts:
        side, size = (1, len(self.scores.codes)) if by == "code" else (0, len(self.scores))
        counted = assigned, assigned[right], known, known[found]
        return Counts(*(np.bincount(unpack(pairs)[side], minlength=size) for pairs in counted))


def bootstrap(means: Mapping[str, Floats], counts: Mapping[str, Counts]) -> dict[str, tuple[float, float]]:
    """95% bootstrap intervals for measures that are means over documents, and for micro averages of their counts.

    Macro averages get none: a resample lacks many of the rare codes, so it estimates another quantity.
    """
    values = np.array([*means.values(), *(count for own in counts.values() for count in own)], np.float64)
    n_documents, random = values.shape[1], np.random.default_rng(0)

    def draws() -> Floats:
        """How often each document is drawn, in each of a block of resamples."""
        drawn = random.integers(n_documents, size=(_BLOCK, n_documents))
        return np.array([np.bincount(resample, minlength=n_documents) for resample in drawn], np.float64)

    sums = iter(np.hstack([values @ draws().T for _ in range(RESAMPLES // _BLOCK)]))
    samples = {name: next(sums) / n_documents for name in means}
    for prefix in counts:
        totals = Counts(*(next(sums) for _ in Counts._fields))
        samples |= {f"{prefix}_{name}": getattr(totals, name) for name in ("precision", "recall", "f1")}
    return {name: tuple(np.quantile(sample, [0.025, 0.975]).tolist()) for name, sample in samples.items()}
