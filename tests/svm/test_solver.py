import _thread
import threading
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from svm.optimality import assert_optimal, default_c, libsvm_scores, solve

import gofast
from gofast import _core
from gofast.errors import ConvergenceWarning, InputError


def problem(rows=300, width=200, codes=5, density=0.06, seed=0, share=0.15):
    """Sparse rows, and labels that a linear rule mostly explains."""
    random = np.random.default_rng(seed)
    X = sparse.random_array((rows, width), density=density, rng=random, dtype=np.float32, format="csr")
    hidden = X @ random.normal(size=(width, codes)) + 0.3 * random.normal(size=(rows, codes))
    return X, hidden > np.quantile(hidden, 1 - share, axis=0)


# Shapes that are solved in each way, on any instruction set.
LOCKSTEP, WORKING_SET = {"rows": 500, "share": 0.15}, {"rows": 5000, "share": 0.004}
either_method = pytest.mark.parametrize("shape", [LOCKSTEP, WORKING_SET], ids=["lockstep", "working set"])


def same(one, other):
    pairs = zip((*one.rows[:3], one.intercepts), (*other.rows[:3], other.intercepts), strict=True)
    return all(np.array_equal(a, b) for a, b in pairs)


@pytest.fixture(params=_core.supported_isas())
def every_isa(request, monkeypatch):
    monkeypatch.setenv("GOFAST_ISA", request.param)


