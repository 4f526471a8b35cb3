import random
import subprocess
import sys
from collections import Counter

import msgspec
import numpy as np
import pytest

from gofast import Document, InputError, Model, Ranker, Vocabulary, read_documents
from gofast.core.index import Index
from gofast.core.pairs import pack
from gofast.core.sparse import Rows
from gofast.evaluation.metrics import Judged
from gofast.model import sample
from gofast.model.blend import learning
from gofast.model.blend.network import Network
from gofast.model.blend.sources import TermNames
from gofast.model.blend.sources.neighbours import MOST_SIMILAR, NEIGHBOURS, Neighbours
from gofast.model.blend.sources.source import Batch
from gofast.vocabulary import Term

RARE = [f"{first}{second}ase" for first in ("kel", "mor", "zan", "vit", "pul", "dex") for second in "bcdfgmnprstvxz"]


@pytest.fixture(scope="module")
def world(documents, vocabulary):
    """Beside the common topics, every third paper names a rare enzyme and has its code. The last ten are unused."""
    enzymes = [Term(f"E:{name}", f"{name} {name[::-1]}", hierarchies=("E",)) for name in RARE]
    draw = random.Random(1)

    def with_enzyme(document):
        enzyme = draw.choice(enzymes[:-10])
        changes = {"abstract": f"{document.abstract}. The {enzyme.name}.", "codes": (*document.codes, enzyme.code)}
        return msgspec.structs.replace(document, **changes)

    papers = [each if number % 3 else with_enzyme(each) for number, each in enumerate(documents)]
    return papers[:450], papers[450:], Vocabulary([*vocabulary.values(), *enzymes], vocabulary.release)


@pytest.fixture(scope="module")
def blend(world):
    return Model.train(world[0], world[2])


def judged(scorer, documents):
    return Judged.of(scorer.score(documents, 15), [document.codes for document in documents])


def mean_precision(scorer, documents):
    return judged(scorer, documents).ranking([15])["MAP@15"].mean()


def calibration_error(found):
    bins = (found.scores.values * 10).astype(int)
    return np.abs(np.bincount(bins, found.scores.values - found.correct)).sum() / len(bins)


def test_it_is_the_default_and_beats_both_its_parts(world, blend):
    training, test, vocabulary = world
    parts = Model.train(training, vocabulary, method="svm"), Ranker(vocabulary)
    assert blend.record.settings["method"] == "blend" and not blend.margins
    assert mean_precision(blend, test) > max(mean_precision(part, test) for part in parts)
    assert calibration_error(judged(blend, test)) < 0.03


def test_a_code_that_no_training_document_has_is_assigned_by_its_name(world, blend):
    unseen = world[2][f"E:{RARE[-1]}"]
    (found,) = blend.suggest([f"Caspase cleavage by bax. The {unseen.name}."])
    assert {each.code for each in found if each.assigned} == {"T:1", unseen.code}


def test_a_journal_speaks_for_its_usual_codes_and_an_unknown_one_for_none(documents):
    def paper(number, journal):
        return msgspec.structs.replace(documents[number], journal=journal, codes=(journal or "",))

    model = Model.train([paper(number, ("Gut", "Brain")[number % 2]) for number in range(200)])
    gut, brain, other, none = (model.suggest([paper(300, name)])[0] for name in ("Gut", "Brain", "Blood", None))
    assert (gut[0].code, brain[0].code) == ("Gut", "Brain") and min(gut[0].score, brain[0].score) > 0.8
    assert other == none and none[0].score < 0.75


def test_random_labels_give_no_confidence(documents, vocabulary):
    """A source that had seen its held-out documents' labels would look perfect here."""
    draw = random.Random(2)
    noise = [msgspec.structs.replace(each, codes=(draw.choice(sorted(vocabulary)),)) for each in documents]
    values = Model.train(noise[:400], vocabulary).score(noise[400:], 5).values
    assert np.abs(values - 0.2).mean() < 0.06  # About the sampling error of 400 labels over twenty-odd signals.


@pytest.mark.parametrize("size", [2, 3, 14, 15, 40])
def test_with_few_documents_it_keeps_up_with_its_better_part(world, size):
    training, test, vocabulary = world
    few, svms = (Model.train(training[:size], vocabulary, method=method) for method in ("blend", "svm"))
    better = max(mean_precision(part, test) for part in (svms, Ranker(vocabulary)))
    assert mean_precision(few, test) > better - 0.02  # The standard error over 150 documents.


