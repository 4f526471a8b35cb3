"""Whatever a vocabulary's reader leaves out is named, each time that the file is used."""

import json
import warnings

import pytest

from gofast import Matcher, Ranker, Vocabulary
from gofast.core.errors import GofastWarning

PURL = "http://purl.obolibrary.org/obo/"
# Each has its name, its parent and its replacement.
TERMS = {
    "BFO:1": ("entity", None, None),
    "EFO:1": ("illness", "BFO:1", None),
    "MONDO:1": ("tumour", "EFO:1", None),
    "EFO:2": ("lung tumour", "MONDO:1", None),
    "EFO:3": ("obsolete gout", None, f"{PURL}MONDO_2"),
    "MONDO:2": ("gout", None, None),
}
OBO = "format-version: 1.2\nontology: efo\n\n[Instance]\nid: X:1\n" + "".join(
    f"[Term]\nid: {code}\nname: {name}\n"
    + (f"is_a: {parent}\n" if parent else "")
    + (f"is_obsolete: true\nreplaced_by: {successor}\n" if successor else "")
    for code, (name, parent, successor) in TERMS.items()
)
NODES = [
    {"id": code, "lbl": name, "type": "CLASS"}
    | ({"meta": {"deprecated": True, "basicPropertyValues": [{"pred": "IAO_0100001", "val": new}]}} if new else {})
    for code, (name, _, new) in TERMS.items()
]
EDGES = [{"sub": code, "pred": "is_a", "obj": parent} for code, (_, parent, _) in TERMS.items() if parent]
GRAPH = {"id": f"{PURL}efo.owl", "nodes": [*NODES, {"id": "X:1", "type": "INDIVIDUAL"}], "edges": EDGES}
SKOS = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<urn:1> a s:Concept; s:prefLabel "cat"@en, "kissa"@fi, "katt"@sv; s:altLabel "katti"@fi; s:broader <urn:9> .
<urn:2> a s:Concept; s:prefLabel "koira"@fi .
<urn:3> a s:Concept .
<urn:4> s:prefLabel "horse"@en .
<urn:5> a s:Collection; s:prefLabel "pets"@en .
"""


def with_remarks(call, *arguments):
    with pytest.warns(GofastWarning) as caught:
        result = call(*arguments)
    return result, {str(warning.message).partition(": ")[2] for warning in caught}


@pytest.mark.parametrize("content", [OBO, json.dumps({"graphs": [GRAPH]})])
def test_an_ontology_keeps_the_terms_that_it_adopts_and_counts_the_rest(load, content):
    vocabulary, remarks = with_remarks(load, content)
    assert list(vocabulary.suggestible) == ["EFO:1", "MONDO:1", "EFO:2", "MONDO:2"]
    assert (list(vocabulary.ancestors("EFO:2")), vocabulary.resolve("EFO:3")) == (["MONDO:1", "EFO:1"], "MONDO:2")
    assert remarks == {
        "left out 1 term imported from other ontologies: 'BFO'",
        "left out 1 instance, since only classes are terms",
    }


def test_skos_counts_what_it_leaves_out(load):
    assert with_remarks(load, SKOS)[1] == {
        "left out 3 labels in other languages: 'fi', 'sv'",
        "left out 1 link to a broader concept that the file lacks: 'urn:9'",
        "left out 1 named resource not of the type skos:Concept: 'urn:4'",
        "found no name for 1 term, which no text can match: 'urn:3'",
    }


@pytest.mark.parametrize("read", [Vocabulary.load, Ranker.load, Matcher.load])
def test_the_cache_names_it_again_once_and_under_the_present_name(tmp_path, monkeypatch, read):
    monkeypatch.setenv("GOFAST_CACHE", str(tmp_path / "cache"))
    for name in ("first.obo", "second.obo"):
        (tmp_path / name).write_text(OBO.replace("[Instance]", "[Typedef]") + "! Large enough to be kept.\n" * 20_000)
        with pytest.warns(GofastWarning) as caught:
            read(tmp_path / name)
        assert [str(warning.message) for warning in caught] == [
            f"{tmp_path / name}: left out 1 term imported from other ontologies: 'BFO'"
        ]
        monkeypatch.setattr("gofast.vocabulary.formats.read_terms", None)


@pytest.mark.parametrize("name", ["go/go-basic.obo.gz", "mesh/descriptors.tsv.gz"])
def test_go_and_mesh_give_no_warning(shared, name):
    with warnings.catch_warnings(action="error"):
        assert len(Vocabulary.load(shared(f"data/{name}"))) > 30_000


@pytest.mark.parametrize(
    ("table", "remark"),
    [
        ("uri,label_en,label_fi\nurn:1,cat,kissa\nurn:2,,koira\n", "left out 1 label in other languages"),
        ("code,name,definition,abbreviation\nA,a,the first,b\n", "left out 1 column: 'abbreviation'"),
        ("code,name,tree number,parent\nA,a,A01,\nB,b,,A\n", "left out the parents of 1 term with no tree number"),
        ("code,name,has curation status\nA,a,IAO:0000122\n", "left out 1 column: 'has curation status'"),
        ("GO:0000001,a,b\n", "left out what follows the name in 1 row, as there is no header"),
        ("code,name\nA,a\nB,\n", "found no name for 1 term, which no text can match: 'B'"),
    ],
)
def test_a_table_counts_what_it_leaves_out(load, table, remark):
    assert with_remarks(load, table)[1] == {remark}
