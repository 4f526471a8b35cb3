"""Scoring with a fitted blend."""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index, take
from gofast.core.pairs import pack, unpack
from gofast.core.scores import Scores
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical import Ranker
from gofast.model.blend.network import Network
from gofast.model.blend.signals import SVM_CANDIDATES, Lexicon, Sources
from gofast.model.reasons import listed

MOST_SIMILAR = 3
# Documents that one thread takes from start to finish. Each chunk reads the SVMs' weights anew, so large is cheaper.
_SMALLEST_CHUNK, _LARGEST_CHUNK = 64, 1024


@dataclass(frozen=True)
class Blend:
    sources: Sources
    lexicon: Lexicon
    network: Network
    wanted: NDArray[np.bool_] | None = None  # The codes that may be suggested, if not all. It changes no score.

    @classmethod
    def from_archive(
        cls, archive: Archive, index: Index, intercepts: NDArray[np.float32], frequencies: NDArray[np.int64]
    ) -> Blend:
        columns = archive.array("ranker_columns")
        return cls(
            Sources.from_archive(archive, index, intercepts, frequencies),
            Lexicon(Ranker.from_archive(archive.section("ranker")) if len(columns) else None, columns),
            Network.from_archive(archive.section("network")),
            archive.array("wanted") if "wanted" in archive else None,
        )

    def parts(self) -> dict[str, Part]:
        return {
            **self.sources.parts(),
            **prefixed("ranker", self.lexicon.ranker.parts() if self.lexicon.ranker else {}),
            "ranker_columns": self.lexicon.columns,
            **prefixed("network", self.network.parts()),
            **({} if self.wanted is None else {"wanted": self.wanted}),
        }

    def only(self, wanted: NDArray[np.bool_]) -> Blend:
        return replace(self, wanted=wanted if self.wanted is None else wanted & self.wanted)

    def score(
        self,
        documents: Sequence[Document],
        X: Rows,
        codes: Sequence[str],
        top: int,
        thresholds: NDArray[np.float32],
        threads: int | None,
    ) -> Scores:
        """Each document's best `top` codes, and every other one at or over its threshold."""
        workers = thread_count(threads)
        n_chunks = workers * math.ceil(len(documents) / (workers * _LARGEST_CHUNK))
        n_chunks = min(n_chunks, len(documents) // _SMALLEST_CHUNK)
        if n_chunks <= 1:
            return self._score(documents, X, codes, top, thresholds)

        def chunk(rows: NDArray[np.intp]) -> Scores:
            return self._score(documents[rows[0] : rows[-1] + 1], take(X, rows), codes, top, thresholds)

        with ThreadPoolExecutor(workers) as pool:
            return Scores.stack(list(pool.map(chunk, np.array_split(np.arange(len(documents)), n_chunks))))

    def _score(
        self, documents: Sequence[Document], X: Rows, codes: Sequence[str], top: int, thresholds: NDArray[np.float32]
    ) -> Scores:
        more = None
        if top > SVM_CANDIDATES or self.wanted is not None:  # The usual candidates may be too few to fill the list.
            more = self.sources.index.top_k(X, top, intercepts=self._wanted_intercepts, threads=1)
        pairs, signals = self.sources.candidates(documents, X, self.lexicon.rank(documents, 1), 1, more)
        values = self.network.probabilities(signals)
        rows, columns = unpack(pairs)
        order = np.argsort((rows << 32) - values.view(np.int32), kind="stable")  # Positive floats order as their bits.
        if self.wanted is not None:
            order = order[self.wanted[columns[order]]]
        starts = np.searchsorted(rows[order], np.arange(len(documents) + 1))
        columns, values = columns[order], values[order]
        scores = Scores(codes, starts, columns.astype(np.int32), values, values >= thresholds[columns])
        return scores.keep(scores.assigned | (scores.ranks <= top))

    def reasons(
        self, documents: Sequence[Document], X: Rows, scores: Scores, threads: int | None
    ) -> dict[str, NDArray[Any]]:
        """For each entry, the ranker's evidence and the most similar training documents that have the code."""
        found = {}
        if self.lexicon.ranker:
            own = np.full(len(scores.codes), -1)
            own[self.lexicon.columns] = np.arange(len(self.lexicon.columns))
            found = self.lexicon.ranker.evidence(documents, scores.rows, own[scores.columns], threads)
        similar = self.sources.neighbours.similar(X, pack(scores.rows, scores.columns), MOST_SIMILAR, threads)
        return found | {"similar": listed(similar)}

    @cached_property
    def _wanted_intercepts(self) -> NDArray[np.float32]:
        intercepts = self.sources.intercepts
        return intercepts if self.wanted is None else np.where(self.wanted[: len(intercepts)], intercepts, -np.inf)
