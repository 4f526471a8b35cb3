"""Training on up to a million citations (synthetic).

The whole of `gofast train` with its default method, the blend, from a JSON Lines file to a saved model, on one thread.
Every code with a positive is trained. The synthetic codes have no names, so the ranker takes no part. "SVMs" is the
stage that solves them, and "the rest" is all that follows: the index, the blend, thresholds and saving. Precision is on
2,000 further synthetic citations. It says nothing of real data, since citations made from one original are more alike
than real ones.
"""

import time
from contextlib import contextmanager
from dataclasses import replace

import msgspec
import numpy as np

from bench import WORK, Table, data, measure
from bench.synthetic import synthetic_file
from bench.workloads import SYNTHETIC_SIZES
from gofast import Model
from gofast.batch import checkpoints_of, clear_checkpoints
from gofast.cli import parse
from gofast.cli.console import Console

SVM_THRESHOLD = -0.7


class Stopwatch(Console):
    """Keeps each step's CPU seconds."""

    def __init__(self):
        super().__init__()
        self.seconds = {}

    @contextmanager
    def step(self, name, total=None):
        start = time.process_time()
        yield lambda finished: None
        self.seconds[name] = time.process_time() - start

    def note(self, message):
        pass


def model_file(n_documents, method):
    (WORK / "models").mkdir(parents=True, exist_ok=True)
    return WORK / f"models/synthetic-{n_documents}-{method}.gofast"


def train(clock, documents, output):
    clear_checkpoints(checkpoints_of(output))  # Or a run that was stopped would shorten this one.
    arguments, watch = parse(["train", documents, "--output", output, "--threads", "1"]), Stopwatch()
    for _ in clock:
        arguments.run(arguments, watch)
    reading, solving = watch.seconds["Reading documents"], watch.seconds["Solving codes"]
    return {"Reading, s": reading, "SVMs, s": solving, "The rest, s": clock.measurement.cpu[0] - reading - solving}


def svms_of(blend):
    """The model that `--method svm` with a fixed threshold makes of the same SVMs."""
    settings = blend.record.settings | {"method": "svm", "threshold": SVM_THRESHOLD}
    record = msgspec.structs.replace(blend.record, settings=settings, thresholds={"all": SVM_THRESHOLD})
    return replace(blend, blend=None, record=record, thresholds=np.full_like(blend.thresholds, SVM_THRESHOLD))


def precision_at_five(model):
    test = data.read_lines(synthetic_file(2_000, seed=1))
    best = model.suggest(list(map(data.text, test)), top=5)
    hits = sum(found.code in data.headings(each) for each, five in zip(test, best, strict=True) for found in five)
    return hits / 5 / len(test)


def run():
    table = Table("Files to model, as the data grows", "The target is under 6,000 MB for a million.", basis="cpu")
    for n_documents in SYNTHETIC_SIZES:
        path = model_file(n_documents, "blend")
        taken = measure(train, synthetic_file(n_documents), path, repeats=1)
        blend = Model.load(path)
        svms = svms_of(blend)
        svms.save(model_file(n_documents, "svm"))
        figures = {
            "Codes": len(blend.codes),
            "SVM ms a code": 1000 * taken.figures["SVMs, s"] / len(blend.codes),
            "Words": blend.index.n_features,
            "Model, MB": round(path.stat().st_size / 1e6),
            "P@5": precision_at_five(blend),
            "P@5 of its SVMs": precision_at_five(svms),
        }
        table.add(f"{n_documents:,} citations", taken, figures=figures)
    yield table
