"""The blend, beside Annif.

Whole commands on the standard split of the 1970s set: 11,853 abstracts to train, and the 2,979 whose PMID is a multiple
of five to test. Annif is its ensemble of Omikuji Bonsai and MLLM, weighted 3:1, at the threshold that is best for the
test part, which favours it. Rare codes have one to four training abstracts. The recent abstracts are 1,000 clinical
ones of decades later. Calibration error is the mean gap between score and precision, in ten bins. Annif's rows are
from an earlier run on the same machine.
"""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bench import Table, accuracy, annif_projects, data, gofast_command, measure_command, shared
from bench.ranker_sets import MESH

METHODS = {"blend": "The blend", "svm": "SVMs alone"}
TOP = 15


def train(method, model):
    options = "--vocabulary", shared(MESH), "--method", method, "--threads", 1, "--output", model
    return measure_command(gofast_command("train", data.citations_file("train"), *options), repeats=1)


def figures(ranked, assigned, labels):
    counts = Counter(code for citation in data.citations("train") for code in data.headings(citation))
    pairs = zip(ranked, labels, strict=True)
    rare = [code in own[:TOP] for own, gold in pairs for code in gold if 1 <= counts[code] <= 4]
    return {
        "Micro-F1": accuracy.micro_f1(assigned, labels),
        "MAP@15": accuracy.mean_average_precision(ranked, labels),
        "P@5": accuracy.precision(ranked, labels, 5),
        "R@15, rare codes": float(np.mean(rare)),
    }


def calibration_error(found, labels):
    pairs = [(each.score, each.code in gold) for own, gold in zip(found, labels, strict=True) for each in own]
    scores, right = np.array(pairs).T
    return float(np.abs(np.bincount((scores * 10).astype(int), scores - right)).sum() / len(scores))


def our_figures(model, calibrated):
    from gofast import read_documents

    test = list(read_documents(data.citations_file("test")))
    recent = list(read_documents(shared("data/mesh/citations-recent.jsonl.gz")))
    labels, recent_labels = [each.codes for each in test], [each.codes for each in recent]
    best, recent_best = model.suggest(test, TOP), model.suggest(recent, TOP)
    found = figures(accuracy.codes_of(best), accuracy.codes_of(model.suggest(test), assigned_only=True), labels)
    found["MAP@15, recent"] = accuracy.mean_average_precision(accuracy.codes_of(recent_best), recent_labels)
    if calibrated:
        found["Calibration error"] = calibration_error(best, labels)
        found["The same, recent"] = calibration_error(recent_best, recent_labels)
    return found


def annifs_figures():
    found, labels = annif_projects.suggestions(), list(map(data.headings, data.citations("test")))
    pairs = [(score, code in gold) for own, gold in zip(found, labels, strict=True) for code, score in own.items()]
    scores, right = np.array(sorted(pairs, reverse=True)).T
    threshold = scores[np.argmax(right.cumsum() / (np.arange(1, len(right) + 1) + sum(map(len, labels))))]
    ranked = [sorted(own, key=own.get, reverse=True) for own in found]
    return figures(ranked, [[code for code in own if own[code] >= threshold] for own in found], labels)


def run():
    from gofast import Model

    judged, training, suggesting = Table("Accuracy"), Table("Training the blend"), Table("Suggesting with the blend")
    with TemporaryDirectory() as folder:
        for method, name in METHODS.items():
            path = Path(folder, f"{method}.gofast")
            training.add(name, train(method, path), figures={"Model, MB": round(path.stat().st_size / 1e6)})
            words = gofast_command("suggest", data.citations_file("test"), "--model", path, "--threads", 1)
            suggesting.add(name, measure_command(words, repeats=3))
            judged.add(name, figures=our_figures(Model.load(path), calibrated=method == "blend"))
    judged.add_peer("Annif", figures=annifs_figures())
    training.add_peer("Annif", annif_projects.kept("train"))
    suggesting.add_peer("Annif", annif_projects.kept("suggest"))
    yield from (judged, training, suggesting)
