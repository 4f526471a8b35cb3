import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from gofast import InputError, Vocabulary
from gofast.vocabulary import Synonym, Term
from gofast.vocabulary.hierarchy import placed_by_tree
from gofast.vocabulary.mesh import CHECK_TAGS
from gofast.vocabulary.releases import map_release


def retired(code, *replacements, consider=()):
    return Term(code, "obsolete", obsolete=True, replaced_by=replacements, consider=consider)


CHANGED = Vocabulary(
    [
        Term("GO:0000001", "nucleus", (Synonym("karyon"), Synonym("core", "BROAD")), alternative_ids=("GO:0000011",)),
        Term("GO:0000002", "cytosol", (Synonym("nucleus"), Synonym("both"))),
        Term("GO:0000003", "new", (Synonym("both"),)),
        retired("GO:0000004", "GO:0000005"),
        retired("GO:0000005", "GO:0000011"),
        retired("GO:0000006", "GO:0000001", "GO:0000002"),
        retired("GO:0000007", consider=("GO:0000001",)),
        retired("GO:0000008", "GO:0000009"),
        retired("GO:0000009", "GO:0000008"),
    ],
    "2025",
)


@pytest.mark.parametrize(
    ("label", "code", "fate"),
    [
        ("GO:0000001", "GO:0000001", "current"),
        (" go_0000001", "GO:0000001", "current"),
        ("<http://purl.obolibrary.org/obo/GO_0000001>", "GO:0000001", "current"),
        ("Nucleus", "GO:0000001", "named"),
        ("karyon", "GO:0000001", "named"),
        ("core", None, "unknown"),
        ("both", None, "unknown"),
        ("", None, "unknown"),
        ("GO:0000011", "GO:0000001", "merged"),
        ("GO:0000004", "GO:0000001", "replaced"),
        ("GO:0000006", None, "split"),
        ("GO:0000007", None, "obsolete"),
        ("GO:0000008", None, "obsolete"),
    ],
)
def test_tracing_a_label(label, code, fate):
    assert CHANGED.trace(label) == (code, fate)


def test_mapping_onto_a_new_release_counts_the_changes():
    codes = ["GO:0000001", "GO:0000011", "GO:0000004", "GO:0000007", "GO:0000099"]
    changes = map_release(codes, Vocabulary.from_codes([*codes, "GO:0000002"]), CHANGED)
    assert changes.targets == ["GO:0000001"] * 3 + [None] * 2
    assert changes.added == ["GO:0000003"]
    assert changes.summary().endswith("release 2025: 1 kept, 1 merged, 1 replaced, 2 retired, 1 new")
    with pytest.raises(InputError, match="such as D000001, are not in this vocabulary"):
        map_release(["D000001"], None, CHANGED)


def test_bytes_round_trip():
    copy = Vocabulary.from_bytes(np.frombuffer(CHANGED.to_bytes(), np.uint8))
    assert (list(copy.values()), copy.release) == (list(CHANGED.values()), "2025")


@given(st.lists(st.sets(st.integers(0, 7), max_size=3), min_size=8, max_size=8), st.none() | st.integers(0, 3))
def test_relatives_are_at_their_shortest_distance_even_with_cycles(parents, steps):
    vocabulary = Vocabulary(Term(str(i), parents=tuple(map(str, above))) for i, above in enumerate(parents))
    paths = shortest_path(np.array([[j in above for j in range(8)] for above in parents], float))
    limit = 8 if steps is None else steps
    for i in range(8):
        assert vocabulary.ancestors(str(i), steps) == {str(j): d for j, d in enumerate(paths[i]) if 0 < d <= limit}
        assert vocabulary.descendants(str(i), steps) == {str(j): d for j, d in enumerate(paths.T[i]) if 0 < d <= limit}


def test_a_path_keeps_to_one_tree():
    places = {"face": ["A01"], "senses": ["G09"], "eye": ["A01.1", "G09.3.1"], "brow": ["A01.1.5"]}
    vocabulary = Vocabulary(placed_by_tree([Term(code, tree_numbers=tuple(at)) for code, at in places.items()]))
    assert vocabulary.ancestors("brow") == {"eye": 1, "face": 2}
    assert vocabulary.descendants("senses") == {"eye": 2}
    assert [vocabulary.level("eye", branch) for branch in (None, "A", "G", "C")] == [2, 2, 3, None]
    assert vocabulary.select(["a01.1"]) == {"eye", "brow"}
    assert vocabulary.select(["G"]) == {"senses", "eye"}


def test_uris_and_links():
    vocabulary = Vocabulary.from_codes(["GO:0005634", "D008099", "my code", "javascript:x"])
    assert [vocabulary.resolve(vocabulary.uri(code)) for code in vocabulary] == list(vocabulary)
    assert [vocabulary.link(code) for code in vocabulary] == [
        "https://amigo.geneontology.org/amigo/term/GO:0005634",
        "https://meshb.nlm.nih.gov/record/ui?ui=D008099",
        None,
        None,
    ]


def test_go(go):
    assert go.hierarchies == ("biological_process", "cellular_component", "molecular_function")
    assert {go.find_hierarchy(name) for name in ("P", "bp", "Biological Process", "GO:0008150")} == {go.hierarchies[0]}
    assert [go.level(code) for code in ("GO:0003674", "GO:0005488", "GO:0005515")] == [0, 1, 2]
    assert go.ancestors("GO:0005515") == {"GO:0005488": 1, "GO:0003674": 2}
    assert go.resolve("GO:0019952") == "GO:0000003"
    assert [code in go.suggestible for code in ("GO:0005515", "GO:0005488", "GO:0008150")] == [True, False, False]
    assert go.select(["CC"]) == go.select(["GO:0005575"])
    assert "GO:0005634" in go.select(["goslim_generic"]) & go.select(["organelle"])
    with pytest.raises(InputError, match="'nothing' is not a hierarchy"):
        go.select(["nothing"])
    with pytest.raises(InputError, match="it has biological_process"):
        go.find_hierarchy("A")


def test_mesh(mesh):
    assert {code: mesh.name(code) for code in mesh.check_tags} == CHECK_TAGS
    assert (mesh.resolve("liver"), mesh.hierarchy("D008099"), mesh.level("D008099")) == ("D008099", "A", 2)
    assert mesh.resolve("Review") not in mesh.suggestible
    assert mesh.select(["C04"]) == {t.code for t in mesh.values() if any(n[:3] == "C04" for n in t.tree_numbers)}


def test_a_label_may_carry_its_name_or_qualifiers(load):
    terms = load("code,name\nD008099,Liver\nD006801,Humans\nGO:0005634,nucleus\n")
    for label in ("D008099:Liver", "Liver (D008099)", "Liver/*drug effects", "*Liver", "Liver / pathology*"):
        assert terms.resolve(label) == "D008099"
    assert terms.resolve("nucleus [GO:0005634]") == "GO:0005634"
    assert terms.resolve("D008099 or D006801") is terms.resolve("NOT GO:0005634") is None
    assert load("code,name\nX1,G1\n").resolve("G1/S transition") is None
