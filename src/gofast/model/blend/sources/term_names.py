"""The codes that the ranker finds by their names, and how often a mention of each was right in training."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gofast import lexical
from gofast.core.document import Document, batches
from gofast.core.pairs import Pairs, among, pack, pairs_of, unpack
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical import Ranker
from gofast.model.blend.sources.source import Batch, Examples, Placement, Signals, Source, Subset

_LOWEST_SCORE = 0.01  # A code that the ranker scores lower is not proposed, unless it is mentioned.
_PRIOR_MENTIONS = 2  # A code's own mentions count as much as its hierarchy's once it has this many.
_NAMES = lexical.Signals.NAMES
_MATCHED = _NAMES.index("matched")


class Ranked(NamedTuple):
    """The ranker's candidates, as the blend's codes."""

    pairs: Pairs
    values: NDArray[np.float32]  # The ranker's signals by pairs.
    scores: NDArray[np.float32]


class MentionRates(NamedTuple):
    """What labelled documents tell of each code's mentions."""

    mentions: NDArray[np.float32]  # log(1 + the documents that mention it).
    precision: NDArray[np.float32]  # The log odds that a document that mentions it has it.
    recall: NDArray[np.float32]  # The log odds that a document that has it mentions it.

    @classmethod
    def of(cls, columns: NDArray[np.int64], right: NDArray[np.bool_], labels: Rows, groups: NDArray[np.intp]) -> Self:
        """From each mention's code, and whether it was right. A code with few mentions leans on its group."""
        mentions, confirmed, known = (
            np.bincount(counted, minlength=labels.width) for counted in (columns, columns[right], labels.columns)
        )
        # Each code weighs at most 1, so the group's rate speaks for rare codes, which are the ones that need it.
        prior = _PRIOR_MENTIONS
        successes, trials = confirmed / (mentions + prior), mentions / (mentions + prior)
        overall = (successes.sum() + 0.5) / (trials.sum() + 2)
        usual = (np.bincount(groups, successes) + prior * overall) / (np.bincount(groups, trials) + prior)
        precision = (confirmed + prior * usual[groups]) / (mentions + prior)
        found = np.log1p(mentions), _log_odds(precision), _log_odds((confirmed + 0.5) / (known + 1))
        return cls(*(values.astype(np.float32) for values in found))


@dataclass(frozen=True)
class TermNames(Source):
    name = "term names"

    ranker: Ranker | None
    columns: NDArray[np.int32]  # The blend's column for each of the ranker's codes.
    rates: MentionRates

    @classmethod
    def fitter(cls, examples: Examples) -> Callable[[Subset], Source]:
        ranker, vocabulary = examples.ranker, examples.prepared.vocabulary
        numbers = {code: number for number, code in enumerate(examples.codes)}
        columns = np.array([numbers[code] for code in (ranker.codes if ranker else ())], np.int32)
        hierarchies = [(vocabulary and vocabulary.hierarchy(code)) or "" for code in examples.codes]
        groups = np.unique(hierarchies, return_inverse=True)[1]
        with examples.resources.progress.step("Matching terms"):
            # Only the mentions are kept of each batch, since all the signals would take far more memory.
            parts = _ranked(ranker, columns, examples.documents, examples.resources.threads)
            mentioned = np.concatenate([part.pairs[part.values[_MATCHED] > 0] for part in parts])
        mentioned = mentioned[examples.rejections.are_judged(mentioned)]
        (rows, codes), right = unpack(mentioned), among(mentioned, pairs_of(examples.labels))

        def fit(subset: Subset) -> Source:
            seen = np.isin(rows, subset.chosen)
            return cls(ranker, columns, MentionRates.of(codes[seen], right[seen], subset.labels, groups))

        return fit

    def search(self, batch: Batch) -> Ranked:
        parts = _ranked(self.ranker, self.columns, batch.documents, batch.threads)
        return Ranked(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    def propose(self, found: Ranked) -> Pairs:
        return found.pairs

    def signals(self, batch: Batch, found: Ranked, candidates: Pairs) -> Signals:
        ranked, columns = Placement(found.pairs, candidates), unpack(candidates)[1]
        own = dict(zip(_NAMES, map(ranked.signal, found.values), strict=True))
        odds = _log_odds(ranked.signal(np.maximum(found.scores, _LOWEST_SCORE / 2), _LOWEST_SCORE / 2))
        return {
            "guess": odds,
            "ranker": odds,
            **own,
            "past_mentions": own["matched"] * self.rates.mentions[columns] / 2,
            "past_precision": own["matched"] * self.rates.precision[columns],
            "past_recall": self.rates.recall[columns],
        }

    def reasons(self, batch: Batch, pairs: Pairs) -> dict[str, NDArray[Any]]:
        if not self.ranker:
            return {}
        rows, columns = unpack(pairs)
        own = np.full(len(self.rates.mentions), -1)
        own[self.columns] = np.arange(len(self.columns))
        return self.ranker.evidence(batch.documents, rows, own[columns], batch.threads)

    def parts(self) -> dict[str, Part]:
        ranker = prefixed("ranker", self.ranker.parts() if self.ranker else {})
        return {**self.rates._asdict(), **ranker, "ranker_columns": self.columns}

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        columns = archive.array("ranker_columns")
        ranker = Ranker.from_archive(archive.section("ranker")) if len(columns) else None
        return cls(ranker, columns, MentionRates(*map(archive.array, MentionRates._fields)))


def _ranked(
    ranker: Ranker | None, columns: NDArray[np.int32], documents: Sequence[Document], threads: int | None
) -> Iterator[Ranked]:
    """A batch at a time, after an empty part, so that there is always something to concatenate."""
    yield Ranked(np.zeros(0, np.int64), np.zeros((len(_NAMES), 0), np.float32), np.zeros(0, np.float32))
    if ranker:
        first_row = 0
        for batch in batches(documents):
            found = ranker.signals(batch, threads)
            kept = np.flatnonzero((found.scores >= _LOWEST_SCORE) | (found.values[_MATCHED] > 0))
            pairs = pack(found.rows[kept] + first_row, columns[found.columns[kept]])
            yield Ranked(pairs, found.values[:, kept], found.scores[kept])
            first_row += len(batch)


def _log_odds(probabilities: NDArray[np.floating]) -> NDArray[np.floating]:
    kept = np.clip(probabilities, 0.001, 0.999)
    return np.log(kept / (1 - kept))
