"""Logistic regression, for the blend and the ranker. scikit-learn has it, but is optional."""

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]


def logistic_regression(X: _Floats, targets: _Floats, penalties: _Floats, offsets: _Floats | float = 0.0) -> _Floats:
    """The weights with the least summed log loss + penalties . weights^2 / 2, where log odds = X @ weights + offsets.

    Targets run from 0 to 1. For an intercept, give X a column of ones.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss_and_gradient(weights: _Floats) -> tuple[float, _Floats]:
        odds = X @ weights + offsets
        loss = np.sum(np.logaddexp(0, odds) - targets * odds) + penalties @ weights**2 / 2
        return float(loss), (expit(odds) - targets) @ X + penalties * weights

    def hessian(weights: _Floats) -> _Floats:
        predicted = expit(X @ weights + offsets)
        return (X.T * (predicted * (1 - predicted))) @ X + np.diag(penalties)

    best: _Floats = minimize(loss_and_gradient, np.zeros(X.shape[1]), jac=True, hess=hessian, method="trust-exact").x
    return best
