"""Training on papers of which only rejections are known."""

import json

import numpy as np
import pytest
from msgspec.structs import replace

from gofast import Document, InputError, Model, Vectorizer, train_svms
from gofast.core.progress import SILENT
from gofast.corpus.labelled import labelled
from gofast.evaluation import cross_validate, evaluate, evaluate_by_date
from gofast.model import sample
from gofast.model.blend import fitting
from gofast.model.blend.sources import Neighbours
from gofast.model.prepared import Prepared, prepare
from gofast.model.settings import TrainingSettings
from gofast.svm.running import Resources
from gofast.svm.running.prepared_file import open_prepared, prepare_once
from gofast.svm.running.shards import Shard, open_shards, solve_shard

IN_PLANTS = "leaf senescence in maize, with caspase cleavage and death"
ON_AXONS = "axon synapse dendrite neuron"


@pytest.fixture(scope="module")
def rejecting():
    """All reject apoptosis. The last forty are on axons, which nobody was asked about."""
    texts = [IN_PLANTS] * 40 + [ON_AXONS] * 40
    return [Document(f"r{n}", f"{text} filler{n}x", rejected=("T:1",)) for n, text in enumerate(texts)]


def scores(model, text):
    return {found.code: found.score for found in model.suggest([text], top=5)[0]}


def assigned(model, text):
    return [found.code for found in model.suggest([text])[0] if found.assigned]


def test_each_svm_is_that_of_the_papers_that_say_something_of_its_code(documents, rejecting):
    papers = [*rejecting[:30], *documents[:200], *rejecting[30:]]
    model, vectorizer = Model.train(papers, method="svm", prune=0, C=1, tol=1e-5), Vectorizer()
    X = vectorizer.fit_transform(papers)
    for code, found in scores(model, IN_PLANTS).items():
        rows = [bool(paper.codes) or code in paper.rejected for paper in papers]
        svm = train_svms(X, [code in paper.codes for paper in papers], C=1, tol=1e-5, rows=np.array(rows))
        # Both are solved to the tolerance, in different orders.
        assert found == pytest.approx(svm.decision_function(vectorizer.transform([IN_PLANTS]))[0, 0], abs=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "svm"},
        {"method": "svm", "threshold_folds": 3},
        {"method": "svm", "select": "chi2", "words": 2000},
        {"method": "blend"},
    ],
)
def test_rejections_teach_their_own_code_and_no_other(documents, vocabulary, rejecting, settings):
    before, after = (Model.train([*documents, *more], vocabulary, **settings) for more in ([], rejecting))
    assert (assigned(before, IN_PLANTS), assigned(after, IN_PLANTS)) == (["T:1"], [])
    assert assigned(after, ON_AXONS) == ["T:5"]
    # The words' weights shift a little. As negatives, the forty would cost several times this.
    assert scores(after, ON_AXONS)["T:5"] > 0.8 * scores(before, ON_AXONS)["T:5"]


@pytest.mark.parametrize("settings", [{}, {"threshold_folds": 3}])
def test_thresholds_do_not_count_a_code_that_was_never_judged_as_wrong(documents, settings):
    unjudged = [replace(paper, id=f"r{paper.id}", codes=(), rejected=("T:9",)) for paper in documents[300:]]
    before, after = (Model.train(documents[:300] + more, method="svm", **settings) for more in ([], unjudged))
    assert after.thresholds[0] == pytest.approx(before.thresholds[0], abs=0.15)  # The best F lies on a plateau.


def test_the_blend_learns_only_the_rejected_code_from_such_a_paper(documents, vocabulary, rejecting, monkeypatch):
    lessons, learn = [], fitting.learn
    monkeypatch.setattr(fitting, "learn", lambda *given: lessons.append(given[1]) or learn(*given))
    Model.train(documents[:100], vocabulary)
    model = Model.train([*documents[:100], *rejecting], vocabulary, keep_ids=True)
    without, with_them = lessons
    assert (len(with_them), with_them.sum()) == (len(without) + len(rejecting), without.sum())
    assert set(model.blend.source(Neighbours).ids) == {paper.id for paper in documents[:100]}


