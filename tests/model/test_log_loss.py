"""The blend's two learners, against scikit-learn's."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from gofast.core.logistic import logistic_regression
from gofast.model.blend.learning import perceptron_steps

random = np.random.default_rng(0)
X = random.normal(size=(640, 5)).astype(np.float32)
PROBABILITIES = 1 / (1 + np.exp(-(X[:, 0] * X[:, 1] + 2 * X[:, 2] - 1.0).astype(float)))


def test_regression_takes_a_target_as_partly_right_and_partly_wrong():
    oracle = LogisticRegression(C=1 / 8, solver="newton-cholesky", tol=1e-10)
    oracle.fit(
        np.tile(X.astype(float), (2, 1)), np.repeat([1, 0], len(X)), np.concatenate([PROBABILITIES, 1 - PROBABILITIES])
    )
    weights = logistic_regression(np.column_stack([X, np.ones(len(X))]), PROBABILITIES, np.array([8.0] * 5 + [0]))
    assert weights == pytest.approx([*oracle.coef_[0], *oracle.intercept_], abs=1e-5)


def test_perceptron_takes_the_same_steps():
    right = PROBABILITIES > 0.5
    oracle = MLPClassifier((8,), batch_size=32, learning_rate_init=0.01, alpha=2, shuffle=False, random_state=0)
    oracle.partial_fit(X, right, classes=[False, True])
    *_, last = perceptron_steps(zip(np.split(X, 20), np.split(right, 20), strict=True), 5, 8, rate=0.01, penalty=2)
    expected = [array for layer in zip(oracle.coefs_, oracle.intercepts_, strict=True) for array in layer]
    for ours, theirs in zip(last, expected, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-5)  # Twenty steps' rounding, in 32 bits.


def test_training_needs_no_scikit_learn():
    script = """
import sys
sys.modules["sklearn"] = None
import gofast
papers = [gofast.Document(str(n), abstract=f"topic{n % 3} word{n}", codes=(f"T{n % 3}",)) for n in range(60)]
print(gofast.Model.train(papers).suggest(["topic1"], top=1)[0][0].code)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "T1\n", done.stderr