@settings(max_examples=150)
@given(
    rows=st.sampled_from([2, 3, 15, 17, 60, 255, 257, 600]),
    width=st.sampled_from([1, 2, 7, 9, 31, 33, 300]),
    codes=st.sampled_from([1, 8, 9, 33]),
    density=st.sampled_from([0.02, 0.2, 1.0]),
    share=st.sampled_from([0.02, 0.5, 0.9]),
    C=st.sampled_from([None, 0.001, 1.0, 100.0]),
    cost_factor=st.sampled_from([1.0, 0.2, 7.0]),
    bias=st.booleans(),
    uneven_costs=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_generated_problems_reach_the_optimum(rows, width, codes, density, share, uneven_costs, seed, **terms):
    X, Y = problem(rows, width, codes if rows < 100 else min(codes, 2), density, seed, share)
    costs = np.r_[1, np.random.default_rng(seed).choice([0, 0.25, 1, 4], rows - 1)] if uneven_costs else np.ones(rows)
    terms["C"] = terms["C"] if X[costs > 0].nnz else 1.0
    assert_optimal(X, Y, solve(X, Y, costs, **terms), costs=costs, **terms)


@settings(max_examples=40)
@given(
    width=st.sampled_from([2, 33, 3000]),
    entries=st.sampled_from([1, 20]),
    C=st.sampled_from([None, 0.001, 100.0]),
    cost_factor=st.sampled_from([1.0, 0.2, 7.0]),
    bias=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_generated_rare_codes_reach_the_optimum(width, entries, seed, **terms):
    X, Y = problem(width=width, codes=2, density=min(entries / width, 1), seed=seed, **WORKING_SET)
    costs = np.random.default_rng(seed).choice([0, 0.25, 1, 4], X.shape[0], p=[0.05, 0.25, 0.45, 0.25])
    assert_optimal(X, Y, solve(X, Y, costs, **terms), costs=costs, **terms)


@pytest.mark.usefixtures("every_isa")
@either_method
@pytest.mark.parametrize("codes", [1, 40])
def test_scores_agree_with_libsvm(codes, shape):
    X, Y = problem(width=1000, density=0.02, codes=codes, **shape)
    solved = solve(X, Y)
    assert_optimal(X, Y, solved)
    assert abs(solved.models.decision_function(X)[:, -1] - libsvm_scores(X, Y[:, -1])).max() < 0.005


@pytest.mark.usefixtures("every_isa")
@either_method
def test_more_features_than_sixteen_bits_hold(shape):
    X, Y = problem(width=90_000, codes=3, density=4 / shape["rows"], **shape)
    assert np.count_nonzero(np.bincount(X.indices) > 1) > 2**16
    assert_optimal(X, Y, solve(X, Y))


def test_rows_too_long_for_the_scan_to_bound():
    X, Y = problem(width=9000, codes=2, density=0.002, **WORKING_SET)
    X = sparse.vstack([np.random.default_rng(0).random((40, 9000)) / 20, X[40:]])
    assert_optimal(X, Y, solve(X, Y))


AWKWARD = {
    "far from the origin": lambda X, random: X + 100,
    "columns of very different scales": lambda X, random: X * np.logspace(-3, 3, X.shape[1]),
    "rows of very different scales": lambda X, random: X * random.lognormal(0, 2, (len(X), 1)),
    "duplicates with both labels": lambda X, random: X[random.integers(0, 40, len(X))],
    "near-duplicates": lambda X, random: X[random.integers(0, 40, len(X))] + 1e-3 * X,
    "of rank two": lambda X, random: X[:, :2] @ random.normal(size=(2, X.shape[1])),
    "one row, repeated": lambda X, random: X[np.zeros(len(X), int)],
}


@pytest.mark.parametrize("C", [None, 1.0])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_dense_rows_converge(kind, bias, C):
    random = np.random.default_rng(1)
    X = random.normal(size=(800, 12))
    Y = X[:, :3] + random.normal(size=(800, 3)) > [0, 1, 3]
    X = AWKWARD[kind](X, random)
    assert_optimal(X, Y, solve(X, Y, C=C, bias=bias), C=C, bias=bias)


@pytest.mark.parametrize("scale", [2.0**-50, 2.0**50])
def test_units_do_not_matter(scale):
    X, Y = problem()
    scores = gofast.train_svms(X, Y).decision_function(X)
    assert np.array_equal(gofast.train_svms(X * scale, Y).decision_function(X * scale), scores)


def test_two_rows_eight_orders_of_magnitude_apart():
    X = np.array([[1.7e7], [0.12]])
    assert gofast.train_svms(X, [1, 0], C=1).decision_function(X).ravel() == pytest.approx([1, -1], abs=1e-3)


def test_a_tolerance_finer_than_single_precision():
    X, Y = problem(codes=1)
    scores = gofast.train_svms(X, Y, tol=1e-9).decision_function(X)
    assert abs(scores[:, 0] - libsvm_scores(X, Y[:, 0])).max() < 1e-5


@pytest.mark.parametrize("bias", [True, False])
def test_a_fine_tolerance_with_more_free_alphas_than_the_active_set_method_holds(bias):
    X, Y = problem(rows=9000, width=60_000, codes=1, density=0.0005, share=0.5)
    solved = solve(X, Y, C=10, tol=1e-7, bias=bias)
    assert np.count_nonzero(abs(solved.alphas.values) < 9) > 6000
    assert_optimal(X, Y, solved, C=10, tol=1e-7, bias=bias)


def test_with_no_free_alpha_the_bias_is_the_middle_of_its_interval():
    X, y = np.array([[3.0], [1.0], [-1.0], [0.5]]), np.array([1, 1, 0, 0])
    scores = gofast.train_svms(X, y, C=0.01).decision_function(X)
    assert scores[:, 0] == pytest.approx(libsvm_scores(X, y, C=0.01), abs=1e-6)


@pytest.mark.parametrize("cost", [1e-12, 1e-20])
def test_a_misplaced_row_that_costs_almost_nothing_does_not_move_the_bias(cost):
    X, Y = np.array([[3.0], [1.0], [-1.0], [0.5], [-90.0]]), np.array([[1, 1, 0, 0, 1]]).T
    costs = np.array([1, 1, 1, 1, cost])
    solved = solve(X, Y, costs, C=0.01)
    assert_optimal(X, Y, solved, C=0.01, costs=costs)
    assert solved.models.intercepts == pytest.approx([-0.045])  # w = 0.045, so any from -0.955 to 0.865 is optimal.


@pytest.mark.parametrize(("C", "cost"), [(1e40, 1e-37), (1e32, 1e-33), (1e-43, 3e38)])
def test_only_the_product_of_c_and_a_cost_matters(C, cost):
    X, Y = problem(width=1000, density=0.02, **LOCKSTEP)
    costs = np.full(len(Y), cost)
    assert_optimal(X, Y, solve(X, Y, costs, C=C, bias=False), C=C, costs=costs, bias=False)


@pytest.mark.parametrize("C", [1e-4, 0.01, 0.1])
@pytest.mark.parametrize("seed", range(10))
def test_rounding_does_not_make_an_alpha_at_its_cap_look_free(seed, C):
    X, y = np.random.default_rng(seed).normal(size=(40, 3)), np.arange(40) % 2
    assert abs(gofast.train_svms(X, y, C=C).decision_function(X)[:, 0] - libsvm_scores(X, y, C)).max() < 0.005


def test_a_positive_that_shares_no_word_needs_few_of_the_negatives():
    X, Y = sparse.eye_array(20_000), np.eye(20_000, 1)
    solved = solve(X, Y)
    assert_optimal(X, Y, solved)
    assert len(solved.alphas.values) < 5000


def test_a_few_hard_rows_among_many_easy_ones_converge_within_the_iteration_limit():
    hard = np.c_[np.where(np.arange(96) < 30, 0.01, 0.3), np.random.default_rng(0).random((96, 64)) * 0.1 + 0.001]
    X = sparse.vstack([hard, sparse.csr_array(0.9 * np.eye(1, 65))[np.zeros(200_000, int)]])
    Y = np.arange(X.shape[0])[:, None] < 30
    assert_optimal(X, Y, solve(X, Y, C=10, tol=1e-4), C=10, tol=1e-4)


def test_one_class_scores_plus_or_minus_one():
    X, _ = problem()
    scores = gofast.train_svms(X, np.tile([1, 0], (300, 1))).decision_function(X)
    assert (scores == [1, -1]).all()


@pytest.mark.usefixtures("every_isa")
@pytest.mark.parametrize("width", [30, 3000])  # On few features, lockstep gives up.
def test_a_model_depends_on_neither_threads_nor_the_other_codes(width):
    X, Y = problem(rows=4000, width=width, codes=50, density=15 / width)
    Y[150:, ::2] = False  # Rare codes among the common ones.
    alone = gofast.train_svms(X, Y, threads=1)
    assert all(same(gofast.train_svms(X, Y, threads=threads), alone) for threads in (1, 2, 4, 4, 64))
    for picked in ([6], [7], list(range(49, 30, -1))):
        models = gofast.train_svms(X, Y[:, picked])
        assert (models.weights != alone.weights[picked]).nnz == 0
        assert np.array_equal(models.intercepts, alone.intercepts[picked])


@either_method
def test_a_subset_of_rows_is_the_smaller_problem(shape):
    X, Y = problem(width=1000, density=0.02, **shape)
    X = X * np.linspace(0.2, 3, len(Y), dtype=np.float32)[:, None]  # So that each subset has its own default C.
    X, rows = sparse.csr_array(X), np.arange(0, len(Y) * 2 // 3, 2)
    assert same(gofast.train_svms(X, Y, rows=rows), gofast.train_svms(X[rows], Y[rows]))

    omitted = np.random.default_rng(0).random(Y.shape) < np.linspace(0, 0.9, len(Y))[:, None]
    scores = solve(X, Y, omitted=omitted).models.decision_function(X)
    for code, kept in enumerate(~omitted.T):
        assert abs(scores[kept, code] - libsvm_scores(X[kept], Y[kept, code], default_c(X[kept]))).max() < 0.005


def test_costs_and_the_cost_factor_multiply_c():
    X, Y = problem(codes=1)
    costs = np.random.default_rng(0).uniform(0.1, 3, 300)
    scores = gofast.train_svms(X, Y, C=0.5, cost_factor=3, costs=costs).decision_function(X)
    assert abs(scores[:, 0] - libsvm_scores(X, Y[:, 0], 0.5, costs * np.where(Y[:, 0], 3, 1))).max() < 0.005


def test_scores_are_the_weights_product():
    X, Y = problem()
    models = gofast.train_svms(X, Y)
    scores = (X @ models.weights.T).toarray() + models.intercepts
    assert models.decision_function(X) == pytest.approx(scores, abs=1e-5)
    assert models.top_k(X, 2).data.reshape(-1, 2) == pytest.approx(-np.sort(-scores)[:, :2], abs=1e-5)


def test_pruning_drops_small_weights_and_changes_no_other():
    X, Y = problem()
    whole, pruned = (solve(X, Y, prune=prune).models.weights.toarray() for prune in (0, 0.05))
    assert np.array_equal(pruned, np.where(abs(whole) > 0.05, whole, 0))


def test_the_iteration_limit_warns_once():
    X, Y = problem(codes=100)
    with pytest.warns(ConvergenceWarning, match="100 of 100 codes.*max_iterations") as caught:
        models = gofast.train_svms(X, Y, max_iterations=1)
    assert len(caught) == 1
    assert np.isfinite(models.decision_function(X)).all()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_long_solve(threads):
    X, Y = problem(rows=4000, width=3000, codes=1, density=0.05, share=0.5)
    threading.Timer(0.3, _thread.interrupt_main).start()
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        gofast.train_svms(X, np.tile(Y, 500), C=1000, tol=1e-10, threads=threads)  # Hours of work.
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"Y": [1, -1, 1]}, "only 0 and 1; found -1"),
        ({"Y": [1, 0]}, "X has 3 rows, but Y has 2"),
        ({"X": [[1.0], [np.nan], [0.0]]}, "NaN"),
        ({"X": np.eye(3) * 1e-35}, "every row is shorter than"),
        ({"C": 0}, "C must be a number above 0"),
        ({"tol": float("nan")}, "tol must be"),
        ({"costs": [1, -1, 1]}, "none below 0"),
        ({"rows": [3]}, "rows must be indices"),
        ({"rows": [False] * 3}, "no rows to train on"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        gofast.train_svms(**{"X": np.eye(3), "Y": [1, 0, 0], **arguments})
