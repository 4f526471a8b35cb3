"""Suggesting at scale (synthetic).

The models are the SVMs that the `million` suite has trained.
"""

from bench import Table, gofast_command, measure, measure_command
from bench.errors import BenchError
from bench.suites.million import model_file
from bench.synthetic import synthetic_file
from bench.workloads import SYNTHETIC_SIZES


def loading(clock, path):
    from gofast import Model

    Model.load(path)
    for _ in clock:
        Model.load(path)


def run():
    trained = [size for size in SYNTHETIC_SIZES if model_file(size).exists()]
    if not trained:
        raise BenchError("run the `million` suite first")
    note = "`Model.load`, once the file's checksums have been verified, which happens the first time that it is loaded."
    table = Table("Loading a model", note, basis="cpu")
    for size in trained:
        figures = {"Model, MB": round(model_file(size).stat().st_size / 1e6)}
        table.add(f"From {size:,} citations", measure(loading, model_file(size)), figures=figures)
    yield table

    note = f"`gofast suggest` on all cores, to TSV, with the model from {trained[-1]:,}. The peak includes its pages."
    table = Table("Streaming suggestions", note, per="document", basis="cpu")
    for size in SYNTHETIC_SIZES:
        words = gofast_command("suggest", synthetic_file(size), "--model", model_file(trained[-1]))
        table.add(f"{size:,} citations", measure_command(words, repeats=1), items=size)
    yield table
