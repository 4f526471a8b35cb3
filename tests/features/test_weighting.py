from itertools import product

import numpy as np
import pytest
from scipy import sparse

from gofast import InputError, weight
from gofast.features import inverse_document_frequency
from gofast.features.weighting import LETTERS


def slow_weights(counts, scheme, sizes):
    frequency, documents = (counts > 0).sum(0), len(counts)
    distinct = (counts > 0).sum(1, keepdims=True)
    most, mean = counts.max(1, keepdims=True), counts.sum(1, keepdims=True) / distinct
    log = 1 + np.log(counts)
    term = {
        "n": counts,
        "b": 1,
        "l": log,
        "a": 0.5 + 0.5 * counts / most,
        "m": counts / most,
        "s": counts**2,
        "d": 1 + np.log(log),
        "L": log / (1 + np.log(mean)),
    }
    idf = np.log(documents / frequency)
    rarity = {"n": 1, "t": idf, "s": idf**2, "p": np.maximum(0, np.log((documents - frequency) / frequency))}
    weights = np.where(counts > 0, term[scheme[0]] * rarity[scheme[1]], 0)
    divisor = {
        "n": 1,
        "c": np.linalg.norm(weights, axis=1, keepdims=True),
        "s": weights.sum(1, keepdims=True),
        "m": weights.max(1, keepdims=True),
        "u": 0.8 * distinct.mean() + 0.2 * distinct,
        "b": sizes[:, None] ** 0.375,
    }
    return np.nan_to_num(weights / divisor[scheme[2]])


def test_every_scheme_equals_its_formula():
    random = np.random.default_rng(0)
    counts = (random.integers(1, 9, (30, 12)) * (random.random((30, 12)) < np.linspace(0, 1, 12))).astype(float)
    counts[3] = 0
    sizes = random.integers(1, 2000, 30)
    for scheme in map("".join, product(*LETTERS)):
        with np.errstate(all="ignore"):
            expected = slow_weights(counts, scheme, sizes)
        # A few roundings in float32.
        np.testing.assert_allclose(weight(counts, scheme, sizes=sizes).toarray(), expected, rtol=1e-6, err_msg=scheme)


def test_atc_of_a_worked_example():
    first = weight([[2, 1, 1], [0, 0, 1], [0, 1, 1], [0, 0, 1]]).toarray()[0]
    unscaled = np.array([1.0 * np.log(4), 0.75 * np.log(2), 0])
    np.testing.assert_allclose(first, unscaled / np.linalg.norm(unscaled), rtol=1e-6)


def test_new_rows_take_the_training_idf():
    counts = np.array([[2, 1, 0], [0, 3, 1], [1, 0, 0], [0, 1, 0]])
    alone = weight(counts[:1], "ltc", inverse_document_frequency(counts, "ltc"))
    assert (alone != weight(counts, "ltc")[:1]).nnz == 0


def test_stored_zeros_and_repeated_entries_count_as_their_values():
    stored = sparse.csr_array(([0, 1, 1, 3, 1], [0, 1, 1, 2, 0], [0, 4, 5]), shape=(2, 3))
    assert (weight(stored) != weight(stored.toarray())).nnz == 0


def test_the_counts_are_not_shared_with_the_result():
    counts = sparse.csr_array(np.array([[1, 2], [1, 0]], np.float32))
    weight(counts).eliminate_zeros()
    assert counts.toarray().tolist() == [[1, 2], [1, 0]]


@pytest.mark.parametrize(
    ("counts", "settings", "message"),
    [
        ([[1]], {"scheme": "tfidf"}, "three letters"),
        ([[1]], {"scheme": "axc"}, "one of n/t/p/s"),
        ([[-1]], {}, "negative"),
        ([[np.nan]], {}, "NaN"),
        ([[0.5]], {"scheme": "ltc"}, "between 0 and 1"),
        ([[1, 2]], {"idf": [1]}, "must be 2 numbers"),
        ([[1]], {"idf": [np.inf]}, "infinity"),
        ([[1]], {"scheme": "ltb"}, "sizes"),
    ],
)
def test_bad_input_is_refused(counts, settings, message):
    with pytest.raises(InputError, match=message):
        weight(counts, **settings)
