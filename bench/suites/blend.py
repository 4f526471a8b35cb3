"""The blend.

Trained on the 11,853 abstracts of the standard split, with thresholds from those alone. Annif is its ensemble of
Omikuji Bonsai and MLLM, weighted 3:1, with MLLM trained on 3,000 of the abstracts. Annif was run once and its results
and CPU times kept. Its micro-F1 is at the threshold that is best for the test part, which favours it.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Table, annif_projects, data, gofast_command, measure_command, shared, split_models

METHODS = {"blend": "The blend", "svm": "SVMs alone"}
TOP = 15


def judge(scorer, documents):
    from gofast.evaluation import Judged

    return Judged.of(scorer.score(documents, TOP), [document.codes for document in documents])


def judge_annif(documents):
    import numpy as np

    from gofast.evaluation import Judged
    from gofast.scores import Scores

    found = annif_projects.suggestions()
    codes, columns = np.unique([code for own in found for code in own], return_inverse=True)
    rows = np.repeat(np.arange(len(found)), [len(own) for own in found])
    values = np.array([value for own in found for value in own.values()])
    scores = Scores.from_entries(codes.tolist(), len(found), rows, columns, values, values > 0)
    judged = Judged.of(scores, [document.codes for document in documents])
    order = np.argsort(-scores.values)
    f = np.cumsum(judged.correct[order]) / (np.arange(1, len(order) + 1) + len(judged.known))
    assigned = judged.scores.values >= scores.values[order[f.argmax()]]
    return Judged(replace(judged.scores, assigned=assigned), judged.known)


def accuracy(judged, calibrated=False):
    import numpy as np

    ranking = judged.ranking([1, 5, TOP])
    figures = {"Micro-F1": judged.counts().micro()["f1"]}
    figures |= {name: float(ranking[name].mean()) for name in ("MAP@15", "P@1", "P@5")}
    if calibrated:
        shown = judged.scores.ranks <= TOP
        values, right = judged.scores.values[shown], judged.correct[shown]
        figures["Calibration error"] = float(
            np.abs(np.bincount((values * 10).astype(int), values - right)).sum() / len(values)
        )
    return figures


def recall_by_frequency(judged, frequencies):
    import numpy as np

    known = np.array([frequencies.get(code, 0) for code in judged.scores.codes])
    labels = known[judged.known & 0xFFFFFFFF]
    found = known[judged.scores.columns[judged.correct & (judged.scores.ranks <= TOP)]]
    bands = {"0": (0, 0), "1 to 4": (1, 4), "5 to 49": (5, 49), "50 or more": (50, np.inf)}
    return {
        name: float(np.sum((found >= low) & (found <= high)) / np.sum((labels >= low) & (labels <= high)))
        for name, (low, high) in bands.items()
    }


def run():
    from gofast import Model, read_documents

    training, suggesting = Table("Training the blend", "Whole commands."), Table("Suggesting with the blend")
    suggesting.note = (
        "Whole commands, for the 2,979 test abstracts. The target against the SVMs is at most 5x their time."
    )
    training.note += " The target against the SVMs is at most 4x their time."
    models = {}
    with TemporaryDirectory() as folder:
        for method, name in METHODS.items():
            path = Path(folder, f"{method}.gofast")
            training.add(
                name, split_models.train(method, path), figures={"Model, MB": round(path.stat().st_size / 1e6)}
            )
            words = gofast_command("suggest", data.citations_file("test"), "--model", path, "--threads", 1)
            suggesting.add(name, measure_command(words, repeats=3))
            models[name] = Model.load(path)
    training.add_peer("Annif", annif_projects.kept("train"), target=5)
    suggesting.add_peer("Annif", annif_projects.kept("suggest"), target=20)
    blend = models[METHODS["blend"]]
    scorers = models | {"The ranker alone": blend.blend.lexicon.ranker}

    test = list(read_documents(data.citations_file("test")))
    judged = {name: judge(scorer, test) for name, scorer in scorers.items()} | {"Annif": judge_annif(test)}
    note = (
        "The targets are 0.05 over the SVMs and 0.04 over Annif in micro-F1 and MAP@15, and a calibration error under "
        "0.03. That error is the mean gap between score and precision, in ten bins, over each abstract's best 15."
    )
    overall = Table("Accuracy on the standard split", note)
    rare = Table("Recall@15 by a code's training documents", "The target for 1 to 4 is twice the SVMs' recall.")
    frequencies = dict(zip(blend.codes, blend.frequencies.tolist(), strict=True))
    for name, found in judged.items():
        overall.add(name, figures=accuracy(found, calibrated=name == METHODS["blend"]))
        rare.add(name, figures=recall_by_frequency(found, frequencies))

    recent = Table("Accuracy on recent citations", "The same models, on 1,000 clinical abstracts of decades later.")
    documents = list(read_documents(shared("data/mesh/citations-recent.jsonl.gz")))
    for name, scorer in scorers.items():
        recent.add(name, figures=accuracy(judge(scorer, documents), calibrated=scorer is blend))
    yield from (overall, rare, recent, training, suggesting)
