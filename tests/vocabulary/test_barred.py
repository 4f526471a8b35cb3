"""Terms that GO bars from annotation, and MeSH's check tags."""

import json

import pytest

from gofast import Document, Matcher, Model, Ranker, Vocabulary
from gofast.output.reshaping import Reshaped
from gofast.vocabulary import Term

LIVE, MARKED = "GO:0000001", "GO:0000002"
TEXT = "Mitosis follows kinase activation."


def obo(subset):
    return (
        f"[Term]\nid: {LIVE}\nname: mitosis\nis_a: {MARKED}\n\n"
        f"[Term]\nid: {MARKED}\nname: kinase activation\nsubset: {subset}\n"
    )


def graph(subset):
    meta = {"subsets": [f"http://purl.obolibrary.org/obo/go#{subset}"]}
    nodes = [
        {"id": LIVE, "lbl": "mitosis", "type": "CLASS"},
        {"id": MARKED, "lbl": "kinase activation", "type": "CLASS", "meta": meta},
    ]
    return json.dumps({"graphs": [{"nodes": nodes, "edges": [{"sub": LIVE, "pred": "is_a", "obj": MARKED}]}]})


def codes(scorer, text=TEXT):
    return {found.code for found in scorer.suggest([text])[0]}


@pytest.mark.parametrize("written", [obo, graph])
@pytest.mark.parametrize(
    ("subset", "suggested", "named"),
    [
        ("goslim_generic", {LIVE, MARKED}, {LIVE, MARKED}),
        ("gocheck_do_not_annotate", {LIVE}, {LIVE, MARKED}),
        ("gocheck_obsoletion_candidate", {LIVE}, {LIVE}),
    ],
)
def test_a_grouping_term_is_only_an_ancestor_or_a_mention_and_a_candidate_is_neither(
    load, written, subset, suggested, named
):
    papers = [Document("1", TEXT, codes=(LIVE, MARKED)), Document("2", "mitosis", codes=(LIVE,))]
    model = Model.train(papers, load(written("goslim_generic")), method="svm", threshold=0.0)
    vocabulary = load(written(subset))
    assert codes(Ranker(vocabulary)) == codes(model.on_release(vocabulary)) == suggested
    assert codes(Reshaped(Ranker(vocabulary), ancestors=True)) == set(Matcher(vocabulary).codes) == named


def test_check_tags_stay_among_the_most_specific_codes():
    animals, adult, aged = "D000818", "D000328", "D000368"
    terms = [Term(animals, "Animals"), Term("D1", "Fishes", parents=(animals,)), Term("D2", "Carps", parents=("D1",))]
    terms += [Term(adult, "Adult"), Term(aged, "Aged", parents=(adult,))]
    scorer = Reshaped(Ranker(Vocabulary(terms)), most_specific=True)
    assert codes(scorer, "Animals: adult and aged carps among other fishes") == {animals, adult, aged, "D2"}


@pytest.mark.parametrize("method", ["svm", "blend"])
def test_a_model_does_not_learn_a_barred_term(load, method):
    papers = [Document("1", TEXT, codes=(LIVE, MARKED)), Document("2", "kinase activation", codes=(MARKED,))]
    assert list(Model.train(papers, load(obo("gocheck_obsoletion_candidate")), method=method).codes) == [LIVE]
