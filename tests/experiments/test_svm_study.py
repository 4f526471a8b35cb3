import json
from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.svm import SVC

from gofast import Document, Vocabulary, read_documents, weight
from gofast.core.progress import SILENT
from gofast.core.sparse import Rows
from gofast.corpus.annotations import Gene
from gofast.evaluation.thresholds import GRID, best_step, curves_of
from gofast.experiments.svm import splits
from gofast.experiments.svm.data import FIELDS, Dataset, default_fields, with_fields
from gofast.experiments.svm.hierarchy import HierarchyStudy
from gofast.experiments.svm.selection import run_selection
from gofast.experiments.svm.settings import Settings
from gofast.experiments.svm.splits import Split, Trainer, run_split
from gofast.experiments.svm.study import run_study
from gofast.experiments.svm.temporal import run_temporal, tasks
from gofast.vocabulary import Term

CODES = [f"a{n:02}" for n in range(13)]
VOCABULARY = Vocabulary(
    [
        Term("a", hierarchies=("a",)),
        *(Term(code, parents=(CODES[n % 3] if n > 2 else "a",), hierarchies=("a",)) for n, code in enumerate(CODES)),
        Term("b", hierarchies=("b",)),
        Term("rare", parents=("b",), hierarchies=("b",)),
    ]
)


def made_up_documents():
    random = np.random.default_rng(0)
    for number in range(160):
        own = {number % 13, *random.integers(0, 13, number % 2)}
        words = [f"w{word}" for word in random.integers(0, 150, 15)]
        words += [f"topic{code}x{word}" for code in own for word in random.integers(0, 6, 2)]
        codes = tuple(CODES[code] for code in sorted(own)) + ("rare",) * (number < 3)
        yield Document(str(number), " ".join(words), year=int(random.integers(1990, 2000)), codes=codes)


DOCUMENTS = list(made_up_documents())


@pytest.fixture(scope="module")
def study():
    data = Dataset.read(DOCUMENTS, 1, SILENT).within("a", VOCABULARY, 5)
    return HierarchyStudy("a", "MF", data, VOCABULARY, Settings(), Trainer(1))


def libsvm_scores(X, Y, train, held):
    C = np.linalg.norm(X[train], axis=1).mean() ** -2
    fitted = (SVC(kernel="linear", C=C, tol=1e-6).fit(X[train], y[train]) for y in Y.T)
    return np.column_stack([model.decision_function(X[held]) for model in fitted])


def dense(rows):
    return rows.to_scipy().toarray().astype(float)


def test_curves_equal_counting_at_each_threshold():
    random = np.random.default_rng(0)
    scores, labels = random.normal(-0.5, 1, (50, 4)).astype(np.float32), random.random((50, 4)) < 0.3
    scores[0] = -np.inf
    curves, assigned = curves_of(scores, Rows.of(labels.T)), scores[:, :, None] >= GRID
    assert np.array_equal(curves.assigned, assigned.sum(0))
    assert np.array_equal(curves.right, (assigned & labels[:, :, None]).sum(0))


def test_of_equally_good_thresholds_the_middle_one_is_taken():
    assert best_step(np.array([[0, 1, 1, 1, 0.5], [0, 0, 0.2, 0, 0.3]])).tolist() == [2, 4]


def test_a_split_equals_the_protocol_written_out_with_libsvm(study):
    X, Y, split = dense(weight(study.data.counts)), dense(study.data.labels) > 0, study.splits[0]
    best = []
    for fold in split.folds:
        assigned, truth = libsvm_scores(X, Y, *fold)[:, :, None] >= GRID, Y[fold.held][:, :, None]
        f = (2 * (assigned & truth).sum(0) / (assigned.sum(0) + truth.sum(0))).mean(0)
        best.append(np.median(GRID[f == f.max()]))
    outcome, scores = study.outcomes()[0], libsvm_scores(X, Y, *split.test)
    assert outcome.tuned.threshold == pytest.approx(np.mean(best), abs=0.01)  # One step of the grid.
    for rule, thresholds in outcome.thresholds.items():
        expected = f1_score(Y[split.test.held], scores >= thresholds, average="macro", zero_division=0)
        assert outcome.counts[rule].macro()["f1"] == pytest.approx(expected)


def test_each_document_is_tested_once_and_folds_keep_to_the_training_part(study):
    assert sorted(np.concatenate([split.test.held for split in study.splits])) == list(range(160))
    for split in study.splits:
        assert not set(split.test.train) & set(split.test.held)
        assert all(sorted([*fold.train, *fold.held]) == list(split.test.train) for fold in split.folds)


