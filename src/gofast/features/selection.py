"""Srinivasan and Qiu's three ways to choose words: by document frequency, and for each code by chi-squared or Z."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take
from gofast.core.sparse import Rows
from gofast.features.weighting import document_frequency

Statistic = Literal["chi2", "z"]
STATISTICS: tuple[Statistic, ...] = ("chi2", "z")

FREQUENT_SHARE = 0.001


def frequent_words(counts: Rows, share: float = FREQUENT_SHARE) -> NDArray[np.bool_]:
    """Which columns are in at least this share of the documents."""
    return document_frequency(counts) >= share * counts.height


class WordRanking:
    """Ranks the words of a documents-by-words matrix for any code, which is given as its rows, none twice."""

    def __init__(self, counts: Rows) -> None:
        self._counts = counts
        self._frequencies = document_frequency(counts)
        self._sums, self._squares = _moments(counts)

    def chi_squared(self, positives: NDArray[np.integer]) -> NDArray[np.float64]:
        """Each word's statistic for the 2 x 2 table of having the word against having the code. 0 where undefined."""
        n_documents, n_positives = float(self._counts.height), len(positives)
        excess = n_documents * document_frequency(take(self._counts, positives)) - n_positives * self._frequencies
        margins = self._frequencies * (n_documents - self._frequencies) * n_positives * (n_documents - n_positives)
        return np.divide(n_documents * excess**2, margins, out=np.zeros(len(margins)), where=margins > 0)

    def z(self, positives: NDArray[np.integer]) -> NDArray[np.float64]:
        """By how many standard errors each word's mean is higher in the code's documents than in the others."""
        sums, squares = _moments(take(self._counts, positives))
        inside, inside_error = _mean_and_its_variance(sums, squares, len(positives))
        outside, outside_error = _mean_and_its_variance(
            self._sums - sums, self._squares - squares, self._counts.height - len(positives)
        )
        # A word that is constant on each side parts them perfectly, or not at all: the floor ranks it accordingly.
        return (inside - outside) / np.sqrt(np.maximum(inside_error + outside_error, 1e-12))

    def best(self, statistic: Statistic, positives: NDArray[np.integer], size: int) -> NDArray[np.int64]:
        """Up to `size` columns with the highest statistic, best first, ties by column. None is an unused word."""
        scores = self.chi_squared(positives) if statistic == "chi2" else self.z(positives)
        columns = np.flatnonzero(self._frequencies)
        scores = scores[columns]
        if size < len(columns):
            contenders = scores >= np.partition(scores, -size)[-size]
            columns, scores = columns[contenders], scores[contenders]
        return columns[np.argsort(-scores, kind="stable")[:size]]


def _moments(counts: Rows) -> tuple[NDArray[Any], NDArray[Any]]:
    values = counts.values.astype(np.float64)
    return np.bincount(counts.columns, values, counts.width), np.bincount(counts.columns, values**2, counts.width)


def _mean_and_its_variance(
    sums: NDArray[Any], squares: NDArray[Any], n: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    mean = sums / max(n, 1)
    return mean, (squares / max(n, 1) - mean**2) / max(n, 1)
