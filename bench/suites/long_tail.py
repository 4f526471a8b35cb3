"""Many rare codes.

TIB-SID is 90,452 library records in German and English, with 35,116 subjects. gofast solves an exact SVM for every code
on every row. PECOS's XR-Linear, at its defaults, saves work by training each code only on the rows near it in a tree of
codes, and drops small weights. Both get the same `ltc` matrix. The row for `gofast train` starts from the files, with
the vocabulary, and also fits the blend. Precision is on the 19,949 development records.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench import PEERS, Table, accuracy, data, gofast_command, measure, measure_command, trees
from bench.workloads import GROWING_SIZES, load

NAME, FOLDER = "tib-sid", "data/benchmarks/tib-sid"


def whole_command():
    from gofast import Model, read_documents

    with TemporaryDirectory() as folder:
        path, vocabulary = Path(folder, "model.gofast"), data.shared(f"{FOLDER}/vocabulary.tsv.gz")
        options = "--vocabulary", vocabulary, "--threads", 1, "--output", path
        taken = measure_command(gofast_command("train", data.shared(f"{FOLDER}/train.jsonl.gz"), *options), repeats=1)
        records = list(read_documents(data.shared(f"{FOLDER}/dev.jsonl.gz")))
        best = Model.load(path).suggest(records, top=5)
    ranked, labels = accuracy.codes_of(best), [record.codes for record in records]
    taken.figures = {f"P@{k}": accuracy.precision(ranked, labels, k) for k in (1, 5)}
    return taken


def one_positive_codes(clock, name):
    from gofast import train_svms

    X, Y = load(name)
    Y = Y[:, Y.getnnz(axis=0) == 1]
    for _ in clock:
        train_svms(X, Y, threads=1, prune=trees.PRUNE)
    return {"Codes": Y.shape[1]}


def run():
    training, top = Table("Training on TIB-SID"), Table("Top 10 on TIB-SID", per="record")
    records = load(f"{NAME}-test").X.shape[0]
    for name, prune in ((f"`train_svms(prune={trees.PRUNE})`", trees.PRUNE), ("`train_svms`, not pruned", 0)):
        trained, tested = trees.trained_and_tested(NAME, trees.gofast_training, trees.gofast_top, prune)
        training.add(name, trained)
        top.add("`top_k`" if prune else "`top_k`, not pruned", tested, items=records)
    trained, tested = trees.trained_and_tested(NAME, trees.xr_linear_training, trees.xr_linear_top, environment=PEERS)
    training.add("`gofast train`", whole_command())
    training.add_peer("XR-Linear", trained)
    top.add_peer("XR-Linear", tested, items=records)
    yield from (training, top)

    growth = Table("Codes with one positive", per="code")
    for rows in GROWING_SIZES:
        load(f"tib-sid-{rows}")  # Making it is no part of the peak.
        taken = measure(one_positive_codes, f"tib-sid-{rows}")
        growth.add(f"The first {rows:,} records", taken, items=taken.figures["Codes"])
    yield growth
