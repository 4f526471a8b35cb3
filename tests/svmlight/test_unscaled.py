"""On features of any size, the model in the file is the one that was solved, and the one that the report describes."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

COLUMNS = {
    "incomes and prices": [(1e4, 2e5), (1e5, 9e5)],
    "years and Unix times": [(1990, 2025), (1.5e9, 1.7e9)],
    "Unix times of one day": [(1.7e9, 1.7e9 + 86400)],
}


def write_problem(ranges, rows=120, first_id=1):
    """Two standard normal columns, then a uniform one for each range. All of them bear on the label."""
    random = np.random.default_rng(0)
    columns = [*random.normal(size=(2, rows)), *(random.uniform(*ends, rows) for ends in ranges)]
    X = np.column_stack(columns).astype(np.float32).astype(float)
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    y = np.where(standard.sum(axis=1) + random.normal(size=rows) > 0, 1, -1)
    lines = (" ".join(f"{number}:{value!r}" for number, value in enumerate(row, first_id)) for row in X.tolist())
    Path("train").write_text("".join(f"{label} {line}\n" for label, line in zip(y, lines, strict=True)))
    return standard, y


def least_loss(X, y):
    """The least hinge loss of any linear model."""
    rows, width = X.shape
    constraints = -np.column_stack([X * y[:, None], y, np.eye(rows)])
    bounds = [(None, None)] * (width + 1) + [(0, None)] * rows
    return linprog([0] * (width + 1) + [1] * rows, constraints, -np.ones(rows), bounds=bounds).fun


def assert_describes_the_predictions(report, y, within=1e-3):
    margins = y * np.loadtxt("predictions")
    assert f"({np.count_nonzero(margins <= 0)} misclassified" in report
    loss = np.maximum(0, 1 - margins).sum()
    assert float(re.search(r"loss=(\S+)", report)[1]) == pytest.approx(loss, abs=within)
    return loss


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("columns", COLUMNS)
def test_the_file_holds_the_optimum(learn, classify, columns, C):
    standard, y = write_problem(COLUMNS[columns])
    printed = learn("-c", C, "train", "model")
    assert printed.err == ""
    classify("train", "model", "predictions")
    # The penalty on the two small features' weights costs a little loss.
    assert assert_describes_the_predictions(printed.out, y) == pytest.approx(least_loss(standard, y), rel=0.02)


@pytest.mark.parametrize("flags", ["-c 0.0001", "-c 1", "-c 1 -b 0", "-c 1 -i 2"])
@pytest.mark.parametrize("columns", COLUMNS)
def test_the_report_is_true_under_svm_lights_classifier(svm_light, learn, columns, flags):
    _, y = write_problem(COLUMNS[columns])
    report = learn(*flags.split(), "train", "model").out
    svm_light("svm_classify", "train", "model", "predictions")
    assert_describes_the_predictions(report, y)


def test_one_vector_keeps_large_ids_and_the_alphas(learn, classify):
    _, y = write_problem(COLUMNS["years and Unix times"], first_id=2_000_000_000)
    report = learn("-c", 1, "-a", "alphas", "train", "model").out
    assert "one weight vector" in report
    assert f"Number of SV: {np.count_nonzero(np.loadtxt('alphas'))} " in report
    assert "(1 support vectors read)" in classify("train", "model", "predictions").out
    assert_describes_the_predictions(report, y)


def test_leave_one_out_is_as_on_scaled_features(learn):
    """A feature's size only changes the penalty on its weight, which is already slight at the smaller size."""
    estimates = []
    for ranges in ([(1e6, 2e7), (1e7, 9e7)], [(10, 200), (100, 900)]):
        write_problem(ranges, rows=60)
        estimates.append(re.findall("Leave-one-out.*", learn("-c", 1, "-x", 1, "-o", 2, "train").out))
    assert len(estimates[0]) == 3
    assert estimates[0] == estimates[1]


def test_a_model_that_no_file_can_hold_is_said_to_fall_short(learn, classify):
    """Without a bias, only the small difference of two large weights tells these rows apart."""
    Path("train").write_text("+1 1:1700001024 2:1700000000\n-1 1:1700000000 2:1700000640\n")
    printed = learn("-c", 1, "-b", 0, "-e", 1e-6, "train", "model")
    assert "short of -e 1e-06" in printed.err
    classify("train", "model", "predictions")
    # The support vectors' terms cancel so far that one rounding of a double moves a score by 0.0008.
    assert_describes_the_predictions(printed.out, np.array([1, -1]), within=4e-3)
