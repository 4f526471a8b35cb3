"""Against label trees.

XR-Linear and Omikuji save work by training each code only on the documents near it in a tree of codes. They run with
their defaults. All three get the same matrix: the training part of the 1970s set (11,853 abstracts, with the 3,919
headings that are on five or more). Precision is on the other 2,979 abstracts, whose PMID is a multiple of five.
"""

from tempfile import TemporaryDirectory

from bench import PEERS, Table, measure, trees
from bench.workloads import load

PRUNE = 0.05


def run():
    load("split")
    documents = load("split-test").X.shape[0]
    with TemporaryDirectory() as xr_linear, TemporaryDirectory() as omikuji:
        table = Table("Matrix to model", "gofast runs `train_svms`, which does not prune.")
        table.add("gofast", measure(trees.gofast_training, "split"))
        table.add_peer("XR-Linear", measure(trees.xr_linear_training, "split", xr_linear, environment=PEERS), target=3)
        table.add_peer("Omikuji", measure(trees.omikuji_training, "split", omikuji, environment=PEERS), target=3)
        yield table

        note = (
            f"The test part in one call. Like both peers, `gofast train` drops small weights: here, under {PRUNE}. "
            "XR-Linear is loaded for prediction only, in each of its fast layouts; Omikuji has its weights densified. "
            "gofast's peak includes training."
        )
        table = Table("Top 10 for a batch", note, per="document")
        table.add("gofast", measure(trees.gofast_top, "split", PRUNE), items=documents)
        table.add("gofast, not pruned", measure(trees.gofast_top, "split", 0), items=documents)
        for name, layout in (("binary search", "BINARY_SEARCH_CHUNKED"), ("hashed", "HASH_CHUNKED")):
            taken = measure(trees.xr_linear_top, "split", xr_linear, layout, environment=PEERS, seconds=1)
            table.add_peer(f"XR-Linear, {name}", taken, items=documents, target=5)
        taken = measure(trees.omikuji_top, "split", omikuji, environment=PEERS, seconds=1)
        table.add_peer("Omikuji", taken, items=documents, target=5)
        yield table
