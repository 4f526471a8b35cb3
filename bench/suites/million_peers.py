"""Peers on up to a million citations (synthetic).

XR-Linear starts from a ready matrix and trains the codes that are on five or more citations. gofast's rows are those of
the section above, so they also include reading the text, the rarer codes, the blend and saving; their P@5 is that of
the SVMs alone. XR-Linear takes over an hour on the million, so it is run once for each size and its CPU time kept. The
times here were taken while the other core was busy, which can lengthen them.
"""

from bench import Table, trees
from bench.errors import BenchError
from bench.results import kept
from bench.suites.scale import exact_peers
from bench.workloads import SYNTHETIC_SIZES


def run():
    if not (training := kept(["million"])):
        raise BenchError("run the `million` suite first")
    for n_documents, ours in zip(SYNTHETIC_SIZES, training[0].tables[0].rows, strict=True):
        table = Table(f"Training on {n_documents:,} synthetic citations", basis="cpu")
        ours.measurement.figures = {"P@5": ours.measurement.figures["P@5 of its SVMs"]}
        table.add("gofast", ours.measurement)
        theirs = trees.xr_linear_once(f"synthetic-{n_documents}")
        del theirs.figures["P@1"]
        table.add_peer("XR-Linear", theirs)
        yield table
    table = exact_peers(1_000_000, 264, 8, target=20)
    table.basis = "cpu"
    yield table
