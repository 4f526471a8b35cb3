from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from svm.optimality import solve

from gofast.core.sparse import Rows
from gofast.evaluation.thresholds import GRID, LOWEST, best_cut, choose_thresholds, curves_of, curves_of_entries


def scored(seed, codes):
    random = np.random.default_rng(seed)
    Y = random.random((600, codes)) < 0.3
    scores = Y * random.uniform(0.3, 1, codes) + random.normal(random.uniform(-0.7, 0, codes), 0.3, Y.shape)
    return (np.round(scores, 2) + 0.005).astype(np.float32), Y  # Between the grid's steps.


def f1(assigned, Y, axis=None):
    return np.mean(2 * (assigned & Y).sum(axis) / (assigned.sum(axis) + Y.sum(axis)))


@settings(max_examples=10)
@given(seed=st.integers(0, 999), average=st.sampled_from(["micro", "macro"]))
def test_no_other_thresholds_are_better(seed, average):
    scores, Y = scored(seed, 4)
    axis = None if average == "micro" else 0
    thresholds, by_group = choose_thresholds(curves_of(scores, Rows.of(Y.T)), ["a", "a", "b", "b"], average)
    best = max(f1(scores >= [a, a, b, b], Y, axis) for a, b in product(GRID[GRID >= LOWEST][::5], repeat=2))
    assert f1(scores >= thresholds, Y, axis) >= best - 1e-9
    assert thresholds == pytest.approx([by_group[group] for group in "aabb"])


def test_small_groups_share_the_threshold_of_all():
    scores, Y = scored(0, 3)
    Y[30:, 2] = False
    curves = curves_of(scores, Rows.of(Y.T))
    thresholds, by_group = choose_thresholds(curves, ["large", None, "small"], "macro")
    assert list(by_group) == ["large", "other"]
    assert thresholds[1] == thresholds[2] == choose_thresholds(curves, [None] * 3, "macro")[0][0]


def test_a_group_stays_within_reach_of_the_threshold_of_all():
    scores, Y = scored(0, 2)
    scores[:, 1] += 0.6
    curves = curves_of(scores, Rows.of(Y.T))
    assert np.ptp(choose_thresholds(curves, ["a", "b"], "micro")[0]) > 0.2
    assert np.ptp(choose_thresholds(curves, ["a", "b"], "micro", reach=0.03)[0]) < 0.061


def test_some_of_the_scores_count_as_all_of_them_do():
    scores, Y = scored(1, 3)
    kept = scores > -0.3
    some = curves_of_entries(Rows.of((scores * kept).T), Rows.of(Y.T), -np.inf)
    assert np.array_equal(some, curves_of(np.where(kept, scores, -np.inf), Rows.of(Y.T)))


@pytest.mark.parametrize("prune", [0, 0.05])
def test_a_held_out_score_is_the_score_without_the_row_s_own_term(prune):
    random = np.random.default_rng(0)
    X = sparse.random_array((200, 400), density=0.04, rng=random, dtype=np.float32).toarray()
    y = random.random((200, 1)) < 0.1
    weights, solved = solve(X, y).models.weights.toarray(), solve(X, y, prune=prune)
    alphas = solved.alphas.to_scipy().toarray().T
    without = weights - alphas * X
    expected = (X * without * (abs(without) > prune)).sum(axis=1) + solved.models.intercepts
    expected += 0.3 * (y.sum() - 1) / (y.sum() + 29) * (alphas * X**2).sum(axis=1)
    assert solved.held_out.values == pytest.approx(expected[solved.held_out.columns], abs=1e-4)
    assert set(np.flatnonzero((alphas[:, 0] > 0) | (-alphas[:, 0] * (X**2).sum(axis=1) > 0.1))) == set(
        solved.held_out.columns
    )


def test_the_best_cut_equals_trying_every_score():
    random = np.random.default_rng(0)
    scores = random.random(200)
    right = random.random(200) < scores
    f = {cut: 2 * right[scores >= cut].sum() / ((scores >= cut).sum() + 130) for cut in scores}
    assert best_cut(scores, right.astype(float), 130) == max(f.items(), key=lambda item: item[1])
