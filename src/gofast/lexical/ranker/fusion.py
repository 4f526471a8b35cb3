"""The ranker of P. Ruch, "Automatic assignment of biomedical categories: toward a generic approach", Bioinformatics
22(6), 2006. An entry t has L1 characters and L2 words, and the longest entry has m words.

    (1)  cRSV = RSV * ln(L1 * max(L2, 3) * k)   if the matcher finds t;  else RSV, its vector-space score
    (2)  fRSV = cRSV / max(m - L2, 1)           unless t is found as a whole noun phrase;  else cRSV

A code takes its best entry's score. Alone, the matcher ranks by cost and then by length.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index
from gofast.core.pairs import distinct, pack, unpack
from gofast.core.scores import Scores
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical.matcher.entries import Entries
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Mentions
from gofast.lexical.ranker.noun_phrases import noun_phrases
from gofast.lexical.ranker.vector_space import VectorSpace, products
from gofast.lexical.settings import FusionSettings
from gofast.vocabulary import Vocabulary

Scored = tuple[NDArray[np.integer], NDArray[np.int32], NDArray[np.floating]]  # Rows, columns and scores.


@dataclass(frozen=True)
class Fusion:
    settings: FusionSettings
    matcher: Matcher
    space: VectorSpace
    characters: NDArray[np.int32]  # The length of each entry, L1.
    index: Index  # The vectors, divided as in equation 2: an entry that is not matched is no noun phrase either.

    @classmethod
    def of(cls, vocabulary: Vocabulary, settings: FusionSettings, within: Sequence[str]) -> Fusion:
        entries = Entries.of(vocabulary, settings.matching, within)
        return cls.of_entries(entries, Matcher.of_entries(entries, settings.matching), settings)

    @classmethod
    def of_entries(cls, entries: Entries, matcher: Matcher, settings: FusionSettings) -> Fusion:
        space = VectorSpace.of(entries, matcher.lengths, settings.weighting)
        index = space.index(np.arange(space.vectors.height), 1 / _divisors(matcher.lengths, settings)[space.entries])
        return cls(settings, matcher, space, np.fromiter(map(len, entries.texts), np.int32), index)

    @classmethod
    def from_archive(cls, archive: Archive, matcher: Matcher, space: VectorSpace, settings: FusionSettings) -> Fusion:
        return cls(settings, matcher, space, archive.array("characters"), Index.from_archive(archive.section("index")))

    def parts(self) -> dict[str, Part]:
        return {"characters": self.characters, **prefixed("index", self.index.parts())}

    def score(self, documents: Sequence[Document], mentions: Mentions, top: int, threads: int | None) -> Scores:
        return self.scores_for_each_k(documents, mentions, top, [self.settings.k], threads)[0]

    def scores_for_each_k(
        self, documents: Sequence[Document], found: Mentions, top: int, choices: Sequence[float], threads: int | None
    ) -> list[Scores]:
        top = max(top, self.settings.assigned)
        if self.settings.modules == "matcher":
            values = self.characters[found.entries] / (self.characters.max() + 1) - found.costs
            return [self._ranked(len(documents), top, (found.rows, found.columns, values))] * len(choices)
        queries = self.space.vectorizer.rows(documents, threads=threads)
        similar = self._most_similar(queries, top, threads)
        if self.settings.modules == "space":
            return [self._ranked(len(documents), top, similar)] * len(choices)

        values = products(self.space.vectors, queries, self.space.vector_of[found.entries], found.rows)
        found, values = found.take(values > 0), values[values > 0]
        if self.settings.noun_phrases:
            divisors = _divisors(self.matcher.lengths, self.settings)[found.entries]
            values = values / np.where(_are_noun_phrases(documents, found), 1, divisors)
        sizes = self.characters[found.entries] * np.maximum(self.matcher.lengths[found.entries], 3.0)
        return [
            self._ranked(len(documents), top, similar, (found.rows, found.columns, values * np.log(sizes * k)))
            for k in choices
        ]

    def _most_similar(self, queries: Rows, top: int, threads: int | None) -> Scored:
        """Enough vectors to hold each document's best `top` codes. A match only raises a score, so none is missed."""
        depth = 4 * top
        while True:
            best = self.index.top_k(queries, depth, threads=threads)
            rows, columns = best.entry_rows, self.space.columns[best.columns]
            codes = np.bincount(unpack(distinct(pack(rows, columns)))[0], minlength=queries.height)
            if ((codes >= top) | (np.diff(best.starts) < depth)).all():
                return rows, columns, best.values
            depth *= 4

    def _ranked(self, n_documents: int, top: int, *lists: Scored) -> Scores:
        rows, columns, values = map(np.concatenate, zip(*lists, strict=True))
        scores = Scores.from_entries(
            self.matcher.codes, n_documents, rows, columns, values.astype(np.float32), np.zeros(len(rows), bool)
        ).top(top)
        scores.assigned[:] = scores.ranks <= self.settings.assigned
        return scores


def _divisors(lengths: NDArray[np.int32], settings: FusionSettings) -> NDArray[np.integer]:
    return np.maximum(lengths.max() - lengths, 1) if settings.noun_phrases else np.ones_like(lengths)


def _are_noun_phrases(documents: Sequence[Document], mentions: Mentions) -> NDArray[np.bool_]:
    """Whether each mention is a whole noun phrase. One that lacks a word of its term is not that term's phrase."""
    phrases = [noun_phrases(document.text) for document in documents]
    spans = zip(mentions.rows.tolist(), mentions.starts.tolist(), mentions.ends.tolist(), strict=True)
    return np.array([(start, end) in phrases[row] for row, start, end in spans], bool) & (mentions.costs < 2)
