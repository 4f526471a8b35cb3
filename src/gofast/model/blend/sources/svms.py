"""The codes that the SVMs score highest, and their margins."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import Index, take, transpose
from gofast.core.pairs import Pairs, pack, unpack
from gofast.core.sparse import Rows
from gofast.model.blend.sources.source import Batch, Examples, Placement, Signals, Source, Subset

SVM_CANDIDATES = 40
_UNTRAINED_MARGIN = -1.1  # For a code that has no SVM: a little under what most codes give most documents.


@dataclass(frozen=True)
class Svms(Source):
    """The model itself saves these and explains them, since it also has them when there is no blend."""

    name = "svms"

    weights: Index
    intercepts: NDArray[np.float32]
    frequencies: NDArray[np.int64]  # The documents that each code's SVM had; 0 for a code that has none.

    @classmethod
    def fitter(cls, examples: Examples) -> Callable[[Subset], Source]:
        from gofast.svm.running import solve_codes

        prepared, n_svms = examples.prepared, len(examples.intercepts)

        def fit(subset: Subset) -> Source:
            if subset.fold is None or prepared.n_reserved:  # The model's own SVMs never saw the reserved documents.
                frequencies = np.pad(np.diff(prepared.positives.starts), (0, len(examples.codes) - n_svms))
                return cls(examples.weights, examples.intercepts, frequencies)
            rest = subset.chosen
            positives = transpose(take(examples.labels, rest))
            frequencies = np.diff(positives.starts)
            frequencies[n_svms:] = 0
            frequencies[frequencies < prepared.settings.min_documents] = 0
            trained = np.flatnonzero(frequencies)
            rejections = examples.rejections.of_documents(rest).of_codes(trained)
            job = prepared.settings.job(take(examples.X, rest), rejections, subset.fold)
            svms = solve_codes(job, take(positives, trained), examples.resources).models

            # Each SVM goes back to its own column. A code that lost all its documents to the fold has none.
            weights = svms.rows._replace(starts=svms.rows.starts[np.searchsorted(trained, np.arange(n_svms + 1))])
            intercepts = np.full(n_svms, -np.inf, np.float32)
            intercepts[trained] = svms.intercepts
            return cls(Index.of(weights), intercepts, frequencies)

        return fit

    def search(self, batch: Batch) -> Rows:
        return self.weights.top_k(batch.X, SVM_CANDIDATES, intercepts=self.intercepts, threads=batch.threads)

    def propose(self, found: Rows) -> Pairs:
        return pack(found.entry_rows, found.columns)

    def signals(self, batch: Batch, found: Rows, candidates: Pairs) -> Signals:
        rows, columns = unpack(candidates)
        best = Placement(self.propose(found), candidates)
        rank, margin = best.signal(_ranks(found), 2 * SVM_CANDIDATES), best.signal(found.values, _UNTRAINED_MARGIN)
        frequency = self.frequencies[columns].astype(np.float32)
        trained = frequency > 0
        others = np.flatnonzero(trained & (rank > SVM_CANDIDATES))
        margin[others] = self.weights.pairs(
            batch.X, rows[others], columns[others], intercepts=self.intercepts, threads=batch.threads
        )
        intercept = np.full(len(candidates), _UNTRAINED_MARGIN, np.float32)
        intercept[trained] = self.intercepts[columns[trained]]
        return {
            # The guess adds up what the words say, how common the code is (the intercept, from -1 to 1), and a doubt
            # of any SVM that had few documents.
            "guess": 8 * (margin - intercept) + 2 * intercept + 0.5 - 5 / np.maximum(frequency, 1),
            "margin": margin,
            "lift": np.arcsinh(10 * (margin + 1)),  # Rare codes' margins differ only just above -1.
            "evidence": np.arcsinh(10 * (margin - intercept)),
            "intercept": intercept,
            "rank": np.log(rank),
            "trained": trained,
            "frequency": np.log1p(frequency) / 2,
        }

    def document_signals(self, batch: Batch, found: Rows) -> Signals:
        """How far over -1 the ten best margins are, on average."""
        return {"leaders": np.bincount(found.entry_rows, (found.values + 1) * (_ranks(found) <= 10), found.height) / 10}


def _ranks(best: Rows) -> NDArray[np.int64]:
    return np.arange(1, len(best.columns) + 1) - best.starts[best.entry_rows]
