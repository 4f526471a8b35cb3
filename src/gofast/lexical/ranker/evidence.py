"""The evidence for a suggestion: the words that matched, and the sentence that holds them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast._core.match import sentences
from gofast._core.text import stem, tokenize
from gofast.core.document import Document
from gofast.core.index import spread
from gofast.core.pairs import pack, places
from gofast.lexical.matcher.matcher import with_titles_apart
from gofast.lexical.matcher.mentions import Mentions
from gofast.lexical.ranker.signals import mention_ranks
from gofast.lexical.ranker.vector_space import VectorSpace, products

Numbers = NDArray[np.integer]


def find_evidence(
    space: VectorSpace,
    documents: Sequence[Document],
    mentions: Mentions,
    rows: Numbers,
    columns: Numbers,
    threads: int | None,
) -> dict[str, NDArray[Any]]:
    """For each pair of a document and a code, the best mention and the sentence around it.

    A code that is not mentioned gets the sentence that is nearest to its most similar entry. Its `matched` then lists
    the words that the two share, and has no offsets.
    """
    texts = [document.text for document in documents]
    owners, openings, closings = sentences(with_titles_apart(documents)).T

    starts, ends = _best_mentions(mentions, rows, columns)
    matched = _slices(texts, rows, starts, ends)
    first, last = (np.searchsorted(pack(owners, openings), pack(rows, at), "right") - 1 for at in (starts, ends - 1))
    first[starts < 0] = last[starts < 0] = -1

    unmatched = np.flatnonzero((starts < 0) & (columns >= 0))
    if len(unmatched):
        by_document = space.vectorizer.rows(documents, threads=threads)
        choices, vectors = spread(space.first_vectors(columns.max() + 1), columns[unmatched])
        similarity = products(space.vectors, by_document, vectors, np.repeat(rows[unmatched], np.diff(choices)))
        found, best = _best_of_each(choices, similarity)
        unmatched, vectors = unmatched[found], vectors[best]

        strings = _slices(texts, owners, openings, closings)
        by_sentence = space.vectorizer.rows(strings.tolist(), threads=threads)
        choices, numbers = spread(np.searchsorted(owners, np.arange(len(documents) + 1)), rows[unmatched])
        similarity = products(space.vectors, by_sentence, np.repeat(vectors, np.diff(choices)), numbers)
        found, best = _best_of_each(choices, similarity)
        first[unmatched[found]] = last[unmatched[found]] = numbers[best]
        matched[unmatched[found]] = _shared_words(space, vectors[found], strings[numbers[best]])

    sentence_starts, sentence_ends = np.append(openings, -1)[first], np.append(closings, -1)[last]
    return {
        "matched": matched,
        "start": starts,
        "end": ends,
        "sentence": _slices(texts, rows, sentence_starts, sentence_ends),
        "sentence_start": sentence_starts,
        "sentence_end": sentence_ends,
    }


def _best_mentions(mentions: Mentions, rows: Numbers, columns: Numbers) -> tuple[Numbers, Numbers]:
    """The span of each pair's best mention, the earliest among equals, or -1."""
    pairs = pack(mentions.rows, mentions.columns)
    order = np.lexsort((pack(mention_ranks(mentions), mentions.entries), pairs))
    mentioned, where = places(pack(rows, columns), pairs[order])
    starts, ends = np.full((2, len(rows)), -1)
    starts[mentioned], ends[mentioned] = mentions.starts[order[where]], mentions.ends[order[where]]
    return starts, ends


def _best_of_each(starts: Numbers, values: NDArray[np.float32]) -> tuple[Numbers, Numbers]:
    """The groups that have a value over zero, and the place of each one's maximum. Group i begins at starts[i]."""
    groups = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    highest = np.zeros(len(starts) - 1, np.float32)
    np.maximum.at(highest, groups, values)
    places = np.flatnonzero((values == highest[groups]) & (values > 0))
    found, first = np.unique(groups[places], return_index=True)
    return found, places[first]


def _slices(texts: Sequence[str], rows: Numbers, starts: Numbers, ends: Numbers) -> NDArray[Any]:
    spans = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
    return np.array([texts[row][start:end] for row, start, end in spans], object)


def _shared_words(space: VectorSpace, vectors: Numbers, passages: NDArray[Any]) -> list[str]:
    """The words of each passage that its vector has, in the passage's order."""
    stem_of, feature_stem = cache(stem), cache(space.vectorizer.word)
    shared = []
    for vector, passage in zip(vectors.tolist(), passages, strict=True):
        features, _ = space.vectors.row(vector)
        wanted, words = set(map(feature_stem, features.tolist())), []
        for word, start, end in tokenize(passage):
            if stem_of(word) in wanted:
                wanted.remove(stem_of(word))
                words.append(passage[start:end])
                if not wanted:
                    break
        shared.append("; ".join(words))
    return shared
