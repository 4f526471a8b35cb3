import json

import numpy as np
import pytest
from scoring.scripted import VOCABULARY, Scripted

from gofast import Document, InputError, evaluate, write_suggestions
from gofast.evaluation import cross_validate, evaluate_by_date, evaluate_file
from gofast.evaluation.splits import first_day, is_later, k_folds
from gofast.vocabulary import Vocabulary

DOCUMENTS = [
    Document("1", "a:0.9 b:0.6 a2:0.1", year=2001, codes=("a", "old")),
    Document("2", "x1:0.8", year=2002, date="2002-06", codes=("x1",)),
    Document("=3", "nothing", codes=("b",)),
    Document("4", "a:0.7"),
]


def test_a_report_has_the_figures_worked_out_by_hand():
    report = evaluate(Scripted(), DOCUMENTS, cutoffs=[1, 3], hierarchical=True, relaxed=True, intervals=True)
    assert (report.documents, report.labels, report.assigned) == (3, 4, 3)
    assert (report["micro_precision"], report["micro_recall"], report["macro_f1"]) == (2 / 3, 1 / 2, 1 / 2)
    assert report["MAP@3"] == pytest.approx(((1 + 2 / 3) / 2 + 1 + 0) / 3)
    assert {name: row["micro_f1"] for name, row in report.hierarchies.items()} == {"root": 0.4, "x": 1}
    assert report.relaxed[1]["micro_recall"] == 3 / 4
    assert report.commonest["P@1"] == 1 / 3
    assert report.intervals["P@1"] == (0, 1)
    assert json.loads(json.dumps(report.as_dict()))["P@1"] == 2 / 3
    assert "0.667 [" in str(report)
    assert ("a2", "name of a2", 1, 0, 0, 0, 0, 0) in list(report.by_code())
    assert sorted(report.known_codes()) == [("1", "a"), ("1", "a2"), ("2", "x1"), ("=3", "b")]


def test_an_excluded_code_leaves_both_sides_and_the_ranking_keeps_its_depth():
    report = evaluate(Scripted(), DOCUMENTS[:1], exclude=["a", "name of b"], cutoffs=[1])
    assert (report.labels, report.assigned, report["P@1"]) == (1, 0, 1)


def test_within_restricts_labels_and_suggestions():
    report = evaluate(Scripted(), DOCUMENTS, within=["x"])
    assert (report.documents, report["micro_f1"]) == (1, 1)


def test_training_documents_are_left_out_and_counted():
    class Trained(Scripted):
        def trained_on(self, documents):
            return np.array([document.id == "1" for document in documents])

    report = evaluate(Trained(), DOCUMENTS)
    assert (report.ids, report.left_out) == (["2", "=3"], {"trained_on": 1})
    with pytest.raises(InputError, match="trained on"):
        evaluate(Trained(), DOCUMENTS[:1])


