"""The words that weighed most in an SVM's score, as the document spells them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index
from gofast.core.scores import Scores
from gofast.core.sparse import Rows
from gofast.features import Vectorizer
from gofast.features.precomputed import PrecomputedFeatures

MOST_WORDS = 5
_LEAST_SHARE = 0.15  # Of what the weightiest word adds. A word that adds less explains nothing.


def weightiest_words(
    vectorizer: Vectorizer | PrecomputedFeatures, index: Index, documents: Sequence[Document], X: Rows, scores: Scores
) -> NDArray[np.object_]:
    """For each entry of the scores. A code beyond those of the index has no SVM, and so no words."""
    trained = np.flatnonzero(scores.columns < index.n_targets)
    rows = scores.rows[trained]
    added = index.weightiest(X, rows, scores.columns[trained], MOST_WORDS)
    added = added.keep(added.values >= _LEAST_SHARE * added.values[added.starts[added.entry_rows]])
    words = np.full(len(scores.columns), "", object)
    words[trained] = np.array(vectorizer.spell(documents, rows, added), object)
    return words
