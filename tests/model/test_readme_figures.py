"""The README's accuracy figures, measured again on the standard split as bench/suites/ measures them."""

import re
from pathlib import Path

import pytest

from gofast import Model, Ranker, Vocabulary, read_documents
from gofast.evaluation import Judged
from gofast.lexical import RankerSettings

README = Path(__file__).parents[2] / "README.md"
TOLERANCE = 0.003  # Builds round differently, and the blend's network then learns slightly different weights.


def stated(*words):
    """The figures such as 0.590 in the one row of the README's tables that has all these words."""
    rows = [line for line in README.read_text().splitlines() if line.startswith("|")]
    [row] = [row for row in rows if all(word in row for word in words)]
    return [float(figure) for figure in re.findall(r"\b0\.\d{3}\b", row.split("|")[2])]


@pytest.fixture(scope="module")
def mesh(shared):
    return Vocabulary.load(shared("data/mesh/descriptors.tsv.gz"))


@pytest.fixture(scope="module")
def citations(shared):
    return list(read_documents(shared("data/mesh/citations-1970s.jsonl.gz")))


def measured(scorer, citations):
    test = [each for each in citations if int(each.id) % 5 == 0]
    judged = Judged.of(scorer.score(test, 15), [each.codes for each in test])
    return judged.counts().micro()["f1"], judged.ranking([15])["MAP@15"].mean()


def test_the_blends_figures(mesh, citations):
    model = Model.train([each for each in citations if int(each.id) % 5], mesh)
    assert list(measured(model, citations)) == pytest.approx(stated("MAP@15", "blend"), abs=TOLERANCE)


def test_the_rankers_figure(mesh, citations):
    assert measured(Ranker(mesh), citations)[1] == pytest.approx(stated("MAP@15", "training")[0], abs=TOLERANCE)


def test_the_rankers_figure_without_cues(mesh, citations):
    [figure] = re.findall(r"\b(0\.\d{3}) without (?:them|(?:the |those )?cues)", " ".join(README.read_text().split()))
    ranker = Ranker(mesh, RankerSettings(cues=False))
    assert measured(ranker, citations)[1] == pytest.approx(float(figure), abs=TOLERANCE)
