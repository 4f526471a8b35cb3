import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.svm import SVC

from gofast import weight
from gofast.core.sparse import Rows
from gofast.features.selection import WordRanking, frequent_words
from gofast.svm import SolverSettings
from gofast.svm.selected import solve_selected

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.integers(1, 4, (200, 40)) * (RANDOM.random((200, 40)) < 0.06)
HAS_CODE = np.arange(200) % 8 == 0
COUNTS[:, 7] = 2 * (RANDOM.random(200) < np.where(HAS_CODE, 0.8, 0.02))
POSITIVES = np.flatnonzero(HAS_CODE)


def test_chi_squared_equals_scipys():
    tables = [[[np.sum(word & side) for side in (HAS_CODE, ~HAS_CODE)] for word in (w > 0, w == 0)] for w in COUNTS.T]
    expected = [chi2_contingency(table, correction=False).statistic for table in tables]
    np.testing.assert_allclose(WordRanking(Rows.of(COUNTS)).chi_squared(POSITIVES), expected, atol=1e-9)


def test_z_equals_the_papers_formula():
    inside, outside = COUNTS[HAS_CODE], COUNTS[~HAS_CODE]
    expected = (inside.mean(0) - outside.mean(0)) / np.sqrt(inside.var(0) / len(inside) + outside.var(0) / len(outside))
    np.testing.assert_allclose(WordRanking(Rows.of(COUNTS)).z(POSITIVES), expected, atol=1e-9)


@pytest.mark.parametrize("statistic", ["chi2", "z"])
def test_the_best_words_come_first_and_unused_ones_never(statistic):
    ranking = WordRanking(Rows.of(np.hstack([COUNTS, np.zeros((200, 1)), HAS_CODE[:, None]])))
    everything = ranking.best(statistic, POSITIVES, 100).tolist()
    assert everything[:2] == [41, 7]
    assert sorted(everything) == [*range(40), 41]
    assert all(ranking.best(statistic, POSITIVES, size).tolist() == everything[:size] for size in range(1, 42))
    assert len(ranking.best(statistic, POSITIVES[:0], 5)) == 5


def test_frequent_words_reach_the_share():
    assert frequent_words(Rows.of([[1, 5, 0], [1, 0, 0], [0, 0, 0], [0, 0, 0]]), 0.5).tolist() == [True, False, False]


@pytest.mark.parametrize("words", [[7], [3, 7, 1], list(range(0, 40, 2))])
def test_a_model_on_chosen_words_equals_libsvms_on_those_columns(words):
    X = weight(COUNTS, "ltc").toarray()
    settings = SolverSettings(tol=1e-5)
    models, converged = solve_selected(Rows.of(X), Rows.of([HAS_CODE] * 2), [np.array(words)] * 2, settings)
    cut = X[:, words].astype(float)
    oracle = SVC(kernel="linear", C=np.linalg.norm(cut, axis=1).mean() ** -2, tol=1e-4).fit(cut, HAS_CODE)
    assert converged.all()
    # The solver's promise at its default tolerance.
    np.testing.assert_allclose(models.decision_function(X)[:, 1], oracle.decision_function(cut), atol=0.005)
