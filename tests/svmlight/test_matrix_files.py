import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.metrics import f1_score

from gofast import Document, GofastWarning, InputError, Model, Vectorizer, read_documents, train_svms
from gofast.corpus.formats.matrix import numbered_from
from gofast.features.precomputed import PrecomputedFeatures
from gofast.output.documents import write_documents
from gofast.output.matrix import write_matrix

PAPERS = [
    Document("a", abstract="liver enzymes of the rat liver", codes=("Rats", "Liver")),
    Document("b", abstract="heart valves"),
    Document("c", abstract="the", codes=("Liver",)),
    Document("d", abstract="of"),
]
LATER = [Document("e", abstract="rat kidney", codes=("Kidney", "Rats"))]


def rows_of(text):
    Path("matrix").write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_documents("matrix"))


def dense(rows):
    return rows.to_scipy().toarray().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "2 5 8\n3,7 0:1 4:2\n 2:1\n",
        "2 5 8\r\n\r\n3,7 0:1 4:2 \r\n 2:1\r\n \r\n",
        "# made by a tool\n3, 7 1:1 5:2 # note\n 3:1",
        "\ufeff7,3.0,7\tqid:1\t99999999:2\t1:1e0\r3:1\r",
        gzip.compress(b"3,7 1:1 5:2\n 3:1\n", mtime=0),
        "3,7 1:1 5:2\n 3:1\n".encode("utf-16"),
    ],
    ids=range(6),
)
def test_spellings_of_one_matrix(text):
    rows = rows_of(text)
    assert [(row.id, row.codes) for row in rows] == [("1", ("3", "7")), ("2", ())]
    assert [(row.text, row.content.strip()) for row in rows] == [("", row.content) for row in rows]
    assert dense(PrecomputedFeatures().fit_rows(rows)) == [[1, 0, 2], [0, 1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 5 3\n0 0:1\n", "matrix: the header promises 3 rows, but there are 1"),
        ("1 5 3\n0 0:1\n1 1:1\n", "line 3: this row is beyond the header's 1 rows"),
        ("1 5 3\n0 5:1\n", "line 2: this row is beyond the header's 5 features"),
        ("1 5 3\n3 0:1\n", "line 2: this row is beyond the header's 3 labels"),
        ("0 1:1\n3 7 1:1\n", "line 2: expected id:value, found '7'"),
        ("0 1:1\n0.5 1:1\n", "line 2: expected a label, which is a whole number, found '0.5'"),
        ("0 2:1 1:1 2:3\n", "line 1: feature 2 is given twice"),
        ("0 1:1 2:nan\n", "line 1: expected id:value with a finite value"),
        ("0 1:nan 2:1\n1 1:1\n", "line 1: expected id:value with a finite value"),
        ("0 1:0,5 2:1,5\n", "line 1: expected id:value with a finite value"),
        ("+1 cost:2 1:1\n", "line 1: expected .*, found 'cost:2'"),
        ("+1 1:1 cost:2 2:1\n", "line 1: expected .*, found 'cost:2'"),
        ("Liver,Rats 1:1 2:1\n", "line 1: expected a label, which is a whole number"),
    ],
)
def test_bad_matrix_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        rows_of(text)


@pytest.mark.parametrize(
    "text", ["10:30 was when the rats were fed.\n", "1:1 mixtures and 2:1 mixtures\n", "Ratio 1:2\n"]
)
def test_prose_with_colons_is_no_matrix(text):
    assert [document.features for document in rows_of(text)] == [None]


@pytest.mark.parametrize("zero_based", [True, False])
def test_reads_what_scikit_learn_writes(zero_based):
    random = np.random.default_rng(0)
    X = (random.normal(size=(600, 5)) * (random.random((600, 5)) < 0.4)).astype(np.float32)
    Y = random.random((600, 3)) < 0.3
    dump_svmlight_file(X, Y.astype(int), "matrix", multilabel=True, zero_based=zero_based, comment="a note")
    rows = list(read_documents("matrix"))
    assert [row.codes for row in rows] == [tuple(map(str, labels.nonzero()[0])) for labels in Y]
    assert dense(PrecomputedFeatures().fit_rows(rows)) == X.tolist()


def test_new_rows_get_the_training_columns():
    features = PrecomputedFeatures()
    features.fit_rows(rows_of("0 2:1 5:1 2000000000:1\n"))
    assert dense(features.rows(rows_of("0 1:9 5:2 2000000000:3 2000000001:9\n"))) == [[0, 2, 3]]
    assert dense(features.rows(["0:9 1:9 2:4", ""])) == [[4, 0, 0], [0, 0, 0]]
    with pytest.raises(InputError, match="rows of a matrix, not text"):
        features.rows(["liver enzymes"])


def test_a_header_of_another_width_is_warned_of():
    features = PrecomputedFeatures()
    features.fit_rows(rows_of("1 2 1\n0 0:1 1:2\n"))
    with pytest.warns(GofastWarning, match="gives 3 features, but the training rows had 2"):
        features.rows(rows_of("1 3 1\n0 0:1\n"))


