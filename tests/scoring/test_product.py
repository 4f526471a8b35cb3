import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gofast._core import supported_isas
from gofast.core.errors import InputError
from gofast.core.index import Index, take, transpose
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, write_archive
from gofast.svm.linear import LinearModels


def problem(seed, n_documents, n_targets, n_features=30):
    """Small whole numbers, so that every sum is exact and ties are many. Features run from dense to unused."""
    random = np.random.default_rng(seed)
    density = np.linspace(1, 0, n_features) ** 5
    weights = random.integers(-3, 4, (n_targets, n_features)) * (random.random((n_targets, n_features)) < density)
    documents = random.integers(1, 4, (n_documents, n_features)) * (random.random((n_documents, n_features)) < 0.1)
    return documents, weights, random.integers(-4, 2, n_targets), random.integers(-2, 12, n_targets)


def slow_top_k(documents, weights, k, intercepts, thresholds):
    for document in documents:
        scores = weights @ document + (0 if intercepts is None else intercepts)
        weighed = weights[:, document != 0].any()
        candidates = [t for t, score in enumerate(scores) if weighed and (intercepts is not None or score > 0)]
        ranked = enumerate(sorted(candidates, key=lambda t: -scores[t]))
        yield [
            (t, scores[t]) for rank, t in ranked if rank < k or (thresholds is not None and scores[t] >= thresholds[t])
        ]


def listed(rows):
    entries = list(zip(rows.columns.tolist(), rows.values.tolist(), strict=True))
    return [entries[rows.starts[i] : rows.starts[i + 1]] for i in range(rows.height)]


@pytest.mark.parametrize("isa", supported_isas())
@settings(max_examples=50)
@given(
    seed=st.integers(0, 999),
    n_documents=st.sampled_from([0, 1, 5, 40]),
    n_targets=st.sampled_from([0, 1, 9, 63, 64, 65, 129, 400, 4200]),
    k=st.sampled_from([0, 1, 10, 64, 100, 10**12]),
    biased=st.booleans(),
    cut=st.booleans(),
    threads=st.sampled_from([1, 3]),
)
def test_top_k_equals_a_full_sort(isa, seed, n_documents, n_targets, k, biased, cut, threads):
    documents, weights, intercepts, thresholds = problem(seed, n_documents, n_targets)
    options = {"intercepts": intercepts if biased else None, "thresholds": thresholds if cut else None}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOFAST_ISA", isa)
        found = Index.of(Rows.of(weights)).top_k(Rows.of(documents), k, threads=threads, **options)
    assert listed(found) == list(slow_top_k(documents, weights, k, **options))


def test_long_lists_that_cross_panels_give_every_score_and_pair():
    random = np.random.default_rng(0)
    weights = random.integers(1, 9, (70_000, 21)) * (random.random((70_000, 21)) < [0.5, *np.linspace(0.12, 0, 20)])
    documents = random.integers(0, 4, (20, 21))
    index, X, expected = Index.of(Rows.of(weights)), Rows.of(documents), documents @ weights.T
    assert np.array_equal(index.dense(X), expected)
    rows, columns = np.sort(random.integers(20, size=9000)), random.integers(70_000, size=9000)
    assert np.array_equal(index.pairs(X, rows, columns), expected[rows, columns])


def test_scores_depend_on_neither_threads_nor_batch():
    documents, weights, intercepts, _ = problem(0, 1100, 300)
    index, documents = Index.of(Rows.of(weights / 7)), Rows.of(documents / 3)
    whole = listed(index.top_k(documents, 10, intercepts=intercepts, threads=1))
    assert listed(index.top_k(documents, 10, intercepts=intercepts, threads=5)) == whole
    assert listed(index.top_k(take(documents, [700, 3]), 10, intercepts=intercepts)) == [whole[700], whole[3]]


def test_a_document_with_no_weighed_feature_gets_nothing():
    index = Index.of(Rows.of([[1, 0], [2, 0]]))
    scores = index.scores(Rows.of([[0, 0], [0, 5], [1, 0]]), ["a", "b"], 5, intercepts=[3, 1], thresholds=4)
    assert scores.starts.tolist() == [0, 0, 0, 2]
    assert scores.assigned.tolist() == [True, False]


