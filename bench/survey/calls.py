"""Every name in docs/reference.md that does any work."""

import os
import re
from collections import deque
from functools import cached_property
from pathlib import Path
from statistics import median

import gofast
from bench import Clock, Table, measure, shared
from bench.data import ROOT
from bench.report import duration
from bench.survey.inputs import GAF, GO, MESH, ONE, SET, SIZES, SMALL, documents_file

# Results, attributes, errors and hooks.
NO_WORK = {
    *("Term", "Suggestion", "LinearModels", "coef_", "intercept_", "classes_", "Progress", "Progress.note"),
    *("Progress.step", "GofastError", "InputError", "GofastWarning", "ConvergenceWarning"),
}
COMMON_CODES = 100

# Each row is a name, its columns, and a statement in which `gofast`'s names and those of Given are known.
ROWS = [
    ("Document", SIZES, "[Document(each.id, each.title, each.abstract) for each in documents]"),
    ("read_documents", SIZES, "deque(read_documents(path, threads=1), 0)"),
    ("read_annotations", [ONE], "read_annotations(gaf)"),
    ("Vocabulary", [ONE], "Vocabulary(mesh.values())"),
    ("Vocabulary.load", [ONE], "Vocabulary.load(go_file)"),
    ("Vocabulary.name", SMALL, "list(map(mesh.name, codes))"),
    ("Vocabulary.resolve", SMALL, "list(map(mesh.resolve, codes))"),
    ("Vocabulary.ancestors", SMALL, "list(map(mesh.ancestors, codes))"),
    ("Vocabulary.descendants", SMALL, "list(map(mesh.descendants, codes))"),
    ("Vocabulary.hierarchy", SMALL, "list(map(mesh.hierarchy, codes))"),
    ("Vocabulary.level", SMALL, "list(map(mesh.level, codes))"),
    ("Vocabulary.select", [ONE], "mesh.select(['C'])"),
    ("Model.train", [SET], "Model.train(documents, mesh, method='svm', min_documents=100, threads=1)"),
    ("Model.save", [ONE], "blend.save(folder / 'saved.gofast')"),
    ("Model.load", [ONE], "Model.load(folder / 'blend.gofast')"),
    ("Model.only", [ONE], "svm.only(codes)"),
    ("Model.on_release", [ONE], "svm.on_release(mesh)"),
    ("Model.suggest", SIZES, "svm.suggest(documents, threads=1)"),
    ("Model.suggest, the blend", [ONE], "blend.suggest(documents, threads=1)"),
    ("Model.stream", SMALL, "deque(svm.stream(documents, threads=1), 0)"),
    ("Ranker", [ONE], "Ranker(mesh)"),
    ("Ranker.load", [ONE], "Ranker.load(mesh_file)"),
    ("Ranker.suggest, with evidence", SMALL, "ranker.suggest(documents, explain=True, threads=1)"),
    ("write_suggestions", SMALL, "write_suggestions(svm, documents, folder / 'run.tsv', threads=1)"),
    ("evaluate", SMALL, "evaluate(svm, documents, threads=1)"),
    ("Matcher", [ONE], "Matcher(mesh)"),
    ("Matcher.load", [ONE], "Matcher.load(mesh_file)"),
    ("Matcher.find", SMALL, "list(map(matcher.find, documents))"),
    ("Matcher.find_all", SIZES, "matcher.find_all(documents, threads=1)"),
    ("Vectorizer", [ONE], "Vectorizer()"),
    ("Vectorizer.fit", SMALL, "Vectorizer(threads=1).fit(documents)"),
    ("Vectorizer.fit_transform", SIZES, "Vectorizer(threads=1).fit_transform(documents)"),
    ("Vectorizer.transform", SIZES, "vectorizer.transform(documents)"),
    ("Vectorizer.get_feature_names_out", [ONE], "vectorizer.get_feature_names_out()"),
    ("weight", SIZES, "weight(counts)"),
    ("write_matrix", SMALL, "write_matrix(documents, folder / 'matrix.txt', threads=1)"),
    ("train_svms", [SET], "train_svms(X, Y, threads=1)"),
    ("LinearModels.decision_function", SIZES, "fitted.models_.decision_function(X, threads=1)"),
    ("LinearModels.top_k", SIZES, "fitted.models_.top_k(X, 10, threads=1)"),
    ("sklearn.LinearSVM.fit", [SET], "sklearn.LinearSVM(threads=1).fit(X, Y)"),
    ("sklearn.LinearSVM.predict", SIZES, "fitted.predict(X)"),
    ("sklearn.LinearSVM.decision_function", SIZES, "fitted.decision_function(X)"),
]

