import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.estimator_checks import check_estimator

import gofast
from gofast.sklearn import LinearSVM

random = np.random.default_rng(0)
X = random.integers(0, 4, (90, 6)) * (random.random((90, 6)) < 0.7)
NOISY = X @ random.normal(size=(6, 4)) + random.normal(size=(90, 4))
LABELS = (np.quantile(NOISY, 0.7, axis=0) + np.array([0, 1, 0, -1]) < NOISY).astype(int)
CLASSES = np.array(["ant", "bee", "cat", "dog"])[(NOISY - NOISY.mean(axis=0)).argmax(axis=1)]
WEIGHTS = random.uniform(0.2, 3, 90)


def libsvm(positive, weights):
    """Scores within 0.01 of these are the same optimum, given the solver's tolerance of 0.001."""
    scores = SVC(kernel="linear", tol=1e-8).fit(X, positive, sample_weight=weights).decision_function(X)
    return pytest.approx(scores, abs=0.01)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_passes_every_estimator_check():
    results = check_estimator(LinearSVM(), on_fail=None)
    assert len(results) > 50
    assert [(result["check_name"], result["exception"]) for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.5, 1: 3}])
def test_binary_and_multi_label_are_libsvms(class_weight):
    model = LinearSVM(0.5, class_weight=class_weight, tol=1e-4)
    together = model.fit(X, LABELS).decision_function(X)
    for label, scores in zip(LABELS.T, together.T, strict=True):
        expected = libsvm(label, 0.5 * compute_sample_weight(class_weight, label))
        assert scores == expected
        assert model.fit(X, label).decision_function(X) == expected


def test_multi_class_is_one_against_the_rest_with_both_weights():
    model = LinearSVM(2, class_weight={"bee": 4}, cost_factor=1.5, tol=1e-4).fit(X, CLASSES, WEIGHTS)
    scores = model.decision_function(X)
    for name, column in zip(model.classes_, scores.T, strict=True):
        costs = 2 * WEIGHTS * np.where(CLASSES == "bee", 4, 1) * np.where(name == CLASSES, 1.5, 1)
        assert column == libsvm(name == CLASSES, costs)
    assert model.predict(X).tolist() == model.classes_[scores.argmax(axis=1)].tolist()
    assert scores == pytest.approx(X @ model.coef_.T + model.intercept_, abs=1e-4)


def test_no_cost_means_svm_lights_and_follows_the_weights():
    for weights in (np.ones(90), WEIGHTS):
        C = np.average(np.linalg.norm(X, axis=1), weights=weights) ** -2
        scores = LinearSVM(C=None, tol=1e-4).fit(X, LABELS[:, 0], weights).decision_function(X)
        assert scores == libsvm(LABELS[:, 0], C * weights)


def test_order_and_repetition_of_rows_change_nothing():
    repeats = np.arange(90) % 3
    rows = np.random.default_rng(1).permutation(np.arange(90).repeat(repeats))
    assert np.array_equal(LinearSVM().fit(X[rows], LABELS[rows]).coef_, LinearSVM().fit(X, LABELS, repeats).coef_)


def wide_indices(matrix):
    matrix = sparse.csr_array(matrix)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("form", [np.asfortranarray, sparse.csc_matrix, sparse.coo_array, wide_indices])
def test_any_matrix_gives_the_same_model(form, dtype):
    assert np.array_equal(LinearSVM().fit(form(X.astype(dtype)), CLASSES).coef_, LinearSVM().fit(X, CLASSES).coef_)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_labels_are_predicted_in_the_form_given(form, monkeypatch):
    monkeypatch.setattr("gofast.sklearn._SCORES_AT_ONCE", 100)
    labels = np.column_stack([LABELS, np.zeros(90, int), np.ones(90, int)])
    model = LinearSVM(class_weight="balanced").fit(X, form(labels))
    predicted = model.predict(X)
    assert type(predicted) is type(form(labels))
    predicted = sparse.csr_array(predicted).toarray()
    assert np.array_equal(predicted, model.decision_function(X) > 0)
    assert np.array_equal(predicted[:, -2:], labels[:, -2:])


