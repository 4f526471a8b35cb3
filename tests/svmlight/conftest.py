import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from gofast.svmlight import classify as classify_command
from gofast.svmlight import learn as learn_command


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def _runner(main, capsys):
    def run(*words, status=0):
        returned = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert returned == status, printed.err
        assert printed.err.count("\n") <= 1
        return printed

    return run


@pytest.fixture
def learn(capsys):
    return _runner(learn_command.main, capsys)


@pytest.fixture
def classify(capsys):
    return _runner(classify_command.main, capsys)


@pytest.fixture
def scores(learn, classify):
    """Trains on a text with some flags, and returns the scores of another text, or of the same."""

    def train_and_score(training, *flags, test=None):
        Path("train").write_bytes(training.encode())
        Path("test").write_bytes((training if test is None else test).encode())
        learn(*flags, "train")
        classify("test", "svm_model")
        return np.loadtxt("svm_predictions", ndmin=1)

    return train_and_score


@pytest.fixture
def generated():
    """Makes a noisy problem with both classes: its arrays, and its text as an example file."""

    def make(seed, rows=40, features=8):
        random = np.random.default_rng(seed)
        X = (random.normal(size=(rows, features)) * (random.random((rows, features)) < 0.6)).round(3)
        y = np.where(X @ random.normal(size=features) + random.normal(size=rows) > 0.5, 1, -1)
        y[:4] = 1, 1, -1, -1
        costs = random.choice([0.5, 1, 2], rows) if seed % 2 else np.ones(rows)
        text = "".join(
            f"{label:+d} cost:{cost} {' '.join(f'{j + 1}:{row[j]}' for j in row.nonzero()[0])}\n"
            for label, cost, row in zip(y, costs, X, strict=True)
        )
        return SimpleNamespace(X=X, y=y, costs=costs, text=text)

    return make


@pytest.fixture(scope="session")
def svm_light():
    """Runs one of the real programs, and returns what it prints."""
    if "GOFAST_SVM_LIGHT" not in os.environ:
        pytest.skip("set GOFAST_SVM_LIGHT to the folder of SVM Light's svm_learn and svm_classify")
    folder = Path(os.environ["GOFAST_SVM_LIGHT"]).resolve()

    def run(program, *words):
        return subprocess.check_output([folder / program, *words], stdin=subprocess.DEVNULL, text=True, timeout=20)

    return run
