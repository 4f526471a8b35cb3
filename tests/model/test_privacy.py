"""What a model file shows of its training documents."""

import numpy as np
import pytest
from msgspec.structs import replace

from gofast import Document, Model
from gofast.cli import main

CASE = Document("ward7-0042", "Quenneby has caspase cleavage", "Bax, death.", codes=("T:1",), journal="Oakhaven notes")
REVIEWED = Document("ward9-0017", "Zwolinski has a spindle", rejected=("T:2",))
SECRETS = [b"ward7", b"ward9", b"quenneb", b"zwolinsk", b"oakhaven"]


def shown(path):
    return [secret for secret in SECRETS if secret in path.read_bytes().lower()]


@pytest.mark.parametrize("method", ["blend", "svm"])
def test_a_model_shows_no_word_journal_or_private_id(documents, vocabulary, tmp_path, method):
    Model.train([*documents[:100], CASE, CASE, REVIEWED], vocabulary, method=method).save(tmp_path / "m")
    assert shown(tmp_path / "m") == []


def test_a_model_shows_no_path(corpus, tmp_path):
    (terms := tmp_path / "terms.tsv").write_text("code\tname\n" + "".join(f"T:{n}\ttopic {n}\n" for n in range(1, 6)))
    assert main(["train", str(corpus), "--vocabulary", str(terms), "--output", str(tmp_path / "m.gofast")]) == 0
    content = (tmp_path / "m.gofast").read_bytes()
    assert [name for name in (tmp_path.name, corpus.name, terms.name) if name.encode() in content] == []


def test_words_and_ids_are_kept_when_asked_and_change_no_suggestion(documents, vocabulary, tmp_path):
    papers = [*documents[:100], CASE]
    hidden, kept = (Model.train(papers, vocabulary, keep_words=keep, keep_ids=keep) for keep in (False, True))
    kept.save(tmp_path / "m")
    assert shown(tmp_path / "m") == [b"ward7", b"quenneb"]
    ours, theirs = (model.score([CASE, *documents[100:200]], explain=True) for model in (hidden, kept))
    np.testing.assert_equal(*([each.columns, each.values, each.details["words"]] for each in (ours, theirs)))
    assert theirs.details["similar"][0].startswith("ward7-0042; ")
    assert [name.isdigit() for name in ours.details["similar"][0].split("; ")] == [True] * 3


def test_a_reason_spells_a_hashed_word_from_the_text_being_scored(documents):
    model = Model.train([*documents[:100], replace(CASE, title="Quenneby", codes=("T:9",))], method="svm")
    [found] = model.suggest(["QUENNEBY"], explain=True)
    assert {each.code: each.details["words"] for each in found}["T:9"] == "QUENNEBY"


def test_a_paper_with_a_private_id_is_named_by_its_doi(documents):
    model = Model.train([*documents[:100], replace(CASE, doi="10.1000/case")])
    assert model.suggest([CASE], explain=True)[0][0].details["similar"].startswith("10.1000/case; ")


def test_a_private_number_is_neither_kept_nor_shown_but_is_recognised(documents, tmp_path):
    number = 731_594_286
    Model.train([*documents[:100], replace(CASE, id=str(number)), replace(REVIEWED, id=str(number + 1))]).save(
        tmp_path / "m"
    )
    content, model = (tmp_path / "m").read_bytes(), Model.load(tmp_path / "m")
    spellings = [str(number)[:-1].encode(), number.to_bytes(8, "little"), (number + 1).to_bytes(8, "little")]
    assert [spelling for spelling in spellings if spelling in content] == []
    assert str(number) not in model.suggest([CASE], explain=True)[0][0].details["similar"]
    assert model.trained_on([Document(str(number)), Document(str(number + 2))]).tolist() == [True, False]
