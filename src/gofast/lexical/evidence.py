"""The words and the sentence that speak for a code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast._core.match import sentences
from gofast.corpus.document import Document, as_documents
from gofast.features import Vectorizer
from gofast.lexical.matcher import with_titles_apart
from gofast.lexical.mentions import Mentions
from gofast.lexical.signals import mention_ranks
from gofast.lexical.space import VectorSpace, products
from gofast.pairs import among, pack, pairs_of, places
from gofast.product import spread, take
from gofast.sparse import Rows

Numbers = NDArray[np.integer]


def find_evidence(
    space: VectorSpace,
    documents: Sequence[Document],
    mentions: Mentions,
    rows: Numbers,
    columns: Numbers,
    threads: int | None,
) -> dict[str, NDArray[Any]]:
    """For each pair, its best mention and the sentence around it. For a code that is not mentioned, the sentence
    nearest to its most similar entry, and that entry's words in it, with no offsets of their own.
    """
    texts = [document.text for document in documents]
    owners, openings, closings = sentences(with_titles_apart(documents)).T

    starts, ends = _best_mentions(mentions, rows, columns)
    matched = _slices(texts, rows, starts, ends)
    first, last = (np.searchsorted(pack(owners, openings), pack(rows, at), "right") - 1 for at in (starts, ends - 1))
    first[starts < 0] = last[starts < 0] = -1

    unmatched = np.flatnonzero((starts < 0) & (columns >= 0))
    if len(unmatched):
        strings = _slices(texts, owners, openings, closings)
        by_sentence = space.vectorizer.rows(strings.tolist(), threads=threads)
        bounds = np.searchsorted(owners, np.arange(len(documents) + 1))  # Of each document's sentences.
        by_document = by_sentence._replace(starts=by_sentence.starts[bounds])  # A word counts with its last weight.
        choices, vectors = spread(space.first_vectors(columns.max() + 1), columns[unmatched])
        similarity = products(space.vectors, by_document, vectors, np.repeat(rows[unmatched], np.diff(choices)))
        found, best = _best_of_each(choices, similarity)
        unmatched, vectors = unmatched[found], vectors[best]

        choices, numbers = spread(bounds, rows[unmatched])
        similarity = products(space.vectors, by_sentence, np.repeat(vectors, np.diff(choices)), numbers)
        found, best = _best_of_each(choices, similarity)
        unmatched, terms, chosen = unmatched[found], take(space.vectors, vectors[found]), numbers[best]
        first[unmatched] = last[unmatched] = chosen
        matched[unmatched] = _shared_words(space.vectorizer, terms, strings[chosen].tolist(), take(by_sentence, chosen))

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
    """The groups that have a value over zero, and where each has its first highest."""
    groups = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    highest = np.zeros(len(starts) - 1, np.float32)
    np.maximum.at(highest, groups, values)
    places = np.flatnonzero((values == highest[groups]) & (values > 0))
    found, first = np.unique(groups[places], return_index=True)
    return found, places[first]


def _slices(texts: Sequence[str], rows: Numbers, starts: Numbers, ends: Numbers) -> NDArray[Any]:
    spans = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
    return np.array([texts[row][start:end] for row, start, end in spans], object)


def _shared_words(vectorizer: Vectorizer, terms: Rows, passages: Sequence[str], weights: Rows) -> list[str]:
    """The words of each passage that are in the same row of `terms`, in their order. `weights` are the passages'."""
    shared = terms.keep(among(pack(terms.entry_rows, terms.columns), pairs_of(weights)))
    spelled = vectorizer.spell(list(as_documents(passages)), np.arange(len(passages)), shared)
    return ["; ".join(sorted(words.split("; "), key=text.find)) for words, text in zip(spelled, passages, strict=True)]
