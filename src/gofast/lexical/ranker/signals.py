"""The default ranker's candidates, from the matcher and the vector space, and the signals that a text gives each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index, take
from gofast.core.pairs import Pairs, pack, places, unpack
from gofast.core.sparse import Rows
from gofast.lexical.cues import AMBIGUOUS
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Flag, Mentions
from gofast.lexical.ranker.vector_space import VectorSpace, products

# Saved weights and models know the signals by these names. A mention is overruled if a better one covers its words.
NAMES = (
    "matched",  # Whether there is any mention.
    "mentions",  # log(1 + the number that are not overruled).
    "whole_phrases",  # The same, for those with no content word on either side.
    "in_title",  # Whether one that is not overruled is in the title.
    "any_in_title",  # Whether any mention is.
    "earliness",  # 1 for a mention at the very start, 0 for one at the end or for none.
    "overruled",  # Whether the best mention is overruled.
    "loose",  # Whether it lacks a word of the term, or has a content word inserted.
    "derived",  # Whether it has a verb or an adjective for a noun.
    "costly",  # Whether it has two edits or a deletion.
    "matched_words",  # log(the words of the best mention's entry).
    "child_mentions",  # The most `mentions` of any child.
    "similarity",  # Of the code's best vector, as a share of the best in the document.
    "name_similarity",  # The same for its name.
    "similar_entries",  # log(1 + how many of its vectors are among the best).
    "coverage",  # The share of its entry's squared weights that the text has.
    "covered",  # Whether the text has all its entry's words.
    "title_coverage",  # The share that the title has.
    "unmatched_title_coverage",  # The same, but 0 for a code that is mentioned.
)
_WORST_MENTION = 1 << 10  # Higher than any of `mention_ranks`.


@dataclass(frozen=True)
class Candidates:
    """Pairs of a document and a code, ordered by document and then by code."""

    rows: NDArray[np.int64]
    columns: NDArray[np.int32]
    entries: NDArray[np.int32]  # The entry of the pair's best mention, or else its most similar entry.
    values: NDArray[np.float32]  # NAMES x candidates.


@dataclass(frozen=True)
class CandidateFinder:
    matcher: Matcher
    space: VectorSpace
    boosts: NDArray[np.float32]  # A factor on each vector's similarity.
    indexed: NDArray[np.int32]  # The vectors that can be proposed by similarity.
    index: Index  # Those vectors, times their boosts.
    parents: Rows

    def candidates(
        self, documents: Sequence[Document], mentions: Mentions, depth: int, threads: int | None
    ) -> Candidates:
        """Every code that is mentioned, and those of the `depth` most similar vectors."""
        space, mentions = self.space, self._disambiguated(mentions)
        queries = space.vectorizer.rows([f"{each.title}\n{each.text}" for each in documents], threads=threads)
        best = self.index.top_k(queries, depth, threads=threads)
        # Stems have no signs, so to the vector space CD4- is as good as CD4+.
        contradicted = self.matcher.contradicted(documents, best.entry_rows, self._indexed_entries[best.columns])
        best = best.keep(~contradicted)
        best_rows, nearest = best.entry_rows, self.indexed[best.columns]

        proposed = np.concatenate([pack(mentions.rows, mentions.columns), pack(best_rows, space.columns[nearest])])
        keys, owners = np.unique(proposed, return_inverse=True)
        of_mention, of_vector = owners[: len(mentions.rows)], owners[len(mentions.rows) :]
        rows, columns = unpack(keys)
        # Each pair takes the entry with the lowest rank: mentions come first, and then vectors by their similarity.
        choices = np.full(len(keys), np.iinfo(np.int64).max)
        np.minimum.at(choices, of_mention, pack(mention_ranks(mentions), mentions.entries))
        nearer = np.arange(len(best_rows)) - best.starts[best_rows]
        np.minimum.at(choices, of_vector, pack(_WORST_MENTION + nearer, self._indexed_entries[best.columns]))
        ranks, entries = (half.astype(np.int32) for half in unpack(choices))

        values = np.zeros((len(NAMES), len(keys)), np.float32)
        signal = dict(zip(NAMES, values, strict=True))
        _describe_mentions(signal, documents, mentions, of_mention, ranks)
        matched = np.flatnonzero(signal["matched"])
        signal["matched_words"][matched] = np.log(self.matcher.lengths[entries[matched]])
        self._credit_parents(signal, keys, matched)

        vectors, similarity = space.vector_of[entries], signal["similarity"]
        own = products(space.vectors, queries, vectors[matched], rows[matched])
        similarity[matched] = own * self.boosts[vectors[matched]]
        np.maximum.at(similarity, of_vector, best.values)
        highest = np.maximum(best_in_row(rows, similarity), np.float32(1e-20))
        similarity /= highest
        signal["name_similarity"][:] = np.minimum(
            products(space.vectors, queries, self._name_vectors[columns], rows) / highest, 1
        )
        signal["similar_entries"][:] = np.log1p(np.bincount(of_vector, minlength=len(keys)), dtype=np.float32)

        titles = space.vectorizer.counts([each.title for each in documents], threads=threads)
        for name, words in (("coverage", queries), ("title_coverage", titles)):
            present = words._replace(values=np.ones_like(words.values))
            signal[name][:] = products(self._shares, present, vectors, rows)
        signal["covered"][:] = signal["coverage"] > 0.999
        signal["unmatched_title_coverage"][:] = signal["title_coverage"] * (1 - signal["matched"])
        return Candidates(rows, columns.astype(np.int32), entries, values)

    def _disambiguated(self, mentions: Mentions) -> Mentions:
        """Drop an ambiguous cue's mention of a code if the rest of the text points only to its alternatives."""
        kept = np.ones(len(mentions.rows), bool)
        for cue, columns in self._alternatives.items():
            involved = np.flatnonzero(np.isin(mentions.columns, columns))
            entries, owners = np.unique(mentions.entries[involved], return_inverse=True)
            certain = np.array([self.matcher.synonyms[entry] != cue for entry in entries.tolist()], bool)[owners]
            rows = mentions.rows[involved]
            pairs = pack(rows, mentions.columns[involved])
            kept[involved] &= np.isin(pairs, pairs[certain]) | ~np.isin(rows, rows[certain])
        return mentions if kept.all() else mentions.take(kept)

    @cached_property
    def _alternatives(self) -> dict[str, list[int]]:
        """For each ambiguous cue, the columns of the codes that it may stand for."""
        codes = self.matcher.codes
        return {cue: [column for column, code in enumerate(codes) if code in own] for cue, own in AMBIGUOUS.items()}

    def _credit_parents(self, signal: dict[str, NDArray[np.float32]], keys: Pairs, children: NDArray[np.int64]) -> None:
        rows, columns = unpack(keys[children])
        parents = take(self.parents, columns)
        links, where = places(pack(rows[parents.entry_rows], parents.columns), keys)
        np.maximum.at(signal["child_mentions"], where, signal["mentions"][children[parents.entry_rows[links]]])

    @cached_property
    def _indexed_entries(self) -> NDArray[np.int32]:
        return self.space.entries[self.indexed]

    @cached_property
    def _name_vectors(self) -> NDArray[np.int32]:
        firsts = self.space.first_vectors(len(self.matcher.codes))[:-1]
        return np.minimum(firsts, self.space.vectors.height - 1).astype(np.int32)

    @cached_property
    def _shares(self) -> Rows:
        """The vectors, with each stem's share of the squared weights as its value."""
        vectors = self.space.vectors
        rows, squares = vectors.entry_rows, vectors.values**2
        totals = np.bincount(rows, squares)
        return vectors._replace(values=(squares / np.maximum(totals[rows], 1e-20)).astype(np.float32))


