"""Suggesting at scale (synthetic).

The models are the blends that the `million` suite has trained, and their SVMs alone.
"""

from bench import Table, gofast_command, measure, measure_command
from bench.errors import BenchError
from bench.suites.million import model_file
from bench.synthetic import synthetic_file
from bench.workloads import SYNTHETIC_SIZES

METHODS = {"blend": "The blend", "svm": "SVMs"}
STREAMS = {"blend": SYNTHETIC_SIZES, "svm": SYNTHETIC_SIZES[:2]}


def loading(clock, path):
    from gofast import Model

    Model.load(path)
    for _ in clock:
        Model.load(path)


def run():
    trained = [size for size in SYNTHETIC_SIZES if model_file(size, "svm").exists()]
    if not trained:
        raise BenchError("run the `million` suite first")
    note = "`Model.load`, once the file's checksums have been verified, which happens the first time that it is loaded."
    table = Table("Loading a model", note, basis="cpu")
    for method, name in METHODS.items():
        for size in trained:
            path = model_file(size, method)
            figures = {"Model, MB": round(path.stat().st_size / 1e6)}
            table.add(f"{name} from {size:,} citations", measure(loading, path), figures=figures)
    yield table

    note = (
        f"`gofast suggest` on all cores, to TSV, with the models from {trained[-1]:,}. The peak includes their pages."
    )
    table = Table("Streaming suggestions", note, per="document", basis="wall")
    for method, name in METHODS.items():
        for size in STREAMS[method]:
            words = gofast_command("suggest", synthetic_file(size), "--model", model_file(trained[-1], method))
            taken = measure_command(words, repeats=1)
            figures = {"Cores busy": taken.cpu[0] / taken.wall[0]}
            table.add(f"{name}, {size:,} citations", taken, items=size, figures=figures)
    yield table
