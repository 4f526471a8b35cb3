import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gofast import InputError, Vocabulary
from gofast.core.errors import GofastWarning
from gofast.vocabulary import Synonym, Term
from gofast.vocabulary.formats._obo import TermParser

OBO = r"""format-version: 1.2
data-version: releases/2024-01-17
ontology: go

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0000001 ! a comment
name: poly{oxy} \"α\" transport {source="x"} ! a comment
namespace: biological_process
alt_id: GO:0000009
def: "x" [Rhea: 36507]
subset: goslim_generic
synonym: "a ! b {c} \"d\"\We" EXACT systematic_synonym [GOC:x]
synonym: "no scope" []
narrow_synonym: "old \
style" []
unknown_tag: anything
is_a: GO:0008150 {source="y"} ! biological_process
is_a: BFO:0000015
relationship: part_of GO:0000002 ! whole
relationship: regulates GO:0000003

[Typedef]
id: part_of
name: part of

[Term]
id: GO:0000002
name: whole
namespace: biological_process
is_a: GO:0008150

[Term]
id: GO:0000003
name: obsolete thing
is_obsolete: true
replaced_by: GO:0000002
use_term: GO:0000001

[Term]
id: CHEBI:1
name: imported
"""


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.rstrip().encode()),
    ],
)
def test_reads_the_tags_that_matter(load, saved):
    with pytest.warns(GofastWarning, match="left out 1 term imported from other ontologies: 'CHEBI'"):
        vocabulary = load(saved(OBO))
    assert vocabulary.release == "2024-01-17"
    assert list(vocabulary) == ["GO:0008150", "GO:0000001", "GO:0000002", "GO:0000003"]
    assert vocabulary["GO:0000001"] == Term(
        "GO:0000001",
        'poly{oxy} "α" transport',
        synonyms=(Synonym('a ! b {c} "d" e'), Synonym("no scope", "RELATED"), Synonym("old style", "NARROW")),
        parents=("GO:0008150", "GO:0000002"),
        wholes=("GO:0000002",),
        hierarchies=("biological_process",),
        subsets=("goslim_generic",),
        alternative_ids=("GO:0000009",),
    )
    assert vocabulary["GO:0000003"] == Term(
        "GO:0000003", "obsolete thing", obsolete=True, replaced_by=("GO:0000002",), consider=("GO:0000001",)
    )


def test_a_missing_parent_is_named_and_the_file_called_incomplete(load):
    with pytest.raises(InputError, match=r"GO:0000002, a parent of GO:0000001, is missing.*incomplete"):
        load(OBO.partition("[Typedef]")[0])


@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        ('synonym: "cut o', "line 4: a synonym must stand in double quotes"),
        ("is_a:", "line 4: a tag has no value"),
        ("is_", "line 4: expected `tag: value`"),
        ("[Term]\nname: b", "line 4: a term has no id"),
        ("id: X:2", "line 4: a term has a second id"),
    ],
)
def test_a_broken_line_is_placed(load, ending, problem):
    with pytest.raises(InputError, match=problem):
        load(f"[Term]\nid: X:1\nname: a\n{ending}")


def test_a_release_cut_within_its_last_terms_is_refused(load):
    terms = "".join(f"[Term]\nid: GO:{number:07}\nname: term\n" for number in range(10_002))
    with pytest.raises(InputError, match=r"stops within GO:0010001.*incomplete"):
        load(f"format-version: 1.2\nontology: go\n{terms[:-3]}")


def test_other_ontologies_have_their_roots_as_hierarchies_and_repeats_are_joined(load):
    vocabulary = load(
        "[Term]\nid: X:1\nname: root\n[Term]\nid: X:2\nname: a\n[Term]\nid: X:3\nname: alone\n"
        "[Term]\nid: X:2\nname: b\nis_a: X:1\n"
    )
    assert vocabulary["X:2"] == Term("X:2", "a", (Synonym("b"),), ("X:1",), ("X:1",))
    assert (vocabulary.hierarchies, vocabulary.hierarchy("X:3"), vocabulary.level("X:2")) == (("X:1",), None, 1)


