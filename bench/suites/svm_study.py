"""The SVM paper's threshold experiment.

`gofast experiment svm --table 2` on MeSH branches A, C and G of the 1970s set: five splits with four folds each.
"""

import json
import re
import tempfile
from itertools import cycle
from pathlib import Path

from bench import Table, gofast_command, measure, measure_command, peers, shared, svm_light

BRANCHES = ("A", "C", "G")
CITATIONS, DESCRIPTORS = "data/mesh/citations-1970s.jsonl.gz", "data/mesh/descriptors.tsv.gz"
EVERY = 20  # SVM Light gets one task for every so many codes.


def sampled_tasks():
    """The rows, in SVM Light's notation, and the positives of an even sample of the experiment's own tasks."""
    from gofast import Vocabulary, read_documents, weight
    from gofast.corpus.labelled import labelled
    from gofast.experiments.svm.data import Dataset
    from gofast.experiments.svm.hierarchy import HierarchyStudy
    from gofast.experiments.svm.settings import Settings
    from gofast.experiments.svm.splits import Trainer
    from gofast.progress import SILENT

    vocabulary = Vocabulary.load(shared(DESCRIPTORS))
    everything = Dataset.read(labelled(read_documents(shared(CITATIONS)), None, vocabulary), 1, SILENT)
    for branch in BRANCHES:
        own = everything.within(branch, vocabulary, Settings().min_documents)
        splits = HierarchyStudy(branch, "", own, vocabulary, Settings(), Trainer(1)).splits
        X, Y = weight(own.counts).to_scipy(), own.labels.to_scipy().toarray()
        pairs = [f"{column + 1}:{value:.8g}" for column, value in zip(X.indices.tolist(), X.data.tolist(), strict=True)]
        rows = [" ".join(pairs[X.indptr[row] : X.indptr[row + 1]]) for row in range(X.shape[0])]
        cuts = cycle(cut for split in splits for cut in (split.test, *split.folds))
        for code, cut in zip(own.sizes.argsort()[EVERY // 2 :: EVERY], cuts, strict=False):
            yield [rows[row] for row in cut.train], Y[cut.train, code]


def svm_learn(clock):
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for rows, positive in sampled_tasks():
            lines = (f"{'+1' if label else '-1'} {row}\n" for label, row in zip(positive, rows, strict=True))
            Path(folder, "examples").write_text("".join(lines))
            said = peers.run(svm_light() / "svm_learn", "examples", "model", cwd=folder)
            seconds.append(float(re.findall(r"Runtime in cpu-seconds: ([\d.]+)", said)[0]))
    clock.record(sum(seconds))
    return {"SVMs": len(seconds)}


def run():
    with tempfile.TemporaryDirectory() as folder:
        words = [shared(CITATIONS), "--vocabulary", shared(DESCRIPTORS), "--table", 2, "--threads", 1]
        words += [f"--hierarchy={branch}" for branch in BRANCHES]
        ours = measure_command(gofast_command("experiment", "svm", *words, "--output", folder, "--quiet"), repeats=1)
        results = json.loads(Path(folder, "results.json").read_text())
    theirs, trained = measure(svm_learn), results["settings"]["svms_trained"]

    table = Table(
        "The threshold experiment",
        "One thread. gofast's time is the whole command's, from reading the files to writing the report. SVM Light's "
        "is only what its solver reports, on a sample of the same tasks, even from the rarest code to the commonest.",
        per="SVM",
    )
    table.add("gofast", ours, items=trained, figures={"SVMs": trained})
    table.add_peer("SVM Light", theirs, items=theirs.figures["SVMs"], target=50)
    yield table

    table = Table("What the threshold experiment finds", "Means over codes and splits.", chart=False)
    for row in results["tables"]["table2-hierarchy-threshold-atc"]:
        if row["split"] == "mean":
            figures = {name.capitalize(): row[name] for name in ("threshold", "recall", "precision", "F")}
            table.add(f"Branch {row['hierarchy']}", figures=figures)
    yield table
