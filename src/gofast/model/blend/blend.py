"""Scoring with a fitted blend."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.index import Index, take
from gofast.core.pairs import Pairs, distinct, pack, pairs_of, unpack
from gofast.core.ranking import rank_by_probability
from gofast.core.scores import Scores
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count
from gofast.io.archive import Archive, Part, prefixed
from gofast.model.blend.network import Network
from gofast.model.blend.sources import SOURCES
from gofast.model.blend.sources.source import Batch, Signals, Source
from gofast.model.blend.sources.svms import SVM_CANDIDATES, Svms

_FIRST_SOURCES = ["svms", "neighbours", "term names", "journals"]  # A file that lists no sources has these.
# Documents that one thread takes from start to finish. Each chunk reads the SVMs' weights anew, so large is cheaper.
_SMALLEST_CHUNK, _LARGEST_CHUNK = 64, 1024

_Kind = TypeVar("_Kind", bound=Source)


def describe(sources: Sequence[Source], batch: Batch, choose: Callable[[Pairs], Pairs]) -> tuple[Pairs, Signals]:
    """The candidates, sorted, and all their signals. `choose` makes the candidates from what the sources propose."""
    searches = [(source, source.search(batch)) for source in sources]
    candidates = distinct(choose(np.concatenate([source.propose(found) for source, found in searches])))
    signals: Signals = {"guess": np.full(len(candidates), -np.inf, np.float32)}
    of_documents: Signals = {}
    for source, found in searches:
        own = source.signals(batch, found, candidates)
        signals |= own | {"guess": np.maximum(signals["guess"], own.get("guess", -np.inf))}
        of_documents |= source.document_signals(batch, found)
    of_documents["length"] = np.log1p(np.diff(batch.X.starts), dtype=np.float32) / 4
    of_documents["has_title"] = np.array([bool(each.title and each.abstract) for each in batch.documents], bool)
    rows = unpack(candidates)[0]
    return candidates, signals | {name: values[rows] for name, values in of_documents.items()}


@dataclass(frozen=True)
class Blend:
    sources: Sequence[Source]
    network: Network
    wanted: NDArray[np.bool_] | None = None  # The codes that may be suggested, if not all. It changes no score.

    @classmethod
    def from_archive(
        cls, archive: Archive, index: Index, intercepts: NDArray[np.float32], frequencies: NDArray[np.int64]
    ) -> Blend:
        kinds, names = {kind.name: kind for kind in SOURCES}, _FIRST_SOURCES
        if "sources" in archive:
            names = msgspec.json.decode(archive.array("sources").data, type=list[str])
        if missing := set(names).difference(kinds):
            problem = f"its blend has a source that this gofast lacks ({min(missing)}): upgrade gofast, or train again"
            raise InputError.at(archive.path, None, problem)
        svms = Svms(index, intercepts, frequencies)
        return cls(
            [svms if name == svms.name else kinds[name].from_archive(archive) for name in names],
            Network.from_archive(archive.section("network")),
            archive.array("wanted") if "wanted" in archive else None,
        )

    def parts(self) -> dict[str, Part]:
        return {
            "sources": msgspec.json.encode([source.name for source in self.sources]),
            **{name: part for source in self.sources for name, part in source.parts().items()},
            **prefixed("network", self.network.parts()),
            **({} if self.wanted is None else {"wanted": self.wanted}),
        }

    def source(self, kind: type[_Kind]) -> _Kind:
        return next(source for source in self.sources if isinstance(source, kind))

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
        def choose(proposed: Pairs) -> Pairs:
            if top <= SVM_CANDIDATES and self.wanted is None:
                return proposed
            # The usual candidates may be too few to fill the list.
            more = self.source(Svms).weights.top_k(X, top, intercepts=self._wanted_intercepts, threads=1)
            return np.append(proposed, pairs_of(more))

        pairs, signals = describe(self.sources, Batch(documents, X, 1), choose)
        values = self.network.probabilities(signals)
        rows, columns = unpack(pairs)
        if self.wanted is not None:
            kept = self.wanted[columns]
            rows, columns, values = rows[kept], columns[kept], values[kept]
        return rank_by_probability(codes, len(documents), rows, columns, values, values >= thresholds[columns], top)

    def reasons(
        self, documents: Sequence[Document], X: Rows, scores: Scores, threads: int | None
    ) -> dict[str, NDArray[Any]]:
        """The sources' evidence for each entry. The ranker's phrase is shown before the similar documents."""
        batch, pairs = Batch(documents, X, threads), pack(scores.rows, scores.columns)
        return {name: each for source in reversed(self.sources) for name, each in source.reasons(batch, pairs).items()}

    @cached_property
    def _wanted_intercepts(self) -> NDArray[np.float32]:
        intercepts = self.source(Svms).intercepts
        return intercepts if self.wanted is None else np.where(self.wanted[: len(intercepts)], intercepts, -np.inf)
