"""The solver's oracles: the optimality conditions, checked in float64 from the alphas alone, and LIBSVM."""

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from gofast.core.sparse import Rows
from gofast.svm import Solver, SolverSettings


def default_c(X):
    return np.sqrt(sparse.csr_array(X).astype(float).power(2).sum(axis=1)).mean() ** -2


def solve(X, Y, costs=None, threads=1, omitted=None, **settings):
    omitted = None if omitted is None else Rows.of(omitted.T)
    solver = Solver(Rows.of(X), costs)
    return solver.solve(
        Rows.of(Y.T), SolverSettings(**settings), omitted=omitted, estimate_held_out=True, threads=threads
    )


def assert_optimal(X, Y, solved, C=None, cost_factor=1.0, bias=True, tol=1e-3, costs=None):
    X, Y = sparse.csr_array(X).astype(np.float32).astype(float), sparse.csc_array(Y)
    costs = np.ones(X.shape[0]) if costs is None else costs
    C = C or default_c(X[costs > 0])
    longest = np.sqrt(X.power(2).sum(axis=1).max()) or 1
    all_alphas, all_weights = solved.alphas.to_scipy().astype(float), solved.models.rows.to_scipy().astype(float)
    assert solved.converged.all()
    for first in range(0, Y.shape[1], 256):
        block = slice(first, first + 256)
        signs = 2.0 * Y[:, block].toarray() - 1
        alphas, weights = all_alphas[block].toarray().T * signs, all_weights[block].toarray().T
        caps = C * costs[:, None] * np.where(signs > 0, cost_factor, 1)
        intercepts = solved.models.intercepts[block]
        gradients = signs * (X @ weights + intercepts) - 1
        rounding = 2e-7 * (abs(X) @ abs(weights) + abs(intercepts))  # The weights are returned as float32.

        assert ((alphas >= 0) & (alphas <= caps * (1 + 1e-6))).all()
        assert (gradients <= tol + rounding)[alphas > 0].all()
        assert (gradients >= -tol - rounding)[alphas < caps * (1 - 1e-6)].all()
        terms = abs(X).T @ alphas  # The alphas are float32 too, and their terms can cancel.
        assert (abs(X.T @ (alphas * signs) - weights) <= 1e-5 * terms + 0.1 * tol / longest).all()
        if bias:
            assert (abs((alphas * signs).sum(axis=0)) <= 5 * tol * C + 1e-7 * alphas.sum(axis=0)).all()
        else:
            assert not intercepts.any()


def libsvm_scores(X, y, C=None, weights=None):
    X = X.astype(np.float32).astype(float)
    return SVC(kernel="linear", C=C or default_c(X), tol=1e-6).fit(X, y, sample_weight=weights).decision_function(X)