class Recorder(Trainer):
    """Keeps every model, and every list of chosen words."""

    def __init__(self):
        super().__init__(1)
        self.seen = []

    def keep(self, models):
        self.seen += [array.tobytes() for array in (*models.rows[:3], models.intercepts)]
        return models

    def solve(self, *task):
        return self.keep(super().solve(*task))

    def solve_selected(self, X, positives, words):
        self.seen += [chosen.tobytes() for chosen in words]
        return self.keep(super().solve_selected(X, positives, words))


def test_test_labels_change_no_threshold_feature_or_model(study):
    test, counts = study.splits[0].test, study.data.counts

    def learnt_and_scored(labels):
        labels, recorder, X = Rows.of(labels), Recorder(), weight(counts)
        split = Split.of(test, labels, 4, np.random.default_rng(0))
        outcome = run_split(X, labels, split, study.levels, recorder)
        trials = run_selection(X, counts, labels, split, recorder)
        thresholds = {rule: values.tolist() for rule, values in outcome.thresholds.items()}
        choices = [(trial.plain_size, trial.tuned_size, trial.threshold) for trial in trials.values()]
        return (thresholds, choices, recorder.seen), outcome.counts["hierarchy"].macro()["f1"]

    labels = dense(study.data.labels)
    learnt, f = learnt_and_scored(labels)
    labels[test.held] = np.random.default_rng(1).random((len(test.held), 13)) < 0.3
    learnt_again, f_again = learnt_and_scored(labels)
    assert learnt == learnt_again
    assert f_again < f
    labels[test.train[0]] = 1 - labels[test.train[0]]
    assert learnt_and_scored(labels)[0] != learnt


def test_blocks_of_codes_change_nothing(study, monkeypatch):
    monkeypatch.setattr(splits, "_BLOCK_CODES", 4)
    outcome = run_split(weight(study.data.counts), study.data.labels, study.splits[0], study.levels, Trainer(1))
    whole = study.outcomes()[0]
    assert outcome.tuned == whole.tuned
    assert set(zip(*outcome.assigned, strict=True)) == set(zip(*whole.assigned, strict=True))


def test_temporal_tasks_see_only_their_share_of_the_past(study):
    stream = study.stream
    assert all(earlier <= later for earlier, later in pairwise(study.data.dates[stream.order]))
    assert (len(stream.tuning), len(stream.testing)) == (10, 3)
    first_five = stream.positives.columns[:5].tolist()
    ways = set()
    for way in range(5):
        positives, omitted = tasks(stream, np.array([0]), 2, way, 160)
        ways.add(frozenset(positives.columns))
        assert len(positives.columns) == 2
        assert sorted([*positives.columns, *omitted.columns]) == [*first_five, *range(first_five[-1] + 1, 160)]
    assert len(ways) == 5


def test_temporal_scores_equal_the_design_written_out_with_libsvm(study):
    stream = study.stream
    results = run_temporal(weight(study.data.counts), stream, Trainer(1))
    X, Y = dense(weight(study.data.counts))[stream.order], dense(study.data.labels)[stream.order] > 0
    for test in ("full", "first_five"):
        f = []
        for code in stream.testing:
            places = np.flatnonzero(Y[:, code])
            held = np.arange(places[4] + 1, 160 if test == "full" else places[9] + 1)
            for way in range(5):
                train = np.setdiff1d(np.arange(places[4] + 1), np.roll(places[:5], -way)[3:])
                scores = libsvm_scores(X, Y[:, [code]], train, held)[:, 0]
                f.append(f1_score(Y[held, code], scores >= results[3, test].threshold))
        assert results[3, test].f1 == pytest.approx(np.mean(f), abs=0.005)  # A score may fall either side by rounding.


def test_a_gene_gets_the_codes_of_any_of_its_documents(study):
    assigned = {
        (study.data.ids[split.test.held[row]], CODES[column])
        for split, outcome in zip(study.splits, study.outcomes(), strict=True)
        for row, column in zip(*outcome.assigned, strict=True)
    }
    codes = {code for document, code in assigned if document in ("0", "1", "2")}
    papers = {"0": ["a00", "rare"], "1": ["a01"], "2": ["a00"], "absent": ["a05"]}
    counts = study.gene_counts({"g": Gene("g", papers=papers), "h": Gene("h", papers={"absent": ["a00"]})})
    right = len(codes & {"a00", "a01"})
    assert [count.tolist() for count in counts] == [[len(codes)], [right], [2], [right]]


@pytest.fixture(scope="module")
def report():
    return run_study(DOCUMENTS, VOCABULARY, Settings(splits=2, folds=2), threads=1)


