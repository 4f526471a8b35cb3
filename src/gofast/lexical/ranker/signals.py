"""What a text says for each code that the matcher or the vector space proposes."""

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
from gofast.lexical.cues import EITHER_SEX, SEXES
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Mentions, Trait
from gofast.lexical.ranker.vector_space import VectorSpace, products

NAMES = (
    "matched",  # Whether there is any mention.
    "mentions",  # log(1 + the number that are not overruled).
    "whole_phrases",  # The same, for those with no content word on either side.
    "in_title",  # Whether one that is not overruled is in the title.
    "any_in_title",
    "earliness",  # 1 for a mention at the very start, 0 for one at the end or for none.
    "overruled",  # Whether the best mention is so. Likewise the next three.
    "loose",
    "derived",
    "costly",  # Two edits or a deletion.
    "matched_words",  # log(the words of the best mention's entry).
    "child_mentions",  # The most `mentions` of any child.
    "similarity",  # Of the code's best vector, as a share of the best in the document.
    "name_similarity",  # The same for its name.
    "similar_entries",  # log(1 + how many of its vectors are among the best).
    "coverage",  # The share of its entry's squared weights that the text has.
    "covered",  # Whether the text has all its entry's words.
    "title_coverage",
    "unmatched_title_coverage",
)
_WORST_MENTION = 1 << 10


@dataclass(frozen=True)
class Candidates:
    """By document, then by code."""

    rows: NDArray[np.int64]
    columns: NDArray[np.int32]
    entries: NDArray[np.int32]  # That of the best mention, or else the most similar.
    values: NDArray[np.float32]  # NAMES x candidates.


@dataclass(frozen=True)
class Proposer:
    matcher: Matcher
    space: VectorSpace
    appeal: NDArray[np.float32]  # A factor on each vector's similarity.
    indexed: NDArray[np.int32]  # The vectors that can be proposed by similarity.
    index: Index  # Those, times their appeal.
    parents: Rows

    def candidates(
        self, documents: Sequence[Document], mentions: Mentions, depth: int, threads: int | None
    ) -> Candidates:
        """Every code that is mentioned, and those of the `depth` most similar vectors."""
        space, mentions = self.space, self._without_unnamed_sex(mentions)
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
        similarity[matched] = own * self.appeal[vectors[matched]]
        np.maximum.at(similarity, of_vector, best.values)
        highest = np.maximum(best_in_row(rows, similarity), np.float32(1e-20))
        similarity /= highest
        signal["name_similarity"][:] = np.minimum(
            products(space.vectors, queries, self._names[columns], rows) / highest, 1
        )
        signal["similar_entries"][:] = np.log1p(np.bincount(of_vector, minlength=len(keys)), dtype=np.float32)

        titles = space.vectorizer.counts([each.title for each in documents], threads=threads)
        for name, words in (("coverage", queries), ("title_coverage", titles)):
            present = words._replace(values=np.ones_like(words.values))
            signal[name][:] = products(self._shares, present, vectors, rows)
        signal["covered"][:] = signal["coverage"] > 0.999
        signal["unmatched_title_coverage"][:] = signal["title_coverage"] * (1 - signal["matched"])
        return Candidates(rows, columns.astype(np.int32), entries, values)

    def _without_unnamed_sex(self, mentions: Mentions) -> Mentions:
        """A cue for either sex does not count for one of them in a text that points only to the other."""
        if len(self._sexes) < len(SEXES):
            return mentions
        sexed = np.flatnonzero(np.isin(mentions.columns, self._sexes))
        entries, owners = np.unique(mentions.entries[sexed], return_inverse=True)
        weak = np.array([self.matcher.synonyms[entry] == EITHER_SEX for entry in entries.tolist()], bool)[owners]
        keys = mentions.rows[sexed] * 2 + (mentions.columns[sexed] == self._sexes[1])
        named = keys[~weak]
        kept = np.ones(len(mentions.rows), bool)
        kept[sexed] = np.isin(keys, named) | ~np.isin(keys ^ 1, named)
        return mentions.take(kept)

    @cached_property
    def _sexes(self) -> list[int]:
        return [column for column, code in enumerate(self.matcher.codes) if code in SEXES]

    def _credit_parents(self, signal: dict[str, NDArray[np.float32]], keys: Pairs, children: NDArray[np.int64]) -> None:
        rows, columns = unpack(keys[children])
        parents = take(self.parents, columns)
        links, where = places(pack(rows[parents.entry_rows], parents.columns), keys)
        np.maximum.at(signal["child_mentions"], where, signal["mentions"][children[parents.entry_rows[links]]])

    @cached_property
    def _indexed_entries(self) -> NDArray[np.int32]:
        return self.space.entries[self.indexed]

    @cached_property
    def _names(self) -> NDArray[np.int32]:
        firsts = self.space.first_vectors(len(self.matcher.codes))[:-1]
        return np.minimum(firsts, self.space.vectors.height - 1).astype(np.int32)

    @cached_property
    def _shares(self) -> Rows:
        """Each stem's share of its vector."""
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
    """Lower for a better mention. From the highest bit: overruled, the cost in seven bits, loose, derived."""
    ranks = mentions.has(Trait.OVERRULED) * 512 + mentions.costs * 4
    return ranks + mentions.has(Trait.LOOSE) * 2 + mentions.has(Trait.DERIVED)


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

    standing = ~mentions.has(Trait.OVERRULED)
    alone = standing & ~mentions.has(Trait.OPEN_BEFORE | Trait.OPEN_AFTER)
    for name, chosen in (("mentions", standing), ("whole_phrases", alone)):
        signal[name][:] = np.log1p(np.bincount(owners[chosen], minlength=len(ranks)), dtype=np.float32)
    titles = np.array([len(each.title) for each in documents], np.int64)
    sizes = titles + np.array([len(each.abstract) for each in documents], np.int64)
    in_title = mentions.starts < titles[mentions.rows]
    signal["any_in_title"][owners[in_title]] = 1
    signal["in_title"][owners[in_title & standing]] = 1
    np.maximum.at(signal["earliness"], owners, (1 - mentions.starts / sizes[mentions.rows]).astype(np.float32))
