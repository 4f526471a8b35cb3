"""The vector-space ranker: the vocabulary's entries are the collection, and a document is the query."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofast._core import match as native
from gofast._core.text import tokenize
from gofast.core.index import Index, take
from gofast.core.sparse import Rows
from gofast.features import STOP_WORDS, Vectorizer, weight
from gofast.features.weighting import document_frequency, inverse_document_frequency
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical.matcher.entries import Entries

_ARRAYS = ("columns", "entries", "vector_of")


@dataclass(frozen=True)
class VectorSpace:
    """Entries of one code that have the same stems and length, such as a name and its plural, share one vector."""

    vectorizer: Vectorizer  # Makes the queries.
    vectors: Rows
    columns: NDArray[np.int32]  # Each vector's code, in ascending order.
    entries: NDArray[np.int32]  # Each vector's first entry.
    vector_of: NDArray[np.int32]  # Each entry's vector.

    @classmethod
    def of(cls, entries: Entries, lengths: NDArray[np.int32], weighting: str) -> VectorSpace:
        """`weighting` is two SMART triplets, for the terms and for the documents, such as "ltc.atn"."""
        for_terms, for_documents = weighting.split(".")
        texts = list(entries.texts)
        only_stop_words = all(word in STOP_WORDS for text in texts for word, _, _ in tokenize(text))
        vectorizer = Vectorizer(for_documents, stop_words=None if only_stop_words else "english")
        counts = vectorizer.fit_counts(texts)
        if document_frequency(counts).max() == len(texts):  # A word in every entry would weigh nothing.
            texts.append("")
            counts = vectorizer.fit_counts(texts)
        sizes = np.fromiter(map(len, texts), np.float64)
        weights = weight(counts, for_terms, inverse_document_frequency(counts, for_terms), sizes=sizes)

        # Entries get the same number if their code, length, stems and weights are the same.
        stems, values = weights.columns.tobytes(), weights.values.tobytes()
        bounds = (weights.starts * 4).tolist()
        numbers: dict[object, int] = {}
        vector_of = np.array(
            [
                numbers.setdefault((column, length, stems[start:end], values[start:end]), len(numbers))
                for column, length, start, end in zip(
                    entries.columns.tolist(), lengths.tolist(), bounds, bounds[1:], strict=False
                )
            ],
            np.int32,
        )
        firsts = np.unique(vector_of, return_index=True)[1].astype(np.int32)
        return cls(vectorizer, take(weights, firsts), entries.columns[firsts], firsts, vector_of)

    @classmethod
    def from_archive(cls, archive: Archive) -> VectorSpace:
        vectorizer = Vectorizer.from_archive(archive.section("vectorizer"))
        return cls(vectorizer, archive.rows("vectors"), *map(archive.array, _ARRAYS))

    def parts(self) -> dict[str, Part]:
        own: dict[str, Part] = {name: getattr(self, name) for name in ("vectors", *_ARRAYS)}
        return own | prefixed("vectorizer", self.vectorizer.parts())

    def index(self, chosen: NDArray[np.integer], factors: NDArray[np.floating]) -> Index:
        """An index of the chosen vectors, each multiplied by its factor."""
        vectors = take(self.vectors, chosen)
        scaled = vectors.values * factors[chosen].astype(np.float32)[vectors.entry_rows]
        return Index.of(vectors._replace(values=scaled))

    def first_vectors(self, n_codes: int) -> NDArray[np.int64]:
        """Where each code's vectors start, and then where the last one's end. A code's first vector is its name's."""
        return np.searchsorted(self.columns, np.arange(n_codes + 1))


def products(
    vectors: Rows, queries: Rows, numbers: NDArray[np.integer], rows: NDArray[np.integer]
) -> NDArray[np.float32]:
    """For each i, the dot product of vector numbers[i] and query rows[i]."""
    return native.products(
        vectors, queries, np.ascontiguousarray(numbers, np.int32), np.ascontiguousarray(rows, np.int32)
    )