@given(st.text('aWn\\"!{}=[]:é𝛼', min_size=1), st.data())
def test_any_escaped_text_comes_back_wherever_the_blocks_end(text, data):
    escaped = re.sub(r'([\\"!{])', r"\\\1", text)
    lines = ["[Term]\n", "id: X:1\n", "name: \\\n", f"{escaped}\n", f'synonym: "{escaped}" BROAD []\n']
    cut = data.draw(st.integers(0, len(lines)))
    parser = TermParser(AssertionError)
    parser.feed("".join(lines[:cut]))
    parser.feed("".join(lines[cut:]))
    assert parser.finish() == [Term("X:1", text, (Synonym(text, "BROAD"),))]


@pytest.mark.filterwarnings("ignore::gofast.core.errors.GofastWarning")
def test_every_truncation_loads_or_is_refused(load):
    refused = 0
    for end in range(0, len(OBO), 3):
        try:
            assert len(load(OBO[:end])) <= 4
        except InputError:
            refused += 1
    assert refused > 100


def test_graph_json_gives_replacements_and_the_release(load):
    obo = "http://purl.obolibrary.org/obo/"

    def node(number, label=None, deprecated=False, **values):
        properties = [{"pred": obo + name, "val": value} for name, value in values.items()]
        meta = {"deprecated": deprecated, "basicPropertyValues": properties}
        return {"id": f"{obo}GO_000000{number}", "type": "CLASS", "meta": meta} | ({"lbl": label} if label else {})

    nodes = [
        node(1, "live", hasAlternativeId="GO:0000002"),
        node(2, None, True, IAO_0100001=f"{obo}GO_0000001"),
        node(3, "obsolete", True, IAO_0100001=f"{obo}GO_0000001"),
    ]
    graph = {"id": f"{obo}go.owl", "meta": {"version": f"{obo}go/releases/2025-07-22/go.owl"}, "nodes": nodes}
    vocabulary = load(json.dumps({"graphs": [graph]}))
    assert vocabulary.release == "2025-07-22"
    assert [vocabulary.trace(f"GO:000000{n}")[1] for n in (1, 2, 3)] == ["current", "merged", "replaced"]
    with pytest.raises(InputError, match="cut off"):
        load(json.dumps({"graphs": [graph]})[:-3])


@pytest.mark.filterwarnings("ignore:.*imported from other ontologies")
def test_obo_and_graph_json_give_the_same_terms(shared):
    def facts(name):
        terms = Vocabulary.load(shared(f"data/go/samples/{name}")).values()
        return {
            t.code: (t.name, t.hierarchies, *map(set, (t.synonyms, t.parents, t.wholes, t.subsets, t.alternative_ids)))
            for t in terms
        }

    assert len(facts("go-nucleus.obo")) == 78
    assert facts("go-nucleus.obo") == facts("go-nucleus.json")


def test_go_agrees_with_goatools(go, shared, tmp_path):
    obo_parser = pytest.importorskip("goatools.obo_parser")
    path = tmp_path / "go.obo"
    path.write_bytes(gzip.decompress(shared("data/go/go-basic.obo.gz").read_bytes()))
    optional = {"relationship", "synonym", "subset", "replaced_by", "consider"}
    theirs = list(obo_parser.OBOReader(str(path), optional))
    assert len(theirs) == len(go) == 47_658
    for their in theirs:
        term = go[their.item_id]
        assert (term.name, term.hierarchies, term.obsolete) == (their.name, (their.namespace,), their.is_obsolete)
        assert set(term.parents) == their._parents | set(their.relationship.get("part_of", ()))
        assert (set(term.alternative_ids), set(term.subsets)) == (their.alt_ids, their.subset)
        assert [synonym.scope for synonym in term.synonyms] == [synonym.scope for synonym in their.synonym]
        assert set(term.consider) == their.consider