def test_a_set_too_large_for_the_sample_keeps_its_rejections(documents, vocabulary, rejecting, monkeypatch):
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 300)
    before, after = (Model.train([*more, *documents], vocabulary) for more in ([], rejecting))
    assert scores(after, IN_PLANTS)["T:1"] < scores(before, IN_PLANTS)["T:1"] / 2


@pytest.mark.parametrize("method", ["svm", "blend"])
@pytest.mark.parametrize("codes", [(), ("T:2",)])
def test_a_rejected_code_never_comes_back_for_its_paper(documents, vocabulary, tmp_path, method, codes):
    paper = Document("34567890", "Apoptosis by caspase cleavage of bax", "Death by apoptosis.", codes=codes)
    Model.train([*documents, replace(paper, rejected=("apoptosis",))], vocabulary, method=method).save(tmp_path / "m")
    model = Model.load(tmp_path / "m")
    copies = [paper, replace(paper, title=""), paper.text.upper()]
    for found in model.suggest(copies, top=4, explain=True):
        assert {each.code for each in found} == {"T:2", "T:3", "T:4", "T:5"}
    assert assigned(model, "Apoptosis: bax, caspase cleavage and death") == ["T:1"]


def test_threads_and_shards_give_the_same_model(documents, vocabulary, rejecting, tmp_path):
    papers, name, path = [*rejecting, *documents[:200]], str(tmp_path / "m"), tmp_path / "p.prepared"
    stream = labelled(papers, None, vocabulary, keep_rejecting=True)
    prepare_once(path, prepare(stream, vocabulary, TrainingSettings(), 1, SILENT).parts, SILENT)
    prepared = Prepared.from_archive(archive := open_prepared(path))
    job = prepared.settings.job(prepared.X, prepared.rejections)
    for number in (1, 2):
        solve_shard(Shard(number, 2), archive, job, prepared.positives, name, Resources(1))
    merged = Model.from_prepared(prepared, Resources(1), open_shards([name]))
    assert merged.suggest(papers) == Model.train(papers, vocabulary, threads=3).suggest(papers)


def test_checkpoints_of_other_rejections_are_not_reused(documents, rejecting, tmp_path):
    Model.train([*documents, *rejecting], method="svm", checkpoints=tmp_path)
    papers = [*documents, *(replace(paper, rejected=("T:5",)) for paper in rejecting)]
    resumed, fresh = (Model.train(papers, method="svm", checkpoints=folder) for folder in (tmp_path, None))
    assert scores(resumed, ON_AXONS) == scores(fresh, ON_AXONS)


def test_rejections_alone_are_too_little_to_train_on(rejecting):
    with pytest.raises(InputError, match=r"no labelled documents \(80 with only rejections\)"):
        Model.train(rejecting)


def test_evaluation_trains_on_such_papers_and_never_tests_on_them(documents, rejecting):
    papers = [replace(paper, year=2000 + number % 2) for number, paper in enumerate([*documents[:60], *rejecting])]
    taught = []

    def train(part):
        taught.append(sum(bool(paper.rejected) for paper in part))
        return Model.train(part, method="svm")

    report = cross_validate(train, papers, 2)
    assert (report.documents, report.left_out, sum(taught)) == (60, {"only_rejections": 80}, 80)
    report = evaluate_by_date(train, papers, "2001")
    assert (report.documents, report.left_out, taught[-1]) == (30, {"only_rejections": 40}, 40)
    assert evaluate(train(documents[100:]), papers).documents == 60


def test_the_command_learns_from_a_file_of_decisions(run, corpus, tmp_path):
    (new := tmp_path / "new.jsonl").write_text(json.dumps({"id": "34567890", "title": IN_PLANTS}))
    (decisions := tmp_path / "decisions.tsv").write_text("document\tcode\tdecision\n34567890\tT:1\trejected\n")
    said = run("train", corpus, new, "--annotations", decisions, "--output", tmp_path / "m.gofast").stderr
    assert "kept 601 of 601 documents, 1 of them only as negatives" in said
    assert "T:1" not in run("suggest", new, "--model", tmp_path / "m.gofast").stdout