NOTE = f"""\
CPU time on one thread, with the imports done and the arguments ready. A call that takes no documents is in the first
column. `Vocabulary`'s lookups are made for each distinct heading of the documents. Models are the SVMs unless a row
says otherwise. `Model.train` takes the codes with 100 documents, and the matrix calls the commonest {COMMON_CODES}.
`read_annotations` reads FlyBase's 138,000 rows, and `Vocabulary.load` GO."""


def missing() -> set[str]:
    tables = re.findall(r"(?m)^\| Name \|.*\n((?:\|.*\n)+)", (ROOT / "docs/reference.md").read_text())
    named = {name for row in "".join(tables).splitlines() for name in re.findall(r" `([\w.]+)", row.split("|")[1])}
    timed = {name.partition(",")[0] for name, *_ in ROWS}
    return (named | set(gofast.__all__)) - timed - {name.rpartition(".")[0] for name in timed} - NO_WORK


class Given:
    """The arguments of the calls for one column, each made when a row first names it."""

    def __init__(self, folder: Path, column: str, real: "Given | None" = None) -> None:
        self.folder, self.path, self.real = folder, documents_file(column), real or self
        self.mesh_file, self.go_file, self.gaf = shared(MESH), shared(GO), shared(GAF)
        self.deque = deque

    documents = cached_property(lambda self: list(gofast.read_documents(self.path)))
    codes = cached_property(lambda self: {code for document in self.documents for code in document.codes})
    mesh = cached_property(lambda self: gofast.Vocabulary.load(self.mesh_file))
    svm = cached_property(lambda self: gofast.Model.load(self.folder / "svm.gofast"))
    blend = cached_property(lambda self: gofast.Model.load(self.folder / "blend.gofast"))
    ranker = cached_property(lambda self: gofast.Ranker.load(self.mesh_file))
    matcher = cached_property(lambda self: gofast.Matcher.load(self.mesh_file))
    vectorizer = cached_property(lambda self: gofast.Vectorizer(threads=1).fit(self.real.documents))
    counts = cached_property(lambda self: self.vectorizer.counts(self.documents).to_scipy())
    X = cached_property(lambda self: gofast.weight(self.counts, idf=self.vectorizer.idf_))
    fitted = cached_property(
        lambda self: gofast.sklearn.LinearSVM(threads=1).fit(self.X, self.Y) if self.real is self else self.real.fitted
    )

    @cached_property
    def Y(self):
        from sklearn.preprocessing import MultiLabelBinarizer

        labels = MultiLabelBinarizer(sparse_output=True).fit_transform(each.codes for each in self.documents)
        return labels[:, labels.getnnz(axis=0).argsort()[-COMMON_CODES:]]


def time_all(clock, folder):
    os.environ["GOFAST_CACHE"] = f"{folder}/cache"  # The commands have filled it.
    real, cells = Given(Path(folder), SET), {name: dict.fromkeys(SIZES, "–") for name, *_ in ROWS}
    for column in SIZES:
        given = real if column == SET else Given(Path(folder), column, real)
        for name, columns, statement in ROWS:
            if column in columns:
                cells[name][column] = duration(_seconds(statement, given, warm_up=column == ONE))
    return cells


def _seconds(statement: str, given: Given, warm_up: bool) -> float:
    code = compile(statement, statement, "eval")
    used = re.findall(r"(?<![.\w])\w+", statement)
    names = {name: getattr(home, name) for name in used for home in (gofast, given) if hasattr(home, name)}
    if warm_up:  # For what a first call imports or builds.
        eval(code, names)
    clock = Clock(repeats=25, seconds=0.2)
    for _ in clock:
        eval(code, names)
    return median(clock.measurement.cpu)


def table(folder: Path) -> Table:
    found = Table("Every Python call", NOTE, chart=False)
    for name, cells in measure(time_all, folder).figures.items():
        called, comma, remark = name.partition(",")
        found.add(f"`{called}`{comma}{remark}", figures=cells)
    return found
