"""Growth, on synthetic citations.

`Model.train` with its defaults, from a file to a saved blend. The citations copy the statistics of the 1970s set, and
lack a real long tail, so they serve [sizing](sizing.md) and no comparison. The last column is what a second thread adds
to the peak of `train_svms`, on an even sample of 1,024 codes.
"""

import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Table, measure
from bench.synthetic import synthetic_file
from bench.table import duration
from bench.workloads import SYNTHETIC_SIZES, load
from gofast import Model, Progress, read_documents, train_svms

SAMPLE = 1024  # Codes.


class Stopwatch(Progress):
    """Keeps each step's seconds."""

    def __init__(self):
        self.seconds = {}

    @contextmanager
    def step(self, name, total=None):
        start = time.perf_counter()
        yield lambda finished: None
        self.seconds[name] = time.perf_counter() - start


def training(clock, documents):
    watch = Stopwatch()
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.gofast")
        for _ in clock:
            model = Model.train(read_documents(documents, threads=1), threads=1, progress=watch)
            model.save(path)
        size = path.stat().st_size
    reading, solving = watch.seconds["Reading documents"], watch.seconds["Solving codes"]
    return {
        "Reading": duration(reading),
        "SVMs": duration(solving),
        "The rest": duration(clock.measurement.wall[0] - reading - solving),
        "Codes": len(model.codes),
        "Model": f"{size / 1e6:,.0f} MB",
    }


def solving(clock, name, threads):
    X, Y = load(name).sample(SAMPLE)
    for _ in clock:
        train_svms(X, Y, threads=threads, prune=0.05)


def run():
    table = Table("Citations")
    for n_documents in SYNTHETIC_SIZES:
        name = f"synthetic-{n_documents}"
        words = load(name).X.shape[1]
        one, two = (measure(solving, name, threads, repeats=1).peak for threads in (1, 2))
        figures = {"Words": words, "Second thread": f"{(two - one) / 1e6:,.0f} MB"}
        table.add(f"{n_documents:,}", measure(training, synthetic_file(n_documents), repeats=1), figures=figures)
    yield table
