"""Training.

The whole of `gofast train`, and the solver on two cores. Precision is on the standard split of the 1970s set: trained
on 11,853 abstracts, with thresholds from those alone, and tested on the 2,979 whose PMID is a multiple of five.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Table, data, gofast_command, measure, measure_command, shared, solvers
from bench.workloads import load

MEASURES = {"P@1": "P@1", "P@5": "P@5", "MAP@15": "MAP@15", "Micro-F1": "micro_f1"}


def on_dask(clock, name, n_workers):
    from distributed import Client, LocalCluster

    from gofast.batch import solve_codes
    from gofast.sparse import Rows
    from gofast.svm import SolverSettings

    X, Y = load(name)
    X, positives, settings = Rows.of(X), Rows.of(Y.T), SolverSettings(prune=0.05)
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=n_workers, **options) as cluster, Client(cluster) as client:
        client.run(exec, "import gofast.batch", {})
        for _ in clock:
            solve_codes(X, positives, settings, client=client)


def whole_commands(model):
    vocabulary = shared("data/mesh/descriptors.tsv.gz")

    def train(documents, *options):
        words = gofast_command("train", documents, "--vocabulary", vocabulary, "-o", model, "--threads", 1, *options)
        return measure_command(words, repeats=1)

    table = Table("Files to model", "The targets are a P@5 of 0.69, a micro-F1 of 0.52, and a peak under 1,000 MB.")
    taken = train(data.citations_file("train"), "--method", "svm")
    evaluate = gofast_command("evaluate", data.citations_file("test"), "--model", model, "--json")
    report = json.loads(subprocess.run(list(map(str, evaluate)), capture_output=True, check=True).stdout)
    table.add("The training part, SVMs", taken, figures={name: report[key] for name, key in MEASURES.items()})
    table.add("The PubMed file of 30,000, defaults", train(shared("data/mesh/pubmed20n0014.xml.gz")))
    return table


def run():
    with TemporaryDirectory() as folder:
        yield whole_commands(Path(folder, "model.gofast"))

    table = Table("Solving on two threads", "`train_svms` on the 1970s set.", basis="wall")
    n_codes = load("1970s").Y.shape[1]
    for name, threads, target in (("Two threads", 2, None), ("One thread", 1, 1.8)):
        taken = measure(solvers.gofast, "1970s", n_codes, threads, seconds=3)
        taken.figures = {}
        table.add(name, taken, target=target)
    yield table

    for title, name, target, remark in (
        ("100,000 rows", "synthetic-100000", 1.7, "One worker takes tens of seconds."),
        ("a job of seconds", "1970s", None, "Here the fixed costs show."),
    ):
        note = (
            f"All {load(name).Y.shape[1]:,} codes of the {name} set, on one-thread worker processes. {remark} The time "
            "includes sending the matrix and collecting the weights; the peak is the client's."
        )
        table = Table(f"Two Dask workers, {title}", note, basis="wall")
        two, one = (measure(on_dask, name, workers, repeats=3, seconds=40 / workers) for workers in (2, 1))
        table.add("Two workers", two)
        table.add("One worker", one, target=target)
        yield table
