"""The blend's candidates, and what each of its sources says of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document, batches
from gofast.core.index import Index
from gofast.core.pairs import Pairs, among, distinct, pack, pairs_of, places, unpack
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical import Ranker, Signals
from gofast.model.blend.sources.journals import Journals
from gofast.model.blend.sources.neighbours import Neighbours

SVM_CANDIDATES = 40
_LEAST_VOTE = 0.08  # A code with a smaller share of the neighbours' votes is not proposed by them.
_LEAST_RANKED = 0.01  # Nor by the ranker with a lower score, unless it is mentioned.
_UNTRAINED_MARGIN = -1.1  # For a code that has no SVM: a little under what most codes give most documents.
_TRUST = 2  # A code's own record of mentions counts as much as its hierarchy's once it has this many.
_MATCHED = Signals.NAMES.index("matched")


class Candidates(NamedTuple):
    pairs: Pairs  # Sorted.
    signals: dict[str, NDArray[np.floating]]  # Each has a value for each pair, of the order of 1.


class Ranked(NamedTuple):
    """The ranker's candidates, as the blend's codes."""

    pairs: Pairs  # Sorted.
    values: NDArray[np.float32]  # Signals.NAMES x pairs.
    scores: NDArray[np.float32]

    def keep(self, chosen: NDArray[np.bool_]) -> Ranked:
        return Ranked(self.pairs[chosen], self.values[:, chosen], self.scores[chosen])


@dataclass(frozen=True)
class Lexicon:
    """The ranker, if there is a vocabulary with names, and the blend's column for each of its codes."""

    ranker: Ranker | None
    columns: NDArray[np.int32]

    def rank(self, documents: Sequence[Document], threads: int | None) -> Ranked:
        return Ranked(*(np.concatenate(each, axis=-1) for each in zip(*self._parts(documents, threads), strict=True)))

    def mentioned(self, documents: Sequence[Document], threads: int | None) -> Pairs:
        """The codes that each document mentions, sorted. These take a small part of the memory that `rank` needs."""
        return np.concatenate([part.pairs[part.values[_MATCHED] > 0] for part in self._parts(documents, threads)])

    def _parts(self, documents: Sequence[Document], threads: int | None) -> Iterator[Ranked]:
        yield Ranked(np.zeros(0, np.int64), np.zeros((len(Signals.NAMES), 0), np.float32), np.zeros(0, np.float32))
        if self.ranker:
            first = 0
            for batch in batches(documents):
                yield self._proposed(self.ranker.signals(batch, threads), first)
                first += len(batch)

    def _proposed(self, found: Signals, first_row: int) -> Ranked:
        pairs = pack(found.rows + first_row, self.columns[found.columns])
        kept = np.flatnonzero((found.scores >= _LEAST_RANKED) | (found.values[_MATCHED] > 0))
        kept = kept[np.argsort(pairs[kept])]
        return Ranked(pairs[kept], found.values[:, kept], found.scores[kept])


class Records(NamedTuple):
    """What labelled documents tell of each code's mentions."""

    mentions: NDArray[np.float32]  # log(1 + the documents that mention it).
    precision: NDArray[np.float32]  # The log odds that a document that mentions it has it.
    recall: NDArray[np.float32]  # The log odds that a document that has it mentions it.

    @classmethod
    def of(cls, mentioned: Pairs, labels: Rows, hierarchies: NDArray[np.intp]) -> Records:
        """`hierarchies` numbers each code's. A code with few mentions leans on the others in its hierarchy."""
        columns = unpack(mentioned)[1]
        right = among(mentioned, pairs_of(labels))
        mentions, confirmed, known = (
            np.bincount(counted, minlength=labels.width) for counted in (columns, columns[right], labels.columns)
        )
        # Each code has at most one vote, so the result speaks for rare codes, which are the ones that need it.
        successes, trials = confirmed / (mentions + _TRUST), mentions / (mentions + _TRUST)
        overall = (successes.sum() + 0.5) / (trials.sum() + 2)
        usual = (np.bincount(hierarchies, successes) + _TRUST * overall) / (np.bincount(hierarchies, trials) + _TRUST)
        precision = (confirmed + _TRUST * usual[hierarchies]) / (mentions + _TRUST)
        found = np.log1p(mentions), log_odds(precision), log_odds((confirmed + 0.5) / (known + 1))
        return cls(*(values.astype(np.float32) for values in found))