def test_without_a_vocabulary_an_unseen_label_counts_as_missed():
    class Bare(Scripted):
        vocabulary = Vocabulary.from_codes(Scripted.codes)

    assert evaluate(Bare(), [Document("1", "a:1", codes=("a", "new"))])["micro_recall"] == 0.5
    with pytest.raises(InputError, match="outside the model's codes"):
        evaluate(Bare(), [Document("1", "a:1", codes=("new",))])


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "no documents"),
        ([Document("1", "a:1", codes=("D1", "D2", "a"))], {}, "outside the vocabulary"),
        (DOCUMENTS, {"cutoffs": [0]}, "1 or more"),
        (DOCUMENTS, {"without_check_tags": True}, "MeSH"),
        (DOCUMENTS, {"exclude": ["zz"]}, "zz"),
        (DOCUMENTS, {"since": "01/02/2002"}, "YYYY-MM-DD"),
        (DOCUMENTS, {"since": "2030"}, "before the date"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(documents, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(Scripted(), documents, **options)


def test_folds_test_each_document_once_and_keep_copies_together():
    documents = [Document(str(number), f"text {number % 10}") for number in range(30)]
    splits = list(k_folds(documents, 3))
    assert sorted(d.id for _, test in splits for d in test) == sorted(d.id for d in documents)
    assert all({d.text for d in training}.isdisjoint(d.text for d in test) for training, test in splits)
    assert [set(test) for _, test in k_folds(documents[::-1], 3)] == [set(test) for _, test in splits]
    for folds in (0, 1, 11):
        with pytest.raises(InputError, match="folds"):
            list(k_folds(documents, folds))


def test_folds_with_different_codes_are_measured_together():
    def train(training):
        scorer = Scripted()
        scorer.codes = np.random.default_rng(len(training[0].title)).permutation(Scripted.codes).tolist()
        return scorer

    pooled = cross_validate(train, DOCUMENTS, 3, vocabulary=VOCABULARY)
    assert pooled.measures == pytest.approx(evaluate(Scripted(), DOCUMENTS).measures)


def test_a_split_by_date_trains_only_on_the_past():
    seen = []
    report = evaluate_by_date(lambda training: seen.extend(training) or Scripted(), DOCUMENTS, "2002")
    assert ([d.id for d in seen], report.ids, report.left_out) == (["1"], ["2"], {"undated": 1})
    assert evaluate(Scripted(), DOCUMENTS, since="2002").left_out == {"earlier": 1, "undated": 1}
    sides = [is_later(DOCUMENTS[1], first_day(date)) for date in ("2002-6", "2002-06-15", "2002/07")]
    assert sides == [True, None, False]


@pytest.mark.parametrize("name", ["s.tsv", "s.csv", "s.xlsx", "s.jsonl.gz", "s.trec"])
def test_saved_suggestions_score_as_their_scorer_does(tmp_path, name):
    write_suggestions(Scripted(), DOCUMENTS, tmp_path / name)
    report = evaluate_file(tmp_path / name, DOCUMENTS, vocabulary=VOCABULARY, threshold=0.5 if "trec" in name else None)
    assert report.measures == pytest.approx(evaluate(Scripted(), DOCUMENTS).measures)


@pytest.mark.parametrize(
    "text",
    [
        "My run\n\nPMID;Term;Confidence\nPMID: 1;b;0,2\n1.0;name of a;0,9\n",
        "pmid,code,rank\n1,b,2\n1,a,1\n1,a,3\n",
        "1\ta\n1\tb\n",
        "1\tb\t-2\n1\ta\t-1\n",
        "1 Q0 b 1 0.1 other\n1 Q0 a 2 0.2 other\n",
        '{"document_id": "1", "results": [{"uri": "b", "score": 0.1}, {"uri": "a", "score": 0.2}]}\n',
        '{"pmid": 1, "code": "a"}\n{"pmid": 1, "code": "b"}\n',
    ],
)
def test_other_tools_files_are_read(tmp_path, text):
    (tmp_path / "run").write_text(text)
    report = evaluate_file(tmp_path / "run", DOCUMENTS[:2], vocabulary=VOCABULARY)
    assert (report.assigned, report["P@1"], report["micro_recall"]) == (2, 1 / 2, 1 / 3)


def test_ties_in_a_trec_run_go_as_in_trec_eval(tmp_path):
    (tmp_path / "run").write_text("1 Q0 a 1 0.5 other\n1 Q0 b 2 0.5 other\n")
    assert evaluate_file(tmp_path / "run", DOCUMENTS[:1])["P@1"] == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no suggestions"),
        ("document\tcode\tscore\n1\ta\tnan\n", "line 2: expected a number"),
        ("document\tcode\tassigned\n1\ta\tperhaps\n", "line 2: expected true or false"),
        ("1 Q0 a 1 0.5 other\n1 Q0 b\n", "line 2: expected the 6 fields"),
        ('{"document": "1", "suggestions": [\n', "line 1"),
        ('{"id": "1", "title": "a document"}\n', "line 1"),
        ('{"id": 1, "results": [{"uri": "a", "score": null}, {"uri": "b", "score": -1}]}\n', "have a score"),
        ("some prose\n", "line 1: expected a header"),
        ("9\ta\n", "not the labelled ones"),
        ("1\tD000818\n", "outside the vocabulary"),
    ],
)
def test_a_bad_file_of_suggestions_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "run").write_text(text)
    with pytest.raises(InputError, match=message):
        evaluate_file(tmp_path / "run", DOCUMENTS, vocabulary=VOCABULARY)