def test_with_few_documents_a_code_that_nearly_all_have_is_assigned(documents):
    few = [
        msgspec.structs.replace(each, codes=(f"own {number // 2}", "Humans") if number else ("Rats",))
        for number, each in enumerate(documents[:12])
    ]
    for found in Model.train(few).suggest(documents[100:120]):
        (humans,) = (each for each in found if each.code == "Humans")
        assert humans.assigned and humans.score > 0.5


@pytest.mark.parametrize("texts", [("liver bile", "heart valve"), ("same words", "same words"), ("liver", "the")])
def test_the_smallest_training_sets_give_a_model(texts):
    model = Model.train([Document(code, abstract=text, codes=(code,)) for code, text in zip("AB", texts, strict=True)])
    assert model.suggest(["", "unheard"]) == [[], []]
    assert [each.code for each in model.suggest(texts[:1], 1)[0]] in (["A"], [])


def test_scores_do_not_depend_on_the_batch_the_threads_or_saving(world, blend, tmp_path):
    blend.save(tmp_path / "blend.gofast")
    papers = [*world[1], *world[0]]
    together = blend.suggest(papers, threads=3)
    assert Model.load(tmp_path / "blend.gofast").suggest(papers, threads=1) == together
    assert [blend.suggest([paper])[0] for paper in papers[250:262]] == together[250:262]
    assert Model.train(world[0], world[2], threads=1).suggest(papers) == together


def test_suggesting_does_not_import_the_learner(blend, tmp_path):
    blend.save(tmp_path / "blend.gofast")
    script = "import gofast, sys; gofast.Model.load(sys.argv[1]).suggest(['bax']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, tmp_path / "blend.gofast"], text=True).split()
    assert "gofast.model.blend.sources.neighbours" in modules and not {"sklearn", "scipy"} & set(modules)


def test_keeping_to_some_codes_changes_no_score_and_still_fills_the_list(world, blend):
    wanted = world[2].select(["E"])
    for everything, kept in zip(blend.suggest(world[1], 200), blend.only(wanted).suggest(world[1], 30), strict=True):
        assert len(kept) == 30
        assert set(map(repr, kept)) <= {repr(each) for each in everything if each.code in wanted}


def test_a_newer_vocabulary_maps_drops_and_adds_codes(world, blend):
    terms = [term for term in world[2].values() if term.code not in ("T:1", "T:2")]
    terms += [
        Term("N:1", "cell death", alternative_ids=("T:1",)),
        Term("T:2", obsolete=True),
        Term("N:2", "ciliogenesis"),
    ]
    text = "Ciliogenesis\nCiliogenesis, bax, caspase, the spindle and the kinetochore."
    before, after = (
        {each.code: each for each in scorer.suggest([text], explain=True)[0]}
        for scorer in (blend, blend.on_release(Vocabulary(terms, "2021-01-01")))
    )
    assert after["N:1"].score == before["T:1"].score and after["N:1"].details == before["T:1"].details
    assert before["T:2"].assigned and "T:2" not in after
    assert after["N:2"].assigned and 0 < after["N:2"].score <= 1


def test_reasons_are_the_phrase_the_words_as_written_and_similar_papers(world, blend):
    text = "Apoptosis needs CASPASES and Bax, not the ribosome."
    reasons = blend.suggest([text], 1, explain=True)[0][0].details
    assert reasons["matched"] == text[reasons["start"] : reasons["end"]] == "Apoptosis"
    assert set(reasons["words"].split("; ")) == {"Apoptosis", "CASPASES", "Bax"}
    labels = {paper.id: paper.codes for paper in world[0]}
    assert ["T:1" in labels[paper] for paper in reasons["similar"].split("; ")] == [True] * 3
    svms = Model.train(world[0], method="svm")
    assert svms.suggest([text], 1, explain=True)[0][0].details == {"words": reasons["words"]}


def test_a_fixed_threshold_is_a_probability(world):
    assert Model.train(world[0][:30], threshold=0.5).thresholds.min() == 0.5
    with pytest.raises(InputError, match=r"probability.*svm"):
        Model.train(world[0], threshold=-0.85)


