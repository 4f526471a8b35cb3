"""Knowing a training paper again, in whatever form another file has it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gofast import Document, Model, Ranker
from gofast._core import text as native
from gofast.corpus.fingerprints import Fingerprints
from gofast.evaluation import evaluate_by_date
from gofast.evaluation.splits import k_folds

TITLE = "H2O2 and β-cell death in Sjögren's syndrome: a randomised study."
ABSTRACT = (
    "We gave hydrogen peroxide to islets from forty donors & counted the cells that died. Fewer lived (p<0.05) "
    "where the dose was >3 mM, and catalase saved them."
)
PAPER = Document("31234567", TITLE, ABSTRACT, doi="10.1000/h2o2.1.23")
OTHER = "Another matter altogether, which shares nothing with the first."
MARKED_UP = (
    "H<sub>2</sub>O<sub>2</sub> and &beta;-cell death in Sj&#246;gren&rsquo;s syndrome: a <i>randomised</i> study"
)


def knows(training, document):
    return Fingerprints.of(training).recognise([document]).item()


@pytest.mark.parametrize(
    "copy",
    [
        Document("31234567", OTHER),
        Document("x", OTHER, doi="10.1000/h2o2.1.23"),
        Document("10.1000/H2O2.1.23", OTHER),
        Document("x", TITLE),
        Document("x", TITLE.upper().rstrip("."), OTHER),
        Document("x", "[H₂O₂ and β cell  death in Sjogren\u2019s syndrome - a randomised study]"),
        Document("x", MARKED_UP),
        Document("x", MARKED_UP.replace("<", "&lt;").replace(">", "&gt;")),
        Document("x", abstract=TITLE),
        Document("x", abstract=ABSTRACT),
        Document("x", OTHER, ABSTRACT.replace(" ", "\n").replace("&", "&amp;")),
        Document("x", abstract=f'<jats:p id="p1">{ABSTRACT}</jats:p>'),
        Document("x", abstract=f"{TITLE} {ABSTRACT}"),
    ],
)
def test_a_paper_is_known_by_any_one_of_its_parts(copy):
    assert knows([PAPER], copy)
    assert knows([copy], PAPER)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Document("1", TITLE, ABSTRACT), Document("1", OTHER)),
        (Document("1", "Editorial", ABSTRACT), Document("1", "Editorial", OTHER)),
        (Document("1", "Editorial"), Document("2", "Editorial")),
        (Document("1", "Letter to the editor", ABSTRACT), Document("2", "Letter to the editor")),
        (
            Document("1", "Introduction to the special issue", ABSTRACT),
            Document("2", "Introduction to the special issue", OTHER),
        ),
        (
            Document("1", TITLE, "This corrects an earlier article."),
            Document("2", OTHER, "This corrects an earlier article."),
        ),
        (PAPER, Document("x", OTHER, doi="10.1000/h2o2.12.3")),
        (Document("1", TITLE), Document("1")),
    ],
)
def test_papers_that_share_only_a_row_number_or_a_stock_phrase_are_different(one, other):
    assert not knows([one], other)
    assert not knows([other], one)


def test_a_shorter_title_marks_a_paper_that_has_nothing_else():
    whole, bare = Document("1", "Sarcoidosis of the liver", ABSTRACT), Document("2", "Sarcoidosis of the liver.")
    assert knows([whole], bare) and knows([bare], whole)


def test_the_row_numbers_of_a_long_file_are_not_taken_for_pmids():
    rows = [Document(str(number), f"Row {number}") for number in range(1, 150_000, 3)]
    assert not knows(rows, Document("120001", OTHER))
    assert knows(rows[-10_000:], Document("120001", OTHER))


@given(st.text(), st.text(), st.integers(0, 300))
def test_a_digest_is_that_of_the_tokens_joined(title, abstract, spaces):
    joined = ["".join(word for word, _, _ in native.tokenize(text)) for text in (title, abstract, title + abstract)]
    [found] = native.digest_letters([" " * spaces + title], ["." * spaces + abstract])
    assert found[:, 1].tolist() == [len(letters.encode()) for letters in joined]
    assert (found[0, 0] == found[1, 0]) == (joined[0] == joined[1])
    assert found[2, 0] == native.digest_letters([title + abstract], [""])[0, 0, 0]


def test_copies_of_a_paper_share_a_fold(documents):
    papers = documents[:60]
    copies = [Document(f"a{p.id}", abstract=p.abstract.upper()) for p in papers]
    copies += [Document(f"b{p.id}", f"{p.title}.") for p in papers]
    folds = [sorted(each.id for each in test) for _, test in k_folds([*copies, *papers], 4)]
    for ids in folds:
        assert ids == sorted(f"{mark}{name}" for name in filter(str.isdigit, ids) for mark in ("", "a", "b"))
    assert list(map(len, folds)) == [45] * 4
    assert folds == [sorted(each.id for each in test) for _, test in k_folds([*papers, *copies[::-1]], 4)]


def test_a_copy_from_after_the_date_is_left_out_whatever_is_trained(documents, vocabulary):
    earlier, later = (
        [replace(paper, year=year) for paper in part]
        for year, part in ((2000, documents[:50]), (2010, documents[40:70]))
    )
    later = [replace(paper, id=f"new{paper.id}", title="") for paper in later]
    report = evaluate_by_date(lambda training: Ranker(vocabulary), earlier + later, "2005", vocabulary=vocabulary)
    assert (report.documents, report.left_out) == (20, {"trained_on": 10})


def test_suggest_counts_training_papers_and_is_silent_without_any(run, documents, corpus, tmp_path):
    Model.train([replace(paper, title="") for paper in documents[:50]], method="svm").save(tmp_path / "m.gofast")
    assert "trained on 50 of these 600 documents" in run("suggest", corpus, "--model", tmp_path / "m.gofast").stderr
    Model.train([replace(PAPER, codes=("A",)), Document("2", OTHER, codes=("B",))]).save(tmp_path / "m.gofast")
    assert "trained on" not in run("suggest", corpus, "--model", tmp_path / "m.gofast").stderr
