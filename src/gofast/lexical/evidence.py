"""The words and the sentence that speak for a code."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast._core.text import stem, tokenize
from gofast.corpus.document import Document
from gofast.lexical.matcher import Matcher
from gofast.lexical.sentences import sentences
from gofast.lexical.signals import mention_ranks
from gofast.lexical.space import VectorSpace, products
from gofast.product import spread

Numbers = NDArray[np.int64]
_ROW = 1 << 32  # Times a row, plus an offset: a place in a batch.


def find_evidence(
    matcher: Matcher,
    space: VectorSpace,
    documents: Sequence[Document],
    rows: Numbers,
    columns: Numbers,
    threads: int | None,
) -> dict[str, NDArray[Any]]:
    """For each pair, its best mention and the sentence around it. For a code that is not mentioned, the sentence
    nearest to its most similar entry, and that entry's words in it, with no offsets of their own.
    """
    texts = [document.text for document in documents]
    spans = [(row, *span) for row, document in enumerate(documents) for span in sentences(document)]
    passages = np.array(spans, np.int64).reshape(-1, 3)
    places = passages[:, 0] * _ROW + passages[:, 1]
    starts, ends = _best_mentions(matcher, documents, rows, columns, threads)
    first, last = (np.searchsorted(places, rows * _ROW + offsets, "right") - 1 for offsets in (starts, ends - 1))
    matched = _slices(texts, rows, starts, ends)

    unmatched = np.flatnonzero((starts < 0) & (columns >= 0))
    first[starts < 0] = last[starts < 0] = -1
    if len(unmatched):
        strings = _slices(texts, *passages.T)
        bounds = np.searchsorted(passages[:, 0], np.arange(len(documents) + 1))
        by_document = space.vectorizer.rows(documents, threads=threads)
        choices, vectors = spread(space.first_vectors(len(matcher.codes)), columns[unmatched])
        similarity = products(space.vectors, by_document, vectors, np.repeat(rows[unmatched], np.diff(choices)))
        found, best = _best_of_each(choices, similarity)
        unmatched, vectors = unmatched[found], vectors[best]

        by_sentence = space.vectorizer.rows(strings.tolist(), threads=threads)
        choices, numbers = spread(bounds, rows[unmatched])
        similarity = products(space.vectors, by_sentence, np.repeat(vectors, np.diff(choices)), numbers)
        found, best = _best_of_each(choices, similarity)
        first[unmatched[found]] = last[unmatched[found]] = numbers[best]
        matched[unmatched[found]] = _shared_words(space, vectors[found], strings[numbers[best]])

    sentence_starts, sentence_ends = np.append(passages[:, 1], -1)[first], np.append(passages[:, 2], -1)[last]
    return {
        "matched": matched,
        "start": starts,
        "end": ends,
        "sentence": _slices(texts, rows, sentence_starts, sentence_ends),
        "sentence_start": sentence_starts,
        "sentence_end": sentence_ends,
    }


def _best_mentions(
    matcher: Matcher, documents: Sequence[Document], rows: Numbers, columns: Numbers, threads: int | None
) -> tuple[Numbers, Numbers]:
    """The span of each pair's best mention, the earliest among equals, or -1."""
    width = len(matcher.codes)
    mentions = matcher.mentions(documents, threads)
    keys = mentions.rows * width + mentions.columns
    order = np.lexsort((mentions.entries, mention_ranks(mentions), keys))
    wanted = np.where(columns >= 0, rows * width + columns, -1)
    chosen = np.append(order, -1)[np.searchsorted(keys[order], wanted)]
    chosen[np.append(keys, -1)[chosen] != wanted] = -1
    return np.append(mentions.starts, -1)[chosen], np.append(mentions.ends, -1)[chosen]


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


def _shared_words(space: VectorSpace, vectors: Numbers, passages: NDArray[Any]) -> list[str]:
    stem_of = cache(stem)
    shared = []
    for vector, passage in zip(vectors.tolist(), passages, strict=True):
        features = space.vectors.columns[space.vectors.starts[vector] : space.vectors.starts[vector + 1]]
        wanted, words = set(map(space.vectorizer.word, features.tolist())), []
        for word, start, end in tokenize(passage):
            if stem_of(word) in wanted:
                wanted.remove(stem_of(word))
                words.append(passage[start:end])
        shared.append("; ".join(words))
    return shared
