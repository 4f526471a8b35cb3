"""Models that a release wrote, from the demo's model-written sample, with what they suggested then.

Never make these files again: when the format changes, add new ones beside them.
"""

import csv
from pathlib import Path

import pytest

from gofast import Model, read_documents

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
