"""Learning the network from candidates that are known to be right or wrong."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gofast.core.logistic import logistic_regression
from gofast.model.blend.network import Network, sigmoid

REGRESSION_FROM = 15  # Documents. With fewer, the fixed guess does better.
NETWORK_FROM = 5000  # Right candidates. With fewer, logistic regression does better.
HIDDEN_UNITS = 64
STEPS, ROUNDS, BATCH = 1920, 16, 256
WRONG_KEPT = 0.35  # Most candidates are plainly wrong, so the network learns as well from a share of them.
GUESS_DOCUMENTS = 10  # The fixed guess counts as this many labelled documents.
PENALTY = 8.0

_Batch = tuple[NDArray[np.float32], NDArray[np.bool_]]


def learn(signals: Mapping[str, NDArray[np.number]], right: NDArray[np.bool_], n_documents: int) -> Network:
    from threadpoolctl import threadpool_limits

    inputs = [name for name, values in signals.items() if name == "guess" or (values != values[:1]).any()]
    if n_documents < REGRESSION_FROM or not len(right):
        return Network.linear(["guess"], np.ones(1), 0)
    values = np.array([signals[name] for name in inputs], np.float32).T
    with threadpool_limits(1):  # Quicker for products this small, and the same result on any number of cores.
        if min(np.count_nonzero(right), np.count_nonzero(~right)) < NETWORK_FROM:
            return _regression(inputs, values, right, n_documents)
        return _perceptron(inputs, values, right)


def _regression(inputs: list[str], values: NDArray[np.float32], right: NDArray[np.bool_], n_documents: int) -> Network:
    """Each candidate is partly right and partly wrong: mostly as it was labelled, and a little as it was guessed.

    With a handful of documents the result is therefore close to the guess, which takes the more confident source.
    """
    guess = inputs.index("guess")
    doubt = GUESS_DOCUMENTS / n_documents
    targets = (right + doubt * sigmoid(values[:, guess]).astype(float)) / (1 + doubt)
    scales = np.where(np.arange(len(inputs)) == guess, 10.0, 1.0)  # The penalty then all but spares the guess.
    penalties = np.append(np.full(len(inputs), PENALTY / (1 + doubt)), 0)
    weights = logistic_regression(np.column_stack([values * scales, np.ones(len(values))]), targets, penalties)
    return Network.linear(inputs, weights[:-1] * scales, weights[-1])


def _perceptron(inputs: list[str], values: NDArray[np.float32], right: NDArray[np.bool_]) -> Network:
    """A fixed number of steps. The weights are averaged over the later rounds, which takes out the steps' noise."""
    random = np.random.default_rng(0)
    kept = np.flatnonzero(right | (random.random(len(right)) < WRONG_KEPT))
    bounds, values, right = (values.min(0), values.max(0)), values[kept], right[kept]
    centres, spreads = values.mean(0), values.std(0) + np.float32(0.05)
    standard = np.ascontiguousarray((values - centres) / spreads)

    batches = ((standard[chosen], right[chosen]) for chosen in random.integers(len(right), size=(STEPS, BATCH)))
    steps = perceptron_steps(batches, len(inputs), HIDDEN_UNITS, rate=0.005, penalty=0.02)
    rounds = list(islice(steps, STEPS // ROUNDS - 1, None, STEPS // ROUNDS))
    first, biases, outputs, offset = (np.mean(arrays, 0) for arrays in zip(*rounds[ROUNDS // 2 :], strict=True))
    weights = first.T / spreads
    return Network.of(inputs, bounds, weights, biases - weights @ centres, outputs[:, 0], offset + np.log(WRONG_KEPT))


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
        errors = sigmoid(hidden @ outputs + offset) - right[:, None]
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
