"""In place of SVM Light.

Whole processes, from start-up to the written file, with default options. The files hold the 1970s set in `atc` weights:
11,853 rows to learn from and 2,979 to classify. The rare code is the median one; the common code is the commonest.
"""

import compileall
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import Measurement, Table, data, gofast_command, measure_command, peers, svm_light
from bench.workloads import even_sample, load

SAMPLE = 20  # Codes.


def pairs(row):
    return " ".join(f"{j + 1}:{x:.8g}" for j, x in zip(row.indices.tolist(), row.data.tolist(), strict=True))


def example_file(name, workload, code, rows=slice(None)):
    def write(path):
        X, Y = load(workload)
        with path.open("w") as file:
            for row, label in zip(X[rows], Y[:, [code]].toarray().ravel()[rows], strict=True):
                print("+1" if label else "-1", pairs(row), file=file)

    return data.made(f"svmlight/{name}", write)


def ours(program, *words):
    """What the script that pip 25.2 or later installs does."""
    return [sys.executable, "-c", f"from gofast.svmlight.{program} import script; script()", *words]


def theirs(program, *words):
    return [svm_light() / f"svm_{program}", *words]


def accuracy(examples, predictions):
    signs = np.array([float(line.split(maxsplit=1)[0]) for line in examples.read_text().splitlines()])
    return float(np.mean((np.loadtxt(predictions) > 0) == (signs > 0)))


def compare(subject, training, tests, folder, target=None):
    """A table for learning, then one for classifying each of `tests`, {title: file}."""
    sides = {"gofast": ours, "SVM Light": theirs}
    timing = {"repeats": 15, "seconds": 0.5}
    learning = {name: measure_command(side("learn", training, folder / name), **timing) for name, side in sides.items()}
    for number, (title, test) in enumerate(tests.items()):
        classifying = {
            name: measure_command(side("classify", test, folder / name, folder / f"{name}.out"), **timing)
            for name, side in sides.items()
        }
        difference = np.abs(np.subtract(*(np.loadtxt(folder / f"{name}.out") for name in sides))).max()
        figures = {name: {"Accuracy": accuracy(test, folder / f"{name}.out")} for name in sides}
        figures["gofast"]["Largest score difference"] = f"{difference:.4f}"
        for heading, taken in [(f"svm_learn, {subject}", learning), (f"svm_classify, {title}", classifying)][number:]:
            table = Table(heading, chart=target is not None and number == 0)
            table.add("gofast", taken["gofast"], figures=figures["gofast"])
            table.add_peer("SVM Light", taken["SVM Light"], figures=figures["SVM Light"], target=target)
            if subject == "100 rows":
                table.add("Python's start-up alone", measure_command([sys.executable, "-c", "pass"], **timing))
            yield table


def matrix_file(workload):
    def write(path):
        X, Y = load(workload)
        with path.open("w") as file:
            for row, labels in zip(X, Y.tocsr(), strict=True):
                print(",".join(map(str, labels.indices)), pairs(row), file=file)

    return data.made(f"svmlight/{workload}.matrix", write)


def all_codes(folder):
    """One `gofast train`, against `svm_learn` on an even sample of the codes."""
    from sklearn.metrics import average_precision_score

    from gofast import Model, read_documents

    n_codes = load("split").Y.shape[1]
    sample = even_sample(n_codes, SAMPLE).tolist()
    command = gofast_command(
        "train", matrix_file("split"), "--method", "svm", "--threads", 1, "--quiet", "--output", folder / "all"
    )
    training = measure_command(command, repeats=3, seconds=4)
    model, tests = Model.load(folder / "all"), list(read_documents(matrix_file("split-test")))
    columns = [model.codes.index(str(code)) for code in sample]
    scores = {"gofast": model.index.dense(model.vectorizer.rows(tests), intercepts=model.intercepts)[:, columns].T}

    loop, scores["SVM Light"] = Measurement([0.0], [0.0]), []
    rows = [pairs(row) for row in load("split").X]
    for labels in load("split").Y[:, sample].toarray().T:
        (folder / "examples").write_text(
            "".join(f"{2 * y - 1:+.0f} {row}\n" for y, row in zip(labels, rows, strict=True))
        )
        one = measure_command(theirs("learn", folder / "examples", folder / "one"), repeats=1)
        loop = Measurement([loop.wall[0] + one.wall[0]], [loop.cpu[0] + one.cpu[0]], max(loop.peak, one.peak))
        peers.run(
            *theirs(
                "classify", example_file("rare.split-test", "split-test", n_codes // 2), folder / "one", folder / "out"
            )
        )
        scores["SVM Light"].append(np.loadtxt(folder / "out"))

    truth = load("split-test").Y[:, sample].toarray().T.ravel()
    figures = {
        name: {"Average precision": average_precision_score(truth, np.ravel(own))} for name, own in scores.items()
    }
    note = (
        f"`gofast train` on one matrix file of all {n_codes:,} codes, with default pruning and thresholds. `svm_learn` "
        f"on an even sample of {SAMPLE}, whose files are ready. The precision is over those codes' pooled test scores."
    )
    table = Table("All codes, against a loop of svm_learn", note, per="code")
    table.add("gofast", training, items=n_codes, figures=figures["gofast"])
    table.add_peer("SVM Light", loop, items=SAMPLE, target=500, figures=figures["SVM Light"])
    return table


def run():
    import gofast

    compileall.compile_dir(Path(gofast.__file__).parent, quiet=2)  # As an installation does.
    median = load("split").Y.shape[1] // 2
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, code in (("rare", median), ("common", 0)):
            training, test = (example_file(f"{kind}.{part}", part, code) for part in ("split", "split-test"))
            tests = {f"a {kind} code": test, f"a {kind} code, 11,853 rows": training}
            yield from compare(f"a {kind} code", training, tests, folder, target=5)
        yield all_codes(folder)
        small = example_file("small", "split", 0, slice(100))
        yield from compare("100 rows", small, {"100 rows": small}, folder)
        dense = [example_file(f"dense.{start}", "embeddings", 0, slice(start, start + 2000)) for start in (0, 2000)]
        yield from compare("2,000 dense rows of 384", dense[0], {"2,000 dense rows of 384": dense[1]}, folder)
