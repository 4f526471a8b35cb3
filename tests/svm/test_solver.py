import _thread
import resource
import threading
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse
from svm.optimality import assert_optimal, default_c, libsvm_scores, solve

import gofast
from gofast import _core
from gofast.core.errors import ConvergenceWarning, InputError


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


def long_tailed(rows=6000, width=400_000, length=60, seed=0):
    """Rows of unit length whose words follow Zipf's law, with shared ones in every tier of the scan and past them."""
    random = np.random.default_rng(seed)
    words = (width ** random.random((rows, length))).astype(int)
    words[1::2, :30] = words[::2, :30] = random.integers(0, width, (rows // 2, 30))
    X = sparse.csr_array((np.log(2 + words.ravel()), (np.arange(rows).repeat(length), words.ravel())), (rows, width))
    assert np.count_nonzero(np.bincount(X.indices) > 1) > 2**16
    return sparse.diags_array(X.power(2).sum(axis=1) ** -0.5) @ X


def codes_of(height, *positives):
    return np.column_stack([np.isin(np.arange(height), rows) for rows in positives])


@pytest.mark.usefixtures("every_isa")
@pytest.mark.parametrize("signs", [[1], [1, 1, -1]], ids=["no negative value", "negative values"])
def test_rare_codes_of_a_long_tail_reach_the_optimum(signs):
    X = long_tailed()
    X.data *= np.random.default_rng(0).choice(signs, X.nnz)
    random = np.random.default_rng(1)
    Y = codes_of(X.shape[0], *(random.choice(X.shape[0], count) for count in [1] * 8 + [2, 2, 3, 5, 10, 20, 45]))
    solved = solve(X, Y)
    assert_optimal(X, Y, solved)
    alone = solve(X, Y[:, [3]])
    assert (alone.models.weights != solved.models.weights[[3]]).nnz == 0


def test_a_negative_weight_on_a_negative_value_makes_a_violator_that_is_found():
    """The last row shares no word with the positive. Only the rare words of row 1, a support vector, raise it."""
    X = long_tailed()
    X = sparse.vstack([X, -X[[1]].multiply(X[[0]].toarray() == 0)])
    Y = codes_of(X.shape[0], [0])
    solved = solve(X, Y)
    assert_optimal(X, Y, solved)
    assert X.shape[0] - 1 in solved.alphas.columns


@pytest.mark.parametrize("kind", ["no word in common", "no word at all", "one duplicate", "fifty duplicates"])
def test_a_lone_positive_reaches_the_optimum_whatever_its_neighbours(kind):
    X = long_tailed()
    added = {
        "no word in common": sparse.eye_array(1, X.shape[1]),
        "no word at all": sparse.csr_array((1, X.shape[1])),
        "one duplicate": X[[7]],
        "fifty duplicates": X[[7] * 50],
    }[kind]
    X = sparse.vstack([added, X])
    Y = codes_of(X.shape[0], [0])
    assert_optimal(X, Y, solve(X, Y))


def test_codes_with_the_same_documents_get_the_model_that_each_gets_alone():
    X, Y = problem(codes=3)
    picked = [0, 1, 0, 2, 2, 1]
    omitted = np.zeros((len(Y), 6), bool)
    omitted[:50, 5] = True
    together = solve(X, Y[:, picked], omitted=omitted)
    for place, code in enumerate(picked):
        alone = solve(X, Y[:, [code]], omitted=omitted[:, [place]])
        assert alone.models.intercepts[0] == together.models.intercepts[place]
        for part in (lambda solved: solved.models.rows, lambda solved: solved.alphas, lambda solved: solved.held_out):
            assert (part(alone).to_scipy() != part(together).to_scipy()[[place]]).nnz == 0


def test_memory_follows_the_entries_and_not_the_width():
    X = sparse.csr_array(([1.0, 1.0, 2.0], ([0, 1, 2], [5, 2**28 - 1, 2**28 - 1])), (3, 2**28))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    scores = gofast.train_svms(X, [1, 0, 0], C=10).decision_function(X)
    assert scores.ravel() == pytest.approx([1, -1, -2], abs=2e-3)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 200_000  # Kilobytes. It would take 5 GB.


def dated_rows():
    """Five standard normal columns, a year and a Unix time."""
    random = np.random.default_rng(0)
    normal, years, times = (
        random.normal(size=(600, 5)),
        random.integers(1990, 2025, 600),
        random.uniform(1.5e9, 1.7e9, 600),
    )
    y = normal @ [1, -1, 0.5, 0, 0] + (years - 2007) / 10 + (times - 1.6e9) / 6e7 + random.normal(size=600) > 0
    return np.c_[normal, years, times].astype(np.float32).astype(float), y


@pytest.mark.parametrize("C", [1e-3, 1, 100, 1e4])
def test_badly_scaled_columns_reach_the_optimum_in_few_iterations(C):
    """The oracle is SLSQP on the primal problem, in standardised columns with the penalty scaled to match."""
    X, y = dated_rows()
    X, y = X[:150], y[:150]
    signs, spreads = 2.0 * y - 1, X.std(axis=0)
    margins = np.c_[signs[:, None] * np.c_[(X - X.mean(axis=0)) / spreads, np.ones(len(y))], np.eye(len(y))]
    penalty, price = np.r_[spreads**-2 / C, np.zeros(len(y) + 1)], np.r_[np.zeros(8), np.ones(len(y))]
    best = optimize.minimize(
        lambda v: (penalty @ v**2 / 2 + price @ v, penalty * v + price),
        price,
        jac=True,
        method="SLSQP",
        bounds=[(None, None)] * 8 + [(0, None)] * len(y),
        constraints=optimize.LinearConstraint(margins, lb=1),
        options={"maxiter": 1000, "ftol": 1e-9},
    )
    solved = solve(X, y[:, None], C=C, max_iterations=1000)
    w = solved.models.weights.toarray()[0].astype(float)
    objective = w @ w / 2 / C + np.maximum(0, 1 - signs * (X @ w + solved.models.intercepts[0])).sum()
    assert solved.converged.all()
    assert objective == pytest.approx(best.fun, rel=1e-3)


def test_words_beside_an_unscaled_column_reach_the_optimum():
    X, Y = problem(rows=1500, width=4000, codes=2, density=0.01)
    X = sparse.hstack([X, np.random.default_rng(0).integers(1950, 2025, (1500, 1))])
    assert_optimal(X, Y, solve(X, Y, C=1), C=1)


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
def test_a_fine_tolerance_with_thousands_of_free_alphas(bias):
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
    whole, pruned = (gofast.train_svms(X, Y, prune=prune).weights.toarray() for prune in (0, 0.05))
    assert np.array_equal(pruned, np.where(abs(whole) > 0.05, whole, 0))


def test_the_iteration_limit_warns_once():
    X, Y = problem(codes=100)
    with pytest.warns(ConvergenceWarning, match="100 of 100 codes.*max_iterations") as caught:
        models = gofast.train_svms(X, Y, max_iterations=1)
    assert len(caught) == 1
    assert np.isfinite(models.decision_function(X)).all()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_long_solve(threads):
    X, Y = problem(rows=4000, width=3000, codes=500, density=0.05, share=0.5)
    threading.Timer(0.3, _thread.interrupt_main).start()
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        gofast.train_svms(X, Y, C=1000, tol=1e-10, threads=threads)  # Hours of work.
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
