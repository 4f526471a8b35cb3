"""The SMART weightings. A scheme is three letters, such as "atc": a weight is the product of the first two factors,
divided by the third. Logarithms are natural. A count of zero weighs zero, and a row of zeros stays so.

Term frequency, from the count tf and the highest and mean count in the same document:
    n  tf                b  1                        l  1 + log tf             a  0.5 + 0.5 tf / highest
    m  tf / highest      s  tf squared               d  1 + log(1 + log tf)    L  (1 + log tf) / (1 + log mean)

Document frequency, for a word in df of N documents (0 for a word in none, except under n):
    n  1                 t  log(N / df)              p  max(0, log((N - df) / df))          s  log(N / df) squared

Normalisation of a document's weights:
    n  1                 c  their Euclidean length   s  their sum              m  the highest
    u  0.8 pivot + 0.2 distinct words, where the pivot is their mean number    b  characters to the power 0.375
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofast.core.errors import InputError
from gofast.core.sparse import Rows
from gofast.features import _weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_array, sparray, spmatrix

LETTERS = ("nblamsdL", "ntps", "ncsmub")


def check_scheme(scheme: str) -> str:
    """Return the scheme, or raise InputError if it is not a SMART triplet."""
    if not isinstance(scheme, str) or len(scheme) != 3 or not all(map(str.__contains__, LETTERS, scheme)):
        choices = ", then ".join(f"one of {'/'.join(letters)}" for letters in LETTERS)
        raise InputError(f"a weighting is three letters, such as atc or ltc: {choices}; got {scheme!r}")
    return scheme


def document_frequency(counts: Rows) -> NDArray[np.int64]:
    """For each column, the number of rows in which it is not zero."""
    frequencies = np.zeros(counts.width, np.int64)
    _weighting.count_documents(counts.columns, counts.values, frequencies)
    return frequencies


def inverse_document_frequency(counts: Any, scheme: str = "atc") -> NDArray[np.float32]:
    """The scheme's second factor for each column of a documents-by-words matrix: the `idf` that `weight` takes."""
    letter = check_scheme(scheme)[1]
    rows = Rows.of(counts, "counts")
    if letter == "n":
        return np.ones(rows.width, np.float32)
    frequencies = document_frequency(rows)
    documents = rows.height - frequencies if letter == "p" else rows.height
    idf = np.log(np.maximum(np.divide(documents, frequencies, out=np.ones(rows.width), where=frequencies > 0), 1))
    return (idf**2 if letter == "s" else idf).astype(np.float32)


def mean_distinct_words(counts: Rows) -> float:
    """The pivot of the normalisation u."""
    return int(np.count_nonzero(counts.values)) / max(counts.height, 1)


@overload
def weight(
    counts: Rows,
    scheme: str = ...,
    idf: ArrayLike | None = ...,
    *,
    pivot: float | None = ...,
    sizes: ArrayLike | None = ...,
) -> Rows: ...
@overload
def weight(
    counts: sparray | spmatrix | NDArray[Any] | list[list[float]],
    scheme: str = ...,
    idf: ArrayLike | None = ...,
    *,
    pivot: float | None = ...,
    sizes: ArrayLike | None = ...,
) -> csr_array: ...
def weight(
    counts: Any,
    scheme: str = "atc",
    idf: ArrayLike | None = None,
    *,
    pivot: float | None = None,
    sizes: ArrayLike | None = None,
) -> Rows | csr_array:
    """Weight a documents-by-words matrix of counts, dense or sparse, into a new float32 CSR array.

    `idf`, one for each column, and `pivot` (for the normalisation u) come from these counts unless given: new rows
    need those of the training rows. The normalisation b needs `sizes`, each document's number of characters.
    Raises InputError for a scheme that does not exist, and for counts that it cannot take.
    """
    check_scheme(scheme)
    rows = Rows.of(counts, "counts")
    if rows.values.min(initial=0) < 0:
        raise InputError("counts holds a negative number")
    if scheme[0] in "ldL" and ((rows.values > 0) & (rows.values < 1)).any():
        raise InputError(f"counts holds a number between 0 and 1, but {scheme} takes logarithms of whole counts")
    if scheme[2] == "b" and sizes is None:
        raise InputError(f"{scheme} divides by each document's number of characters: pass them as sizes")
    weights = np.empty_like(rows.values)
    weigh_into(
        weights,
        rows,
        scheme,
        inverse_document_frequency(rows, scheme) if idf is None else _factors(idf, "idf", rows.width, np.float32),
        mean_distinct_words(rows) if pivot is None else pivot,
        None if sizes is None else _factors(sizes, "sizes", rows.height, np.float64),
    )
    if isinstance(counts, Rows):
        return rows._replace(values=weights)
    # Its own indices: scipy rewrites them in place, which would corrupt the counts.
    return Rows(rows.starts.copy(), rows.columns.copy(), weights, rows.width).to_scipy()


def weigh_into(
    weights: NDArray[np.float32],
    counts: Rows,
    scheme: str,
    idf: NDArray[np.float32],
    pivot: float,
    sizes: NDArray[np.float64] | None,
) -> None:
    """`weight` with nothing checked, into an array that may be the counts' own values."""
    _weighting.weigh(*counts[:3], ord(scheme[0]), idf, ord(scheme[2]), pivot, sizes, weights)


def _factors(values: ArrayLike, name: str, length: int, dtype: type[np.floating]) -> NDArray[Any]:
    factors = np.ascontiguousarray(values, dtype)
    if factors.shape != (length,):
        raise InputError(f"{name} must be {length:,} numbers to fit these counts; got shape {factors.shape}")
    if not (np.isfinite(factors) & (factors >= 0)).all():
        raise InputError(f"{name} holds a negative number, a NaN or an infinity")
    return factors