def best_in_row(rows: NDArray[np.int64], values: NDArray[np.floating]) -> NDArray[np.floating]:
    """For each candidate, the highest value in its document."""
    best = np.full(rows.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, rows, values)
    return best[rows]


def mention_ranks(mentions: Mentions) -> NDArray[np.int64]:
    """Lower for a better mention. From the highest, its bits are: overruled, seven of cost, loose, derived."""
    ranks = mentions.has(Flag.OVERRULED) * 512 + mentions.costs * 4
    return ranks + mentions.has(Flag.LOOSE) * 2 + mentions.has(Flag.DERIVED)


def _describe_mentions(
    signal: dict[str, NDArray[np.float32]],
    documents: Sequence[Document],
    mentions: Mentions,
    owners: NDArray[np.intp],
    ranks: NDArray[np.int32],
) -> None:
    matched = ranks < _WORST_MENTION
    ranks = ranks * matched
    signal["matched"][:] = matched
    signal["overruled"][:] = ranks >= 512
    signal["costly"][:] = (ranks & 511) >= 8
    signal["loose"][:] = (ranks & 2) > 0
    signal["derived"][:] = ranks & 1

    standing = ~mentions.has(Flag.OVERRULED)
    alone = standing & ~mentions.has(Flag.OPEN_BEFORE | Flag.OPEN_AFTER)
    for name, chosen in (("mentions", standing), ("whole_phrases", alone)):
        signal[name][:] = np.log1p(np.bincount(owners[chosen], minlength=len(ranks)), dtype=np.float32)
    titles = np.array([len(each.title) for each in documents], np.int64)
    sizes = titles + np.array([len(each.abstract) for each in documents], np.int64)
    in_title = mentions.starts < titles[mentions.rows]
    signal["any_in_title"][owners[in_title]] = 1
    signal["in_title"][owners[in_title & standing]] = 1
    np.maximum.at(signal["earliness"], owners, (1 - mentions.starts / sizes[mentions.rows]).astype(np.float32))
