"""The words that weighed most in an SVM's score, as the document spells them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gofast._core.text import tokenize
from gofast.corpus.document import Document
from gofast.features import Vectorizer
from gofast.features.given import GivenFeatures
from gofast.product import Index
from gofast.scores import Scores
from gofast.sparse import Rows

MOST_WORDS = 5
_LEAST_SHARE = 0.15  # Of what the weightiest word adds. A word that adds less explains nothing.


def listed(lists: Iterable[Iterable[str]]) -> NDArray[np.object_]:
    """A detail of Scores that has a few words or ids for each entry."""
    return np.array(["; ".join(items) for items in lists], object)


def weightiest_words(
    vectorizer: Vectorizer | GivenFeatures, index: Index, documents: Sequence[Document], X: Rows, scores: Scores
) -> NDArray[np.object_]:
    """For each entry of the scores. A code beyond those of the index has no SVM, and so no words."""
    trained = np.flatnonzero(scores.columns < index.n_targets)
    rows = scores.rows[trained]
    added = index.contributions(X, rows, scores.columns[trained])
    added = added.keep(added.values > 0)
    owners = added.entry_rows
    order = np.lexsort((-added.values, owners))
    added = added._replace(columns=added.columns[order], values=added.values[order])
    firsts = added.starts[owners]
    added = added.keep(
        (np.arange(len(owners)) - firsts < MOST_WORDS) & (added.values >= _LEAST_SHARE * added.values[firsts])
    )

    spellings, features = list(_spellings(vectorizer, documents, X)), added.columns.tolist()
    words = np.full(len(scores.columns), "", object)
    words[trained] = listed(
        map(spellings[row].__getitem__, features[start:end])
        for row, (start, end) in zip(rows.tolist(), pairwise(added.starts.tolist()), strict=True)
    )
    return words


def _spellings(
    vectorizer: Vectorizer | GivenFeatures, documents: Sequence[Document], X: Rows
) -> Iterator[dict[int, str]]:
    """For each document, the first word that it has for each of its features."""
    if isinstance(vectorizer, GivenFeatures):
        for start, end in pairwise(X.starts):
            yield {feature: vectorizer.word(feature) for feature in X.columns[start:end].tolist()}
        return
    features: dict[str, int | None] = {}
    for document in documents:
        text = document.text
        written = [text[start:end] for _, start, end in reversed(tokenize(text))]
        new = list(set(written).difference(features))
        counts = vectorizer.counts(new, threads=1)
        features.update(dict.fromkeys(new))
        features.update(zip(map(new.__getitem__, counts.entry_rows.tolist()), counts.columns.tolist(), strict=True))
        yield {feature: word for word in written if (feature := features[word]) is not None}
