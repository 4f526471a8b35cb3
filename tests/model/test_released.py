"""Models and shards that a release wrote, from the demo's model-written sample, with what they suggested then.

Never make these files again: when the format changes, add new ones beside them.
"""

import csv
from pathlib import Path

import numpy as np
import pytest

from gofast import Model, read_documents
from gofast.cli import main

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("name", ["format-1-svm", "format-1-blend"])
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


def test_released_shards_merge_as_they_did(tmp_path):
    assert main(["merge", str(RELEASED / "shards/model"), "--output", str(tmp_path / "model")]) == 0
    now, before = Model.load(tmp_path / "model"), Model.load(RELEASED / "format-1-merged.gofast")
    np.testing.assert_equal(*([model.codes, model.index, model.intercepts] for model in (now, before)))
    papers = list(read_documents(RELEASED / "papers.jsonl"))
    # The merge solves the blend's folds, which agree between builds only within the solver's tolerance.
    np.testing.assert_allclose(now.score(papers, 1).top(1).values, before.score(papers, 1).top(1).values, atol=0.01)
