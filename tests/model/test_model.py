import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

import gofast
from gofast import Document, InputError, Model, Vocabulary
from gofast.evaluation import cross_validate, evaluate
from gofast.io.archive import write_archive
from gofast.vocabulary import Term

TEXTS = ["caspase cleavage and apoptosis", "the spindle in anaphase", "insulin from the islet"]


def train(documents, vocabulary=None, **settings):
    return Model.train(documents, vocabulary, **{"method": "svm", **settings})


@pytest.fixture(scope="module")
def model(documents, vocabulary):
    return train(documents[:500], vocabulary)


def test_a_model_finds_its_topics(model):
    assigned = [[(s.code, s.name) for s in found if s.assigned] for found in model.suggest(TEXTS)]
    assert assigned == [[("T:1", "apoptosis")], [("T:2", "spindle")], [("T:4", "insulin")]]


def test_unpruned_scores_are_those_of_train_svms(documents):
    model = train(documents, prune=0)
    vectorizer = gofast.Vectorizer()
    Y = [[code in document.codes for code in model.codes] for document in documents]
    expected = gofast.train_svms(vectorizer.fit_transform(documents), Y).decision_function(vectorizer.transform(TEXTS))
    found = [[s.score for s in sorted(row, key=lambda s: s.code)] for row in model.suggest(TEXTS)]
    assert np.array(found) == pytest.approx(expected, abs=1e-6)


def test_an_excluded_code_is_not_suggested_from_its_name(documents, vocabulary, tmp_path):
    train(documents[:200], vocabulary, method="blend", exclude=["apoptosis"]).save(tmp_path / "m.gofast")
    loaded = Model.load(tmp_path / "m.gofast")
    for scorer in (loaded, loaded.on_release(vocabulary)):
        assert {s.code for found in scorer.suggest(TEXTS) for s in found} == {"T:2", "T:3", "T:4", "T:5"}


def test_an_unlabelled_document_is_not_a_negative(documents, vocabulary, model):
    unlabelled = [Document(f"u{number}", TEXTS[0]) for number in range(200)]
    assert train([*unlabelled, *documents[:500]], vocabulary).suggest(TEXTS) == model.suggest(TEXTS)


def test_codes_with_few_documents_can_be_left_out(documents):
    labelled = [*documents, Document("rare", "telomere", codes=("T:9",))]
    assert "T:9" in train(labelled).codes
    assert "T:9" not in train(labelled, min_documents=2).codes


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"threshold": "code", "threshold_for": "macro"},
        {"threshold": "level"},
        {"threshold": "single", "threshold_folds": 3},
        {"threshold": 0},
        {"select": "df", "weighting": "ltc"},
        {"select": "chi2", "words": 5},
        {"select": "z", "words": 5},
        {"weighting": "ntn"},
        {"bias": False, "C": 2.0, "cost_factor": 2.0},
    ],
)
def test_every_way_of_training_works_on_new_documents(documents, vocabulary, settings):
    # Every paper is tested, since F on a hundred of them is uncertain by 0.04. Assigning every code gives 0.46.
    report = cross_validate(lambda part: train(part, vocabulary, **settings), documents, 6, vocabulary=vocabulary)
    # With no bias, the weights of the filler words must do its work, and they fit noise.
    assert report["micro_f1"] > (0.85 if settings.get("bias", True) else 0.8)


@pytest.mark.parametrize("case", ["small C", "long documents"])
def test_pruning_shrinks_with_the_weights(documents, case):
    if case == "long documents":
        documents = [replace(d, abstract=" ".join(f"w{d.id}x{n}y" for n in range(900))) for d in documents[:40]]
    C = 0.001 if case == "small C" else None
    pruned, whole = (train(documents, C=C, prune=prune).suggest(documents[:20], top=2) for prune in (None, 0))
    for ours, (first, second) in zip(pruned, whole, strict=True):  # A paper on two topics can have a near tie.
        assert ours[0].code == first.code or (ours[0].code == second.code and first.score - second.score < 0.01)
    assert 0 < train(documents, C=C).record.settings["prune"] < 0.02


def test_thresholds_go_by_the_chosen_groups(documents, vocabulary, model):
    assert list(model.record.thresholds) == ["A", "B"]
    assert list(train(documents, vocabulary, threshold="code").record.thresholds) == list(vocabulary)
    assert len(train(documents).record.thresholds) == 1
    assert len(train(documents[:100], vocabulary).record.thresholds) == 1


def test_a_model_knows_its_training_documents(documents, model):
    first = documents[0]
    candidates = {
        first: True,
        replace(first, id="another id"): True,
        replace(first, abstract="A corrected abstract."): True,
        Document("1", abstract=f"{first.title} {first.abstract}"): True,
        Document(first.id, "Another paper with the same number"): False,
        documents[550]: False,
    }
    assert model.trained_on(list(candidates)).tolist() == list(candidates.values())


def test_a_saved_model_is_the_same_model(documents, model, tmp_path):
    model.save(tmp_path / "first.gofast")
    loaded = Model.load(tmp_path / "first.gofast")
    assert loaded.suggest(TEXTS) == model.suggest(TEXTS)
    assert (loaded.record, dict(loaded.vocabulary)) == (model.record, dict(model.vocabulary))
    loaded.save(tmp_path / "second.gofast")
    assert (tmp_path / "first.gofast").read_bytes() == (tmp_path / "second.gofast").read_bytes()