@pytest.mark.parametrize(
    ("settings", "y", "weights", "message"),
    [
        ({"C": 0}, CLASSES, None, "C must be"),
        ({"class_weight": {0: 0, 1: 1}}, LABELS, None, "class_weight"),
        ({"class_weight": {"ant": -1}}, CLASSES, None, "class_weight"),
        ({}, np.zeros(90), None, "one class"),
        ({}, 2 * LABELS, None, "only 0 and 1"),
        ({}, CLASSES, -WEIGHTS, "none below 0"),
        ({}, LABELS[:-1], None, "inconsistent numbers"),
    ],
)
def test_bad_input_is_refused(settings, y, weights, message):
    with pytest.raises(ValueError, match=message):
        LinearSVM(**settings).fit(X, y, weights)


def test_pipeline_in_a_grid_search_with_several_jobs():
    texts = [f"{topic} study {number}" for number in range(8) for topic in ("liver enzymes", "heart valves")]
    pipeline = make_pipeline(gofast.Vectorizer(), LinearSVM())
    grid = {"linearsvm__C": [1, 10], "vectorizer__weighting": ["atc", "ltc"]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2).fit(texts, ["liver", "heart"] * 8)
    assert pickle.loads(pickle.dumps(search)).predict(["a valve", "an enzyme"]).tolist() == ["heart", "liver"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_trains_after_a_fork():
    model = LinearSVM(threads=2).fit(X, LABELS)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked = pool.apply_async(LinearSVM(threads=2).fit, (X, LABELS)).get(30)
    assert np.array_equal(forked.coef_, model.coef_)


def test_scikit_learn_is_optional():
    script = (
        "import sys; sys.modules['sklearn'] = None; import gofast\n"
        "gofast.train_svms(gofast.Vectorizer().fit_transform(['liver', 'heart']), [0, 1]); print('trained')\n"
        "gofast.sklearn"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "trained\n"
    assert "gofast[sklearn]" in done.stderr.splitlines()[-1]


def test_a_failed_fit_leaves_no_half_of_a_model():
    model = LinearSVM().fit(X, CLASSES)
    with pytest.raises(ValueError, match="two classes"):
        model.fit(X, ["eel"] * len(X))
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_weights_meant_for_each_label_are_refused_not_misread():
    with pytest.raises(ValueError, match="absent"):
        LinearSVM(class_weight={0: 1, 1: 2, 2: 3, 3: 4}).fit(X, LABELS)


def test_a_table_of_texts_is_not_read_as_its_column_names():
    class Frame(list):  # Like a data frame, it has two dimensions and iterates over its columns' names.
        ndim = 2

    for table in (Frame(["abstract"]), {"abstract": ["liver cells", "heart valves"]}):
        with pytest.raises(ValueError, match="pass its texts alone"):
            gofast.Vectorizer().fit(table)


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
def test_the_defaults_suit_unscaled_tables(load):
    """With SVM Light's default C, both are under 0.7."""
    assert cross_val_score(LinearSVM(), *load(return_X_y=True)).mean() > 0.93


def test_pruning_drops_the_small_weights():
    X, y = datasets.load_wine(return_X_y=True)
    whole = LinearSVM().fit(X, y).coef_
    assert 0 < np.count_nonzero(abs(whole) > 0.05) < whole.size
    assert np.array_equal(LinearSVM(prune=0.05).fit(X, y).coef_, np.where(abs(whole) > 0.05, whole, 0))


def test_an_estimator_that_the_first_release_pickled_still_predicts():
    estimator = pickle.loads((Path(__file__).parents[1] / "model/released/linear-svm.pickle").read_bytes())
    assert estimator.decision_function([[0, 1], [1, 0], [2, 0]]) == pytest.approx([-1, 1, 2], abs=0.005)
    assert estimator.get_params()["prune"] == 0