def test_every_table_is_made_or_skipped_with_its_reason(report):
    assert [name.partition("-")[0] for name in report.tables] == ["data", *(f"table{n}" for n in range(1, 13)), "codes"]
    assert [what for what, _ in report.skipped] == ["Hierarchy b", "Codes for genes (a)"]
    mean = report.tables["table2-hierarchy-threshold-atc"].records()[-1]
    relaxed = [row["F"] for row in report.tables["table10-relaxed-codes"].records()]
    assert relaxed[0] == mean["F"] > report.tables["table1-no-threshold"].records()[0]["F"]
    assert relaxed == sorted(relaxed)
    assert mean["paper_F"] == 0.48


def test_only_the_seed_changes_the_numbers(report):
    def tables(seed):
        settings = Settings(("A",), ("12", "5"), splits=2, folds=2, seed=seed)
        return run_study(DOCUMENTS, VOCABULARY, settings, threads=3).tables

    assert all(table == report.tables[name] for name, table in tables(0).items())
    assert tables(1)["codes"] != report.tables["codes"]


def test_a_flat_vocabulary_and_undated_documents_skip_what_needs_them():
    documents = [Document(document.id, document.title, codes=document.codes[:1]) for document in DOCUMENTS]
    settings = Settings(tables=("2", "6", "8", "10", "12"), splits=2, folds=2)
    report = run_study(documents, Vocabulary.from_codes(CODES), settings)
    assert [reason for _, reason in report.skipped] == [
        *["the vocabulary gives its codes no parents"] * 2,
        "the documents have no dates, or all the same one",
    ]
    assert [row["r"] is None for row in report.tables["table8-correlations"].records()] == [True, True, False]


def test_headings_are_words_unless_they_are_the_labels():
    document = Document("1", "Title", "Text", codes=("D1", "D2", "a00"), chemicals=("Insulin",))
    mesh = Vocabulary([Term("D1", "Liver")])
    assert next(with_fields([document], FIELDS, VOCABULARY, mesh)).text == "Title\nText\nInsulin\nLiver\nD2"
    assert next(with_fields([document], default_fields(VOCABULARY), VOCABULARY)).text == "Title\nText"
    assert default_fields(Vocabulary([Term("GO:1", hierarchies=("molecular_function",))])) == FIELDS


@pytest.fixture
def files(tmp_path):
    records = ({"id": d.id, "text": d.title, "codes": d.codes[:1]} for d in DOCUMENTS)
    (tmp_path / "documents.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (tmp_path / "codes.tsv").write_text("code\tname\n" + "".join(f"{code}\tname {code}\n" for code in CODES))
    return tmp_path / "documents.jsonl", "--vocabulary", tmp_path / "codes.tsv", "--output", tmp_path / "study"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--table", "13"], "no table '13'"),
        (["--hierarchy", "Z"], "no hierarchy 'Z'"),
        (["--fields", "title,body"], "no field 'body'"),
        (["--min-documents", "3"], "lower splits"),
        (["--min-documents", "50"], "supports none of the tables"),
        (["--table", "genes"], "name no genes"),
    ],
)
def test_the_command_refuses_in_one_line_and_writes_nothing(run, files, words, message):
    (line,) = run("experiment", "svm", *files, *words, "-q", status=1).stderr.splitlines()
    assert message in line
    assert not files[-1].exists()


def test_the_command_runs_on_the_go_set(run, shared, tmp_path):
    go = shared("data/go")
    words = [
        "--annotations",
        go / "annotations.gaf.gz",
        "--vocabulary",
        go / "go-basic.obo.gz",
        "--table",
        "2,12,genes",
    ]
    done = run("experiment", "svm", go / "citations.jsonl.gz", *words, "--output", tmp_path)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["settings"]["evidence"] == ["TAS,IDA"]
    assert [row["paper"] for row in results["tables"]["genes"]] == ["BP", "CC", "MF"]
    assert "skipped: Table 12" in done.stderr


def test_the_papers_main_finding_holds_on_a_mesh_branch(shared):
    vocabulary = Vocabulary.load(shared("data/mesh/descriptors.tsv.gz"))
    data = Dataset.read(read_documents(shared("data/mesh/citations-1970s.jsonl.gz")), None, SILENT)
    study = HierarchyStudy("A", "MF", data.within("A", vocabulary, 5), vocabulary, Settings(), Trainer(None))
    outcome = run_split(weight(study.data.counts), study.data.labels, study.splits[0], study.levels, Trainer(None))
    assert outcome.counts["none"].macro()["f1"] == pytest.approx(0.05, abs=0.015)
    assert outcome.tuned.threshold == pytest.approx(-0.85, abs=0.03)
    assert outcome.counts["hierarchy"].macro()["f1"] > 0.37
