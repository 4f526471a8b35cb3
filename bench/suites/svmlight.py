"""In place of SVM Light.

Whole processes with default options, on the standard split in `atc` weights; on tiny files Python's start-up loses.
"All codes" is the time per code of one `gofast train` for 3,919 codes, beside a loop of `svm_learn` on 20 of them.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import Measurement, Table, data, gofast_command, measure_command, svm_light
from bench.workloads import even_sample, load, svm_light_rows, write_examples

SAMPLE = 20  # Codes.


def ours(program, *words):
    """What the script that pip 25.2 or later installs does."""
    return [sys.executable, "-c", f"from gofast.svmlight.{program} import script; script()", *words]


def theirs(program, *words):
    return [svm_light() / f"svm_{program}", *words]


def example_file(name, code, n_rows=None):
    def write(path):
        X, Y = load(name)
        write_examples(path, svm_light_rows(X[:n_rows]), Y[:n_rows, [code]])

    return data.made(f"svmlight/{name}-{code}-{n_rows}", write)


def one_code(subject, code, n_rows, folder):
    """The tables for learning and for classifying. Accuracy is on the test file."""
    training, test = (example_file(name, code, n_rows) for name in ("split", "split-test"))
    positive = np.array([line.startswith("+") for line in test.read_text().splitlines()])
    learning = Table(f"svm_learn, {subject}", brief=True)
    classifying = Table(f"svm_classify, {subject}", chart=False, brief=True)
    model, scores, timing = folder / "model", folder / "scores", {"repeats": 15, "seconds": 0.5}
    for name, side, add in (("gofast", ours, Table.add), ("SVM Light", theirs, Table.add_peer)):
        learnt = measure_command(side("learn", training, model), **timing)
        add(classifying, name, measure_command(side("classify", test, model, scores), **timing))
        add(learning, name, learnt, figures={"Accuracy": float(np.mean((np.loadtxt(scores) > 0) == positive))})
    return learning, classifying


def all_codes(folder):
    X, Y = load("split")
    rows, matrix, examples = svm_light_rows(X), folder / "matrix", folder / "examples"
    codes = (",".join(map(str, labels.indices)) for labels in Y.tocsr())
    matrix.write_text("".join(f"{own} {row}\n" for own, row in zip(codes, rows, strict=True)))
    training = gofast_command("train", matrix, "--threads", 1, "--output", folder / "all.gofast")
    table, seconds = Table("All codes", chart=False, brief=True), 0.0
    table.add("gofast", measure_command(training), items=Y.shape[1])
    for code in even_sample(Y.shape[1], SAMPLE):
        write_examples(examples, rows, Y[:, [code]])
        seconds += measure_command(theirs("learn", examples, folder / "model"), repeats=1).wall[0]
    table.add_peer("SVM Light", Measurement([seconds]), items=SAMPLE)
    return table


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from one_code("a rare code", load("split").Y.shape[1] // 2, None, folder)
        yield from one_code("the commonest code", 0, None, folder)
        yield from one_code("100 rows", 0, 100, folder)
        yield all_codes(folder)