def test_a_large_set_is_sampled_whatever_its_order(world, monkeypatch):
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 100)
    training, test, vocabulary = world
    model, reversed_model = (Model.train(papers, vocabulary) for papers in (training, training[::-1] * 2))
    assert 70 < len(model.blend.source(Neighbours).ids) <= 100
    assert model.blend.source(Neighbours).ids == reversed_model.blend.source(Neighbours).ids
    assert mean_precision(model, test) > mean_precision(Model.train(training, method="svm"), test)


def test_the_svms_of_a_large_set_leave_out_just_what_the_blend_learns_from(world, monkeypatch):
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 300)
    training = world[0]
    model = Model.train(training * 2)
    ids = model.blend.source(Neighbours).ids
    reserved = set(ids[: len(ids) // 12])
    counts = Counter(code for paper in training * 2 if paper.id not in reserved for code in paper.codes)
    assert reserved and dict(zip(model.codes, model.frequencies.tolist(), strict=True)) == counts
    assert model.trained_on(training).all()


def test_votes_equal_a_plain_count():
    draw = np.random.default_rng(0)
    X, queries = (draw.random((n, 60), np.float32) * (draw.random((n, 60)) < 0.15) for n in (90, 12))
    queries[3] = 0
    labels = draw.random((90, 9)) < 0.15
    neighbours = Neighbours(Index.of(Rows.of(X)), Rows.of(labels), [f"d{row}" for row in range(90)])
    expected = {}
    for row, similarities in enumerate(queries @ X.T):
        nearest = [other for other in np.argsort(-similarities)[:NEIGHBOURS] if similarities[other] > 0]
        for code in range(9):
            if voters := [other for other in nearest if labels[other, code]]:
                share = sum(similarities[voters] ** 2) / sum(similarities[nearest] ** 2)
                named = "; ".join(f"d{other}" for other in voters[:MOST_SIMILAR])
                expected[row << 32 | code] = share, similarities[voters[0]], named
    batch = Batch([], Rows.of(queries), 1)
    votes, (shares, closest, ids) = neighbours.search(batch), zip(*expected.values(), strict=True)
    assert votes.pairs.tolist() == list(expected)
    np.testing.assert_allclose([votes.shares, votes.closest], [shares, closest], rtol=1e-5)  # Sums in 32 bits.
    asked = np.append(votes.pairs, pack(np.array([3]), np.array([0])))
    assert neighbours.reasons(batch, asked)["similar"].tolist() == [*ids, ""]


def test_the_network_equals_its_formula():
    draw = np.random.default_rng(0)
    values, weights, biases, outputs = (draw.normal(size=size) for size in ((5000, 3), (70, 3), 70, 70))
    network = Network.of("abc", [[-1] * 3, [2] * 3], weights, biases, outputs / 9, [0.5])
    odds = np.maximum(values.clip(-1, 2) @ weights.T + biases, 0) @ outputs / 9 + 0.5
    found = network.probabilities(dict(zip("cba", values.T[::-1], strict=True)))
    np.testing.assert_allclose(found, 1 / (1 + np.exp(-odds)), rtol=1e-4)  # Sums in 32 bits.
    with pytest.raises(InputError, match="train it again"):
        network.probabilities({"a": values[:, 0]})


def test_the_learner_finds_true_probabilities_that_no_line_gives():
    draw = np.random.default_rng(0)
    signals = {"guess": draw.normal(size=60_000), "other": draw.normal(size=60_000)}
    truth = 1 / (1 + np.exp(1.5 - signals["guess"] * signals["other"]))
    network = learning.learn(signals, draw.random(60_000) < truth, 1000)
    assert np.abs(network.probabilities(signals) - truth).mean() < 0.02  # The best line is 0.09 out.


def test_on_real_abstracts_it_is_calibrated_and_ahead_of_its_parts(shared):
    vocabulary = Vocabulary.load(shared("data/mesh/descriptors.tsv.gz"))
    papers = [each for each in read_documents(shared("data/mesh/citations-1970s.jsonl.gz")) if int(each.id) % 5]
    training, test = papers[::4], papers[5::24]  # From 1,000 papers, the error varies up to 0.03 by chance.
    blend, svms = (Model.train(training, vocabulary, method=method) for method in ("blend", "svm"))
    parts = svms, blend.blend.source(TermNames).ranker
    assert mean_precision(blend, test) > max(mean_precision(part, test) for part in parts) + 0.05
    assert calibration_error(judged(blend, test)) < 0.03
