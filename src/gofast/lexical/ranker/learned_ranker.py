"""The default ranking: a weighted sum of each candidate's signals and of its entry's traits."""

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
from gofast.lexical.ranker.priors import appeal, parents_of, traits_of
from gofast.lexical.ranker.signals import Proposer, best_in_row
from gofast.lexical.ranker.vector_space import VectorSpace
from gofast.lexical.settings import RankerSettings, Weights
from gofast.vocabulary import Vocabulary

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
MOST_STEMS = 5
DEPTH = 36  # The most similar vectors that are proposed, unless more codes are asked for.


@dataclass(frozen=True)
class Signals:
    """The ranker's candidates, by document and then by code, with all that it knows of each."""

    NAMES: ClassVar = (*signals.NAMES, "prior")  # The prior is the weighted sum of the entry's traits.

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
) -> tuple[Proposer, dict[str, NDArray[np.float32]]]:
    """All that does not depend on the weights: the source of candidates, and the entries' traits."""
    entries = Entries.of(vocabulary, settings.matching, within, cues=settings.cues)
    matcher = Matcher.of_entries(entries, settings.matching)
    space = VectorSpace.of(entries, matcher.lengths, settings.weighting)
    traits = traits_of(vocabulary, entries, matcher.lengths, space)
    factors = appeal(traits)[space.entries]
    # The matcher finds what has one stem, and a synonym with very many is seldom among the nearest.
    stems = np.diff(space.vectors.starts)
    wanted = (stems > 1) & (factors > 0) & ((stems <= MOST_STEMS) | (entries.sources[space.entries] == 0))
    indexed = np.flatnonzero(wanted).astype(np.int32)
    return Proposer(matcher, space, factors, indexed, space.index(indexed, factors), parents_of(entries)), traits


@dataclass(frozen=True)
class Weighted:
    proposer: Proposer
    priors: NDArray[np.float32]  # For each entry.
    weights: Weights

    @classmethod
    def of(cls, vocabulary: Vocabulary, settings: RankerSettings, within: Sequence[str]) -> Weighted:
        proposer, traits = prepare(vocabulary, settings, within)
        weights = settings.weights or shipped_weights(vocabulary)
        priors = np.zeros(len(proposer.matcher.lengths), np.float32)
        for name, values in traits.items():
            priors += weights.factors.get(name, 0.0) * values
        return cls(proposer, priors, weights)

    @classmethod
    def from_archive(cls, archive: Archive, matcher: Matcher, space: VectorSpace) -> Weighted:
        index = Index.from_archive(archive.section("index"))
        proposer = Proposer(
            matcher, space, archive.array("appeal"), archive.array("indexed"), index, archive.rows("parents")
        )
        return cls(proposer, archive.array("priors"), msgspec.json.decode(archive.array("weights").data, type=Weights))

    def parts(self) -> dict[str, Part]:
        return {
            "appeal": self.proposer.appeal,
            "indexed": self.proposer.indexed,
            "parents": self.proposer.parents,
            "priors": self.priors,
            "weights": msgspec.json.encode(self.weights),
            **prefixed("index", self.proposer.index.parts()),
        }

    @property
    def matcher(self) -> Matcher:
        return self.proposer.matcher

    @property
    def space(self) -> VectorSpace:
        return self.proposer.space

    def signals(self, documents: Sequence[Document], mentions: Mentions, depth: int, threads: int | None) -> Signals:
        found, weights = self.proposer.candidates(documents, mentions, depth, threads), self.weights
        priors = self.priors[found.entries]
        merits = priors.copy()
        for name, values in zip(signals.NAMES, found.values, strict=True):  # BLAS would round by batch position.
            merits += weights.factors.get(name, 0.0) * values
        odds = weights.slope * merits + weights.rivalry * best_in_row(found.rows, merits) + weights.intercept
        scores = (1 / (1 + np.exp(-np.maximum(odds, -80)))).astype(np.float32)
        return Signals(found.rows, found.columns, np.vstack([found.values, priors]), scores)

    def score(self, documents: Sequence[Document], mentions: Mentions, top: int, threads: int | None) -> Scores:
        found = self.signals(documents, mentions, max(DEPTH, 2 * top), threads)
        assigned = found.scores >= self.weights.threshold
        codes = self.matcher.codes
        return rank_by_probability(codes, len(documents), found.rows, found.columns, found.scores, assigned, top)
