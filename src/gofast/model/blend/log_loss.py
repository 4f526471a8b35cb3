"""Minimising log loss, for the blend's two shapes of model. scikit-learn has both, but it is optional."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from gofast.model.blend.network import chances

_Vector = NDArray[np.float64]
_Batch = tuple[NDArray[np.float32], NDArray[np.bool_]]


def logistic_regression(X: NDArray[np.floating], targets: _Vector, penalty: float) -> tuple[_Vector, float]:
    """The weights and intercept with the least summed log loss + penalty |weights|^2 / 2. Targets run from 0 to 1."""
    from scipy.optimize import minimize
    from scipy.special import expit

    penalties = np.append(np.full(X.shape[1], penalty), 0)
    X = np.column_stack([X, np.ones(len(X))])  # Under the same name, so that the caller's copy can be freed.

    def loss_and_gradient(point: _Vector) -> tuple[float, _Vector]:
        odds = X @ point
        loss = np.sum(np.logaddexp(0, odds) - targets * odds) + penalties @ point**2 / 2
        return loss, (expit(odds) - targets) @ X + penalties * point

    def hessian(point: _Vector) -> NDArray[np.float64]:
        predicted = expit(X @ point)
        return (X.T * (predicted * (1 - predicted))) @ X + np.diag(penalties)

    best = minimize(loss_and_gradient, np.zeros(len(penalties)), jac=True, hess=hessian, method="trust-exact").x
    return best[:-1], best[-1]


def perceptron_steps(
    batches: Iterable[_Batch], n_inputs: int, n_hidden: int, rate: float, penalty: float
) -> Iterator[list[NDArray[np.float32]]]:
    """Take a step of Adam (Kingma and Ba 2015) for each batch, on its summed log loss + penalty |weights|^2 / 2.

    Yields [weights, biases, outputs, offset], where log odds = offset + max(0, biases + x @ weights) @ outputs.
    """
    random = np.random.RandomState(0)
    arrays = [
        (random.uniform(-1, 1, shape) * np.sqrt(6 / (fan_in + fan_out))).astype(np.float32)  # Glorot's start.
        for fan_in, fan_out in ((n_inputs, n_hidden), (n_hidden, 1))
        for shape in ((fan_in, fan_out), fan_out)
    ]
    means, squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))
    for step, (X, right) in enumerate(batches, 1):
        weights, biases, outputs, offset = arrays
        hidden = np.maximum(X @ weights + biases, 0)
        errors = chances(hidden @ outputs + offset) - right[:, None]
        hidden_errors = errors * outputs.T * (hidden > 0)
        sums = (
            X.T @ hidden_errors + penalty * weights,
            hidden_errors.sum(axis=0),
            hidden.T @ errors + penalty * outputs,
            errors.sum(axis=0),
        )
        gradients = [total / len(X) for total in sums]
        means = [0.9 * mean + 0.1 * gradient for mean, gradient in zip(means, gradients, strict=True)]
        squares = [0.999 * square + 0.001 * gradient**2 for square, gradient in zip(squares, gradients, strict=True)]
        size = rate * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        arrays = [
            array - size * mean / (np.sqrt(square) + 1e-8)
            for array, mean, square in zip(arrays, means, squares, strict=True)
        ]
        yield arrays
