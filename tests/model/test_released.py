"""Models and shards that a release wrote, from the demo's model-written sample, with what they suggested then.

Never make these files again: when the format changes, add new ones beside them.
"""

import csv
from pathlib import Path

import numpy as np
import pytest

from gofast import Document, Model, read_documents
from gofast.cli import main
from gofast.cli.demo import SAMPLE
from gofast.model.blend.sources import Neighbours

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("name", ["format-1-svm", "format-1-blend", "format-2-blend"])
def test_a_released_model_suggests_as_it_did(name):
    model, papers = Model.load(RELEASED / f"{name}.gofast"), list(read_documents(RELEASED / "papers.jsonl"))
    with (RELEASED / f"{name}.tsv").open() as lines:
        before = list(csv.DictReader(lines, delimiter="\t"))
    now = [found for ranking in model.suggest(papers, top=3, explain=True) for found in ranking]
    assert [(s.code, s.name, s.assigned) for s in now] == [
        (r["code"], r["name"], r["assigned"] == "true") for r in before
    ]
    # Instruction sets round differently.
    assert [s.score for s in now] == pytest.approx([float(row["score"]) for row in before], abs=1e-4)
    assert model.vocabulary["GO:0006915"].name == "apoptotic process"
    assert not model.trained_on(papers).any()
    assert model.trained_on(list(read_documents(SAMPLE / "train.jsonl"))).all()


def test_a_model_of_format_1_keeps_its_ids_and_fingerprints_when_saved_again(tmp_path):
    Model.load(RELEASED / "format-1-blend.gofast").save(tmp_path / "again.gofast")
    model, training = Model.load(tmp_path / "again.gofast"), list(read_documents(SAMPLE / "train.jsonl"))
    assert model.trained_on(training).all()
    assert model.suggest(training[:1], explain=True)[0][0].details["similar"].startswith("sample-01; ")


def test_a_model_of_format_2_knows_a_paper_and_its_rejection_by_each_key():
    text = "Caspases were activated, and the cells died by apoptosis."
    copies = [
        Document("34567890", text),
        Document("x", text, doi="10.1000/stored"),
        Document("x", "Apoptosis of β-cells after caspase activation in a dish"),
        Document("x", abstract=f"{text} Nothing else was measured in this model-written and model-labelled study."),
    ]
    model, papers = Model.load(RELEASED / "format-2-blend.gofast"), [*copies, Document("x", text)]
    assert model.trained_on(papers).tolist() == [True] * 4 + [False]
    assert [found[0].code == "GO:0006915" for found in model.suggest(papers)] == [False] * 4 + [True]


def test_released_shards_merge_as_they_did(tmp_path):
    assert main(["merge", str(RELEASED / "shards/model"), "--output", str(tmp_path / "model")]) == 0
    now, before = Model.load(tmp_path / "model"), Model.load(RELEASED / "format-1-merged.gofast")
    np.testing.assert_equal(*([model.codes, model.index, model.intercepts] for model in (now, before)))
    papers = list(read_documents(RELEASED / "papers.jsonl"))
    assert now.blend.source(Neighbours).ids == before.blend.source(Neighbours).ids
    assert now.trained_on(list(read_documents(SAMPLE / "test.jsonl"))).all()
    # The merge solves the blend's folds, which agree between builds only within the solver's tolerance.
    np.testing.assert_allclose(now.score(papers, 1).top(1).values, before.score(papers, 1).top(1).values, atol=0.01)