def test_an_intercept_of_minus_infinity_excludes_a_target():
    best = Index.of(Rows.of([[1], [2]])).top_k(Rows.of([[1]]), 5, intercepts=[0, -np.inf], thresholds=-np.inf)
    assert listed(best) == [[(0, 1)]]


def test_dense_scores_pairs_and_weightiest_features_equal_numpy():
    documents, weights, intercepts, _ = problem(1, 300, 150)
    index, X = Index.of(Rows.of(weights)), Rows.of(documents)
    expected = documents @ weights.T + intercepts
    assert np.array_equal(index.dense(X, intercepts=intercepts, threads=2), expected)
    rows, columns = np.random.default_rng(0).integers(150, size=(2, 9000))
    assert np.array_equal(index.pairs(X, rows, columns, intercepts=intercepts), expected[rows, columns])
    terms = (documents[rows] * weights[columns])[:500].tolist()
    best = [sorted(((j, x) for j, x in enumerate(row) if x > 0), key=lambda term: -term[1])[:3] for row in terms]
    assert listed(index.weightiest(X, rows, columns, 3))[:500] == best


def test_an_index_survives_an_archive(tmp_path):
    _, weights, _, _ = problem(2, 0, 200)
    write_archive(tmp_path / "index", "index", 1, {}, Index.of(Rows.of(weights)).parts())
    index = Index.from_archive(Archive(tmp_path / "index", "index", 1))
    assert index.tiles.size and len(index.lists.values)
    assert np.array_equal(index.dense(Rows.of(np.eye(30))), weights.T)


def test_an_archive_whose_weights_point_outside_is_refused(tmp_path):
    index = Index.of(Rows.of([[1, 0], [2, 3]]))
    index.lists.columns[0] = 2
    write_archive(tmp_path / "index", "index", 1, {}, index.parts())
    with pytest.raises(InputError, match="damaged"):
        Index.from_archive(Archive(tmp_path / "index", "index", 1))


def test_transpose_and_take_equal_numpy():
    _, weights, _, _ = problem(3, 0, 50)
    assert listed(transpose(Rows.of(weights))) == listed(Rows.of(weights.T))
    assert listed(take(Rows.of(weights), [7, 7, 0, -1])) == listed(Rows.of(weights[[7, 7, 0, -1]]))
    assert take(Rows.of(weights), []).height == 0


def test_operands_that_do_not_fit_are_refused():
    index = Index.of(Rows.of([[1, 2]]))
    with pytest.raises(InputError, match="3 features"):
        index.top_k(Rows.of([[1, 2, 3]]), 1)
    with pytest.raises(InputError, match="pairs"):
        index.pairs(Rows.of([[1, 2]]), [0], [-1])


def widened(matrix, width=2**28):
    """With its columns far apart, as hashing leaves them."""
    rows = Rows.of(matrix)
    return rows._replace(columns=rows.columns * 1_000_003 + 5, width=width)


def test_hashed_features_score_as_numbered_ones_do_and_take_no_room(tmp_path):
    documents, weights, intercepts, _ = problem(4, 60, 150)
    narrow, X, wide_X = Index.of(Rows.of(weights)), Rows.of(documents), widened(documents)
    models = LinearModels(widened(weights), np.float32(intercepts))
    assert np.array_equal(models.decision_function(wide_X.to_scipy()), documents @ weights.T + intercepts)
    assert listed(Rows.of(models.weights)) == listed(widened(weights))
    write_archive(tmp_path / "index", "index", 1, {}, models.index.parts())
    wide = Index.from_archive(Archive(tmp_path / "index", "index", 1))
    assert (tmp_path / "index").stat().st_size < 100_000
    assert listed(wide.top_k(wide_X, 5, intercepts=intercepts)) == listed(narrow.top_k(X, 5, intercepts=intercepts))
    pairs = np.arange(60), np.arange(60) * 2
    assert np.array_equal(wide.pairs(wide_X, *pairs), narrow.pairs(X, *pairs))
    assert listed(wide.weightiest(wide_X, *pairs, 3)) == listed(widened(narrow.weightiest(X, *pairs, 3)))
    with pytest.raises(InputError, match="the weights have 268,435,456"):
        wide.top_k(X, 1)


def test_hashed_features_with_no_weights_score_their_intercepts():
    index = Index.of(widened([[0, 0]]))
    assert index.dense(widened([[1, 2]]), intercepts=3).tolist() == [[3]]
