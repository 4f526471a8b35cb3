"""Peers on up to a million citations (synthetic).

XR-Linear starts from a ready matrix and trains the codes that are on five or more citations. gofast's rows are those of
the section above, so they also include reading the text, the rarer codes, the thresholds and saving. Set
`GOFAST_BENCH_TREES=1000000` to run XR-Linear on the million too, which takes it an hour or more.
"""

import os

from bench import Table, trees
from bench.errors import BenchError
from bench.results import kept
from bench.suites.scale import exact_peers
from bench.workloads import SYNTHETIC_SIZES


def run():
    if not (training := kept(["million"])):
        raise BenchError("run the `million` suite first")
    for n_documents, ours in zip(SYNTHETIC_SIZES, training[0].tables[0].rows, strict=True):
        if n_documents <= int(os.environ.get("GOFAST_BENCH_TREES", 100_000)):
            table = Table(f"Training on {n_documents:,} synthetic citations", basis="cpu")
            ours.measurement.figures = {name: ours.measurement.figures[name] for name in ("P@1", "P@5")}
            table.add("gofast", ours.measurement)
            table.add_peer("XR-Linear", trees.xr_linear_once(f"synthetic-{n_documents}"))
            yield table
    table = exact_peers(1_000_000, 264, 8, target=20)
    table.basis = "cpu"
    yield table