def test_first_feature_matters_only_between_the_two_formats():
    with_header, from_one, from_zero = map(rows_of, ["1 2 1\n0 0:1 1:2\n", "0 1:1 2:2\n", "0 0:1 1:2\n"])
    told = list(numbered_from(from_one, 1))
    for training, test in [(with_header, told), (told, with_header), (with_header, from_zero), (told, from_one)]:
        features = PrecomputedFeatures()
        assert dense(features.fit_rows(training)) == dense(features.rows(test)) == [[1, 2]]
    for rows in (with_header + from_one, from_one + with_header):
        with pytest.raises(InputError, match="--first-feature"):
            PrecomputedFeatures().fit_rows(rows)
    with pytest.raises(InputError, match="has feature 0"):
        list(numbered_from(from_zero, 1))


@pytest.mark.parametrize(("format", "first"), [("xc", 0), ("libsvm", 1)])
def test_written_features_are_the_vectorizers(run, format, first):
    write_documents(PAPERS, "train.jsonl")
    write_documents(LATER, "test.jsonl")
    write_matrix(PAPERS, "train", format)
    run("convert", "test.jsonl", "--format", format, "--fit-on", "train.jsonl", "--output", "test")
    vectorizer = Vectorizer().fit(PAPERS)
    for name, documents, labels in [("train", PAPERS, [(0, 1), (), (0,), ()]), ("test", LATER, [(1, 2)])]:
        expected = vectorizer.transform(documents).toarray()
        rows = list(read_documents(name))
        assert all(row.features for row in rows)
        assert [tuple(map(int, row.codes)) for row in rows] == labels
        Path("body").write_text("".join(Path(name).read_text().splitlines(True)[1 - first :]))
        X, _ = load_svmlight_file("body", n_features=5, multilabel=True, zero_based=not first, dtype=np.float32)
        assert X.toarray().tolist() == expected[: 3 if name == "train" else 1].tolist()  # It skips a blank row.
    assert Path("test.labels.tsv").read_text() == "id\tname\n0\tLiver\n1\tRats\n2\tKidney\n"
    assert Path("test.features.tsv").read_text().splitlines()[1] == f"{first}\tenzym"
    assert Path("test.rows.tsv").read_text() == "id\tname\n1\te\n"


def test_commands_take_matrices_and_give_the_exact_svms(run):
    random = np.random.default_rng(0)
    X = (1000 * random.normal(size=(120, 4))).astype(np.float32)  # So every weight is small enough to be pruned.
    Y = X[:, :2] > 300  # Many rows have no label, and they are the negatives.
    dump_svmlight_file(X[:80], Y[:80].astype(int), "train", multilabel=True, zero_based=False)
    dump_svmlight_file(X[80:], Y[80:].astype(int), "test", multilabel=True, zero_based=True)
    Path("test").write_text(f"40 4 2\n{Path('test').read_text()}")
    expected = train_svms(X[:80], Y[:80]).decision_function(X[80:])

    run("train", "train", "--first-feature", 1, "--threshold", 0, "--output", "model")
    rows = [line.split("\t") for line in run("suggest", "test", "--model", "model").stdout.splitlines()[1:]]
    assert len(rows) == 80
    for document, code, _, _, score, *_ in rows:
        assert float(score) == pytest.approx(expected[int(document) - 1, int(code)], abs=0.005)
    report = run("evaluate", "test", "--model", "model", "--json").stdout
    assert "NaN" not in report
    assert json.loads(report)["micro_f1"] == pytest.approx(f1_score(Y[80:], expected > 0, average="micro"), abs=1e-3)


@pytest.mark.parametrize("settings", [{"threshold": -0.25}, {"threshold_folds": 2}])
def test_a_matrix_takes_the_settings_of_the_svms_without_naming_the_method(settings):
    rows = rows_of("".join(f"{row % 2} {row % 2 + 1}:1 {row + 3}:0.5\n" for row in range(20)))
    unnamed, named = Model.train(rows, **settings), Model.train(rows, method="svm", **settings)
    assert unnamed.thresholds.tolist() == named.thresholds.tolist()


def test_the_labels_of_a_binary_file_are_written_as_numbers(run):
    Path("train").write_text("+1 1:1\n-1 2:1\n")
    run("train", "train", "--output", "model")
    lines = run("suggest", "train", "--model", "model", "--top", 1).stdout.splitlines()[1:]
    assert [line.split("\t")[1] for line in lines] == ["1", "-1"]


def test_text_and_matrices_are_not_mixed():
    rows = rows_of("0 1:1\n1 2:1\n")
    with pytest.raises(InputError, match="rows of a matrix, not text"):
        Model.train(PAPERS, method="svm").suggest(rows)
    with pytest.raises(InputError, match="rows of a matrix, not text"):
        Model.train(rows).suggest(PAPERS)
    with pytest.raises(InputError, match="rows of a matrix, not text"):
        write_matrix(rows, "out")
    with pytest.raises(InputError, match="weighting does not apply"):
        Model.train(rows, weighting="ltc")


def test_rows_that_only_start_alike_are_not_taken_for_training_rows():
    start = "1:1 2:1 3:1 4:1 5:1 6:1 7:1 8:1 9:1"
    model = Model.train(rows_of(f"0 {start} 10:1\n1 11:1\n"))
    assert model.trained_on(rows_of(f"0 {start} 12:1\n1 11:1\n")).tolist() == [False, True]
