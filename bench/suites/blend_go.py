"""The blend on few labels.

Five folds of 268 GO abstracts, without protein binding; most codes have one abstract. It is not a clean test: the
ranker's weights were fitted on half of it, and it helped to choose the blend's settings.
"""

from functools import partial

from bench import Table, ranker_sets, shared

MEASURES = {"Micro-F1": "micro_f1", "MAP@15": "MAP@15", "P@1": "P@1", "R@20": "R@20"}


def run():
    from gofast import Model, Ranker, Vocabulary
    from gofast.evaluation.protocols import cross_validate

    vocabulary = Vocabulary.load(shared(ranker_sets.GO))
    documents = [each for part in ("tuning", "test") for each in ranker_sets.go_documents(vocabulary, part)]
    ranker = Ranker.load(shared(ranker_sets.GO))
    trainers = {
        "The blend": partial(Model.train, vocabulary=vocabulary),
        "SVMs alone": partial(Model.train, vocabulary=vocabulary, method="svm"),
        "The ranker alone": lambda _: ranker,
    }
    table = Table("GO by cross-validation")
    for name, train in trainers.items():
        report = cross_validate(train, documents, 5, vocabulary=vocabulary, exclude=[ranker_sets.PROTEIN_BINDING])
        table.add(name, figures={column: report[key] for column, key in MEASURES.items()})
    commonest = {column: report.commonest[key] for column, key in MEASURES.items() if key in report.commonest}
    table.add("Always the commonest codes", figures=commonest)
    yield table