@dataclass(frozen=True)
class Sources:
    """All that has seen the training labels. The first columns are the codes that have an SVM."""

    index: Index
    intercepts: NDArray[np.float32]
    frequencies: NDArray[np.int64]  # The documents that each code's SVM had; 0 for a code that has none.
    neighbours: Neighbours
    journals: Journals
    records: Records

    @classmethod
    def from_archive(
        cls, archive: Archive, index: Index, intercepts: NDArray[np.float32], frequencies: NDArray[np.int64]
    ) -> Sources:
        neighbours = Neighbours.from_archive(archive.section("neighbours"))
        journals = Journals.from_archive(archive.section("journals"))
        return cls(index, intercepts, frequencies, neighbours, journals, Records(*map(archive.array, Records._fields)))

    def parts(self) -> dict[str, Part]:
        """Without the SVMs, which the model keeps."""
        return {
            **prefixed("neighbours", self.neighbours.parts()),
            **prefixed("journals", self.journals.parts()),
            **self.records._asdict(),
        }

    def candidates(
        self, documents: Sequence[Document], X: Rows, ranked: Ranked, threads: int | None, also: Rows | None = None
    ) -> Candidates:
        """Every code that a source proposes, and those in `also`, which do not change the others' signals."""
        best = self.index.top_k(X, SVM_CANDIDATES, intercepts=self.intercepts, threads=threads)
        best_rows, votes = best.entry_rows, self.neighbours.votes(X, threads)
        best_pairs, ranks = pack(best_rows, best.columns), np.arange(1, len(best_rows) + 1) - best.starts[best_rows]
        proposed = [best_pairs, votes.pairs[votes.shares >= _LEAST_VOTE], ranked.pairs]
        pairs = distinct(np.concatenate(proposed + ([] if also is None else [pairs_of(also)])))
        rows, columns = unpack(pairs)

        def placed(where: NDArray[np.intp], values: NDArray[np.number], absent: float) -> NDArray[np.float32]:
            signal = np.full(len(pairs), absent, np.float32)
            signal[where] = values
            return signal

        of_best, of_ranked = np.searchsorted(pairs, best_pairs), np.searchsorted(pairs, ranked.pairs)
        frequency = self.frequencies[columns].astype(np.float32)
        trained = frequency > 0
        rank = placed(of_best, ranks, 2 * SVM_CANDIDATES)
        margin = placed(of_best, best.values, _UNTRAINED_MARGIN)
        others = np.flatnonzero(trained & (rank > SVM_CANDIDATES))
        margin[others] = self.index.pairs(X, rows[others], columns[others], intercepts=self.intercepts, threads=threads)
        intercept = placed(np.flatnonzero(trained), self.intercepts[columns[trained]], _UNTRAINED_MARGIN)
        leaders = np.bincount(best_rows, (best.values + 1) * (ranks <= 10), X.height) / 10

        voted, ballots = places(pairs, votes.pairs)
        closest = np.zeros(X.height, np.float32)
        np.maximum.at(closest, unpack(votes.pairs)[0], votes.closest)

        lexical = {
            name: placed(of_ranked, values, 0) for name, values in zip(Signals.NAMES, ranked.values, strict=True)
        }
        ranker = log_odds(placed(of_ranked, np.maximum(ranked.scores, _LEAST_RANKED / 2), _LEAST_RANKED / 2))
        # Fixed log odds, for when there is too little to learn from: what the words add, how common the code is (the
        # intercept, from -1 to 1), and a doubt of any SVM that had few documents.
        guess = 8 * (margin - intercept) + 2 * intercept + 0.5 - 5 / np.maximum(frequency, 1)
        signals = {
            "guess": np.maximum(ranker, guess),
            "margin": margin,
            "lift": np.arcsinh(10 * (margin + 1)),  # Rare codes' margins differ only just above -1.
            "evidence": np.arcsinh(10 * (margin - intercept)),
            "intercept": intercept,
            "rank": np.log(rank),
            "trained": trained,
            "frequency": np.log1p(frequency) / 2,
            "vote": np.log(placed(voted, votes.shares[ballots], 0) + 0.005) / 2,
            "closest_voter": 4 * placed(voted, votes.closest[ballots], 0),
            "ranker": ranker,
            **lexical,
            "past_mentions": lexical["matched"] * self.records.mentions[columns] / 2,
            "past_precision": lexical["matched"] * self.records.precision[columns],
            "past_recall": self.records.recall[columns],
            **self.journals.signals(documents, pairs),
            # Of the document as a whole.
            "leaders": leaders[rows],
            "closest": closest[rows],
            "length": np.log1p(np.diff(X.starts), dtype=np.float32)[rows] / 4,
            "has_title": np.array([bool(each.title and each.abstract) for each in documents], bool)[rows],
        }
        return Candidates(pairs, signals)


def log_odds(chances: NDArray[np.floating]) -> NDArray[np.floating]:
    kept = np.clip(chances, 0.001, 0.999)
    return np.log(kept / (1 - kept))