def test_a_damaged_model_is_refused_wherever_the_damage_is(documents, model, tmp_path):
    path = tmp_path / "model.gofast"
    model.save(path)
    whole, refusals = path.read_bytes(), 0
    for place in range(0, len(whole), len(whole) // 150):
        path.unlink()
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x40]) + whole[place + 1 :])
        try:
            loaded = Model.load(path)
            found = loaded.suggest(TEXTS), loaded.trained_on(documents).sum(), dict(loaded.vocabulary)
        except InputError:
            refusals += 1
        else:  # Only padding was touched.
            assert found == (model.suggest(TEXTS), 500, dict(model.vocabulary))
    assert refusals > 140
    path.unlink()
    path.write_bytes(whole[:-100])
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)


def test_a_model_from_a_later_gofast_is_refused_by_both_versions(tmp_path):
    write_archive(tmp_path / "future.gofast", "model", 99, None, {})
    with pytest.raises(InputError, match=r"format 99.*format 2"):
        Model.load(tmp_path / "future.gofast")


def test_a_newer_vocabulary_maps_drops_and_adds_codes(vocabulary, model):
    newer = [
        Term("T:7", "telomere maintenance"),
        replace(vocabulary["T:4"], name="insulin secretion"),
        Term("T:2", obsolete=True, replaced_by=("T:6",)),
        Term("T:6", "mitosis"),
        replace(vocabulary["T:1"], alternative_ids=("T:3",)),
        *(Term(f"U:{number}", f"unrelated{number} thing{number}") for number in range(50)),
    ]
    mapped = model.on_release(Vocabulary(newer))
    assert mapped.changes.counts == {"kept": 2, "merged": 1, "replaced": 1, "retired": 1, "new": 51}
    for before, after in zip(model.suggest(TEXTS), mapped.suggest(TEXTS), strict=True):
        old = {s.code: s.score for s in before}
        assert {s.code: s.score for s in after} == {
            "T:1": max(old["T:1"], old["T:3"]),
            "T:6": old["T:2"],
            "T:4": old["T:4"],
        }
    [found] = mapped.suggest([Document("new", "Telomere maintenance", "We study telomere maintenance.")], explain=True)
    assert [(s.code, s.details["matched"].lower()) for s in found if s.assigned] == [("T:7", "telomere maintenance")]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"threshold": "branch"}, "hierarchy, level, code, single or a number"),
        ({"threshold": float("nan")}, "or a number"),
        ({"min_documents": 0}, "1 or more"),
        ({"min_documents": 9999}, "no code has 9,999 documents"),
        ({"weighting": "xyz"}, "xyz"),
        ({"prune": -1}, "prune"),
        ({"threads": 2.0}, "as an integer"),
        ({"vocabulary": "go.obo"}, "Vocabulary.load"),
        ({"annotations": "human.gaf"}, "read_annotations"),
        ({"words": 10}, "select one of them"),
        ({"method": "blend", "threshold_folds": 3}, "goes with the method svm"),
        ({"exclude": "T:1"}, "a list of codes"),
    ],
)
def test_bad_settings_are_refused(documents, settings, message):
    with pytest.raises(InputError, match=message):
        train(documents, **settings)


@pytest.mark.parametrize(("codes", "message"), [("T:1", "tuple or list"), ((1,), "must be a string")])
def test_codes_that_are_not_a_sequence_of_strings_are_refused(documents, codes, message):
    with pytest.raises(InputError, match=message):
        train([*documents[:20], Document("mine", "caspase", codes=codes)])


def test_train_and_info_from_the_command_line(run, corpus, tmp_path):
    said = run("train", corpus, "--output", tmp_path / "m.gofast", "--threshold", "-0.25", "--method", "svm").stderr
    assert "kept 600 of 600 documents" in said
    facts = json.loads(run("info", tmp_path / "m.gofast", "--json").stdout)
    assert (facts["codes"], facts["documents"], facts["thresholds"]) == (5, 600, {"all": -0.25})
    assert gofast.__version__ in run("info").stdout


def test_train_refuses_in_one_line_and_writes_nothing(run, corpus, tmp_path):
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "other.tsv").write_text("code\tname\nX:1\tsomething else\n")
    before, output = sorted(tmp_path.iterdir()), ["--output", tmp_path / "m.gofast", "--quiet"]
    for words, message in [
        ([tmp_path / "empty.jsonl", *output], "no documents"),
        ([corpus, "--vocabulary", tmp_path / "other.tsv", *output], "outside the vocabulary"),
        ([corpus, "--output", corpus], "one of the inputs"),
        ([corpus, "--output", tmp_path], "a folder"),
        ([corpus, "--output", "-"], "name a file"),
        ([corpus, "--output", tmp_path / "missing" / "m.gofast"], "does not exist"),
    ]:
        [line] = run("train", *words, status=1).stderr.splitlines()
        assert message in line
    assert sorted(tmp_path.iterdir()) == before


def test_ctrl_c_leaves_the_old_model(model, corpus, tmp_path):
    model.save(path := tmp_path / "m.gofast")
    before = path.read_bytes()
    words = [
        sys.executable,
        "-m",
        "gofast",
        "train",
        corpus,
        "--output",
        path,
        "--method",
        "svm",
        "--threshold-folds",
        "600",
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as training:
        assert "kept" in training.stderr.readline()
        training.send_signal(signal.SIGINT)
        assert training.stderr.read().splitlines()[-1] == "gofast: interrupted"
    assert training.returncode == 130
    assert path.read_bytes() == before


def test_the_standard_split_reaches_the_published_accuracy(shared):
    citations = list(gofast.read_documents(shared("data/mesh/citations-1970s.jsonl.gz")))
    vocabulary = Vocabulary.load(shared("data/mesh/descriptors.tsv.gz"))
    model = train([c for c in citations if int(c.id) % 5], vocabulary)
    report = evaluate(model, citations).as_dict()  # Which leaves out those that it trained on.
    assert report["micro_f1"] >= 0.52
    assert report["P@5"] >= 0.69
