"""The default ranking: a linear model over each candidate's signals from the text and its entry's features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index
from gofast.core.ranking import rank_by_probability
from gofast.core.scores import Scores
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical.matcher.entries import Entries
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Mentions
from gofast.lexical.ranker import signals
from gofast.lexical.ranker.priors import entry_features, parents_of, similarity_boosts
from gofast.lexical.ranker.signals import CandidateFinder, best_in_row
from gofast.lexical.ranker.vector_space import VectorSpace
from gofast.lexical.settings import RankerSettings, Weights
from gofast.vocabulary import Vocabulary

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
MOST_STEMS = 5
DEPTH = 36  # How many of the most similar vectors become candidates, unless more codes are asked for.


@dataclass(frozen=True)
class Signals:
    """The ranker's candidates, by document and then by code, with each one's signals and probability."""

    NAMES: ClassVar = (*signals.NAMES, "prior")  # The prior is the weighted sum of the entry's features.

    rows: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]  # NAMES x candidates.
    scores: NDArray[np.float32]


def shipped_weights(vocabulary: Vocabulary) -> Weights:
    profiles = msgspec.json.decode(SHIPPED_WEIGHTS.read_bytes(), type=dict[str, Weights])
    if vocabulary.check_tags:
        return profiles["mesh"]
    return profiles["go" if sum(code.startswith("GO:") for code in vocabulary) > len(vocabulary) / 2 else "general"]


def prepare(
    vocabulary: Vocabulary, settings: RankerSettings, within: Sequence[str]
) -> tuple[CandidateFinder, dict[str, NDArray[np.float32]]]:
    """Build the parts that do not depend on the weights: the finder of candidates, and the entries' features."""
    entries = Entries.of(vocabulary, settings.matching, within, cues=settings.cues)
    matcher = Matcher.of_entries(entries, settings.matching)
    space = VectorSpace.of(entries, matcher.lengths, settings.weighting)
    features = entry_features(vocabulary, entries, matcher.lengths, space)
    boosts = similarity_boosts(features)[space.entries]
    # The index leaves out entries of one stem, which the matcher finds, and long synonyms, which are seldom nearest.
    stems = np.diff(space.vectors.starts)
    wanted = (stems > 1) & (boosts > 0) & ((stems <= MOST_STEMS) | (entries.sources[space.entries] == 0))
    indexed = np.flatnonzero(wanted).astype(np.int32)
    return CandidateFinder(matcher, space, boosts, indexed, space.index(indexed, boosts), parents_of(entries)), features


@dataclass(frozen=True)
class LearnedRanker:
    finder: CandidateFinder
    priors: NDArray[np.float32]  # For each entry.
    weights: Weights

    @classmethod
    def of(cls, vocabulary: Vocabulary, settings: RankerSettings, within: Sequence[str]) -> LearnedRanker:
        finder, features = prepare(vocabulary, settings, within)
        weights = settings.weights or shipped_weights(vocabulary)
        priors = np.zeros(len(finder.matcher.lengths), np.float32)
        for name, values in features.items():
            priors += weights.factors.get(name, 0.0) * values
        return cls(finder, priors, weights)

    @classmethod
    def from_archive(cls, archive: Archive, matcher: Matcher, space: VectorSpace) -> LearnedRanker:
        index = Index.from_archive(archive.section("index"))
        finder = CandidateFinder(
            matcher, space, archive.array("appeal"), archive.array("indexed"), index, archive.rows("parents")
        )
        return cls(finder, archive.array("priors"), msgspec.json.decode(archive.array("weights").data, type=Weights))

    def parts(self) -> dict[str, Part]:
        return {
            "appeal": self.finder.boosts,  # Stored models hold the boosts under this name.
            "indexed": self.finder.indexed,
            "parents": self.finder.parents,
            "priors": self.priors,
            "weights": msgspec.json.encode(self.weights),
            **prefixed("index", self.finder.index.parts()),
        }

    @property
    def matcher(self) -> Matcher:
        return self.finder.matcher

    @property
    def space(self) -> VectorSpace:
        return self.finder.space

    def signals(self, documents: Sequence[Document], mentions: Mentions, depth: int, threads: int | None) -> Signals:
        found, weights = self.finder.candidates(documents, mentions, depth, threads), self.weights
        priors = self.priors[found.entries]
        sums = priors.copy()
        # A matrix product would round differently at different places in a batch.
        for name, values in zip(signals.NAMES, found.values, strict=True):
            sums += weights.factors.get(name, 0.0) * values
        log_odds = weights.slope * sums + weights.best_slope * best_in_row(found.rows, sums) + weights.intercept
        scores = (1 / (1 + np.exp(-np.maximum(log_odds, -80)))).astype(np.float32)
        return Signals(found.rows, found.columns, np.vstack([found.values, priors]), scores)

    def score(self, documents: Sequence[Document], mentions: Mentions, top: int, threads: int | None) -> Scores:
        found = self.signals(documents, mentions, max(DEPTH, 2 * top), threads)
        assigned = found.scores >= self.weights.threshold
        codes = self.matcher.codes
        return rank_by_probability(codes, len(documents), found.rows, found.columns, found.scores, assigned, top)
