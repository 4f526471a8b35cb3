import gzip
import sys

import pytest
import xlsxwriter

from gofast import InputError, Vocabulary
from gofast.core.errors import GofastWarning
from gofast.vocabulary import Synonym, Term, formats

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")  # See test_left_out.py.

TABLE = """ui\tname\tentry_terms\ttree_numbers
D000001\tBody\t\tA01
D000002\tLiver, Fatty\tFatty Liver|Steatosis\tA01.1|C06.2
D005260\tFemale\t\t
"""
LIVER = Term(
    "D000002",
    "Liver, Fatty",
    (Synonym("Fatty Liver"), Synonym("Steatosis")),
    ("D000001",),
    ("A", "C"),
    tree_numbers=("A01.1", "C06.2"),
)
MESH_XML = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "nlmdescriptorrecordset_20250101.dtd">
<DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D000001</DescriptorUI><DescriptorName><String>Body</String></DescriptorName>
 <TreeNumberList><TreeNumber>A01</TreeNumber></TreeNumberList></DescriptorRecord>
<DescriptorRecord>
 <SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo><DescriptorUI>D000009</DescriptorUI>
  <DescriptorName><String>Other</String></DescriptorName></DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
 <DescriptorUI>D000002</DescriptorUI><DescriptorName><String>Liver, Fatty</String></DescriptorName>
 <TreeNumberList><TreeNumber>A01.1</TreeNumber><TreeNumber>C06.2</TreeNumber></TreeNumberList>
 <ConceptList><Concept PreferredConceptYN="Y"><TermList>
  <Term><String>Liver, Fatty</String></Term><Term><String>Fatty Liver</String></Term>
  <Term><String>Steatosis</String></Term></TermList></Concept>{}</ConceptList></DescriptorRecord>
</DescriptorRecordSet>
"""
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix : <http://example.org/> .
:scheme a skos:ConceptScheme; owl:versionInfo "3" .
:1 a skos:Concept; skos:prefLabel "eläimet"@fi, "animals"@en; skos:narrower :2 .
:2 a skos:Concept; skos:prefLabel "cats"@en-GB; skos:altLabel "felines"@en, "kissat"@fi .
:3 a skos:Concept; skos:prefLabel "old"; owl:deprecated true; dct:isReplacedBy :2 .
"""


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace("\t", ";").replace("ui;name;entry_terms", "UI;Name;Entry Terms"),
        TABLE.replace("Liver, Fatty", '"Liver, Fatty"').replace("\t", ","),
        "MeSH descriptors\n\n" + TABLE.replace("\n", "\n\t\t\t\n"),
        TABLE.encode("utf-16"),
        MESH_XML.format(""),
        gzip.compress(MESH_XML.format("").encode()),
    ],
)
def test_descriptors_are_the_same_however_they_are_saved(load, table):
    assert load(table)["D000002"] == LIVER


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "terms.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, line in enumerate(TABLE.splitlines(), 2):
            sheet.write_row(number, 0, line.split("\t"))
    assert Vocabulary.load(tmp_path / "terms.xlsx")["D000002"] == LIVER


def test_mesh_xml_gives_its_year_and_the_scope_of_other_concepts(load):
    concept = """<Concept PreferredConceptYN="N"><ConceptRelationList><ConceptRelation RelationName="NRW"/>
    </ConceptRelationList><TermList><Term><String>Steatohepatitis</String></Term></TermList></Concept>"""
    vocabulary = load(MESH_XML.format(concept))
    assert vocabulary.release == "2025"
    assert vocabulary["D000002"].synonyms[-1] == Synonym("Steatohepatitis", "NARROW")


@pytest.mark.parametrize(
    "table",
    [
        "GO:0005634\tnucleus\nGO:0005739\tmitochondrion\n",
        "GO:0005634\tnucleus\tC\nGO:0005739\tmitochondrion\tC\n",
        "nucleus;GO:0005634\nmitochondrion;go:0005739\n",
        "Kennung,Bezeichnung\nGO_0005634,nucleus\n\nGO:0005739,mitochondrion\n",
        "Term,GO ID,Notes\nnucleus,GO:0005634,x\nmitochondrion,GO:0005739,\n",
        "<http://purl.obolibrary.org/obo/GO_0005634>\tnucleus\t1.2\n<http://purl.obolibrary.org/obo/GO_0005739>\tmitochondrion\n",
    ],
)
def test_codes_and_names(load, table):
    assert list(load(table).values()) == [Term("GO:0005634", "nucleus"), Term("GO:0005739", "mitochondrion")]


def test_a_first_row_with_an_unusual_code_is_no_header(load):
    assert next(iter(load("own1\tmine\nGO:0005634\tnucleus\nGO:0005739\tmitochondrion\n"))) == "own1"


def test_annifs_csv_keeps_its_uris_and_its_deprecated_subjects(load):
    year = "http://id.nlm.nih.gov/mesh/2021/D000001"
    vocabulary = load(f"uri,notation,label_fi,label_en\nhttp://x.org/1,,kissa,cat\nhttp://x.org/2,,,\n{year},,a,b\n")
    assert (vocabulary.name("http://x.org/1"), vocabulary.resolve("<http://x.org/1>")) == ("cat", "http://x.org/1")
    assert vocabulary["http://x.org/2"].obsolete
    assert (vocabulary.uri("D000001"), vocabulary.resolve(year)) == (year, "D000001")


def test_a_column_of_parents_makes_a_hierarchy(load):
    vocabulary = load("code,name,parent\nI,circulation,\nI10,hypertension,I\nI10,high blood pressure,\n")
    assert vocabulary["I10"] == Term("I10", "hypertension", (Synonym("high blood pressure"),), ("I",), ("I",))


@pytest.mark.parametrize("syntax", ["turtle", "nt", "xml"])
def test_skos(load, syntax):
    rdflib = pytest.importorskip("rdflib")
    vocabulary = load(rdflib.Graph().parse(data=TURTLE).serialize(format=syntax))
    root, cats, old = (f"http://example.org/{number}" for number in (1, 2, 3))
    assert (vocabulary.release, vocabulary.name(root), vocabulary.resolve(old)) == ("3", "animals", cats)
    assert vocabulary[cats] == Term(cats, "cats", (Synonym("felines"),), (root,), (root,))


def test_skos_names_its_extra(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdflib", None)
    with pytest.raises(InputError, match=r"gofast\[skos\]"):
        load(TURTLE)


@pytest.mark.parametrize(
    "document",
    [
        "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D000001</DescriptorUI>"
        "<DescriptorName><String>a&x;</String></DescriptorName></DescriptorRecord></DescriptorRecordSet>",
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">'
        '<Concept rdf:about="urn:a"><prefLabel>a&x;</prefLabel></Concept></rdf:RDF>',
    ],
)
def test_external_entities_are_not_loaded(load, tmp_path, document):
    pytest.importorskip("rdflib")
    (tmp_path / "private").write_text("PRIVATE")
    (term,) = load(f'<!DOCTYPE r [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>{document}').values()
    assert term.name in ("a", "a&x;")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "the vocabulary is empty"),
        ("code\tname\n", "no terms"),
        ("<!DOCTYPE html><html>Not found</html>", "web page"),
        ('{"id": "1", "title": "x"}\n', "not a vocabulary"),
        ("!gaf-version: 2.2\n", "not a vocabulary"),
        ("<PubmedArticleSet></PubmedArticleSet>", "not a vocabulary"),
        ("Some words\non two lines\n", "line 1: expected a code and a name"),
        ("code\tname\nA\ta\n\tb\n", "line 3: the column 'code' is empty"),
        ("uri,notation,nimi\nurn:a,1,kissa\n", "which column has the names"),
        ("code,name,parent\nA,a,B\n", "B, a parent of A, is missing"),
        (TABLE[:-12], "cut off"),
        (gzip.compress(TABLE.encode())[:-12], "cut off"),
        (MESH_XML[:-50], "cut off"),
        (TURTLE[:-20], "cut off"),
    ],
)
def test_bad_input_names_its_cause(load, content, problem):
    with pytest.raises(InputError, match=problem):
        load(content)


def test_a_large_file_is_cached_by_its_content(load, tmp_path, monkeypatch):
    monkeypatch.setenv("GOFAST_CACHE", str(tmp_path / "cache"))
    table = "code\tname\n" + "".join(f"C{number}\t{'long name ' * 60}\n" for number in range(1000))
    first = load(table)
    with monkeypatch.context() as patch:
        patch.setattr(formats, "read_terms", None)
        assert load(table) == first
    (kept,) = (tmp_path / "cache").glob("*/*")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert load(table) == first
    assert "D1" in load(table.replace("C1\t", "D1\t"))
    monkeypatch.setenv("GOFAST_CACHE", str(kept))  # Not a folder, so nothing can be kept.
    assert load(table) == first


def test_annifs_subjects_need_no_english_label(load):
    both = load("uri,label_fi,label_en\nhttp://x/1,kissa,cat\nhttp://x/2,koira,\nhttp://x/3,,\n")
    assert [(term.name, term.obsolete) for term in both.values()] == [("cat", False), ("koira", False), ("", True)]
    assert load("uri,notation,label_fi\nhttp://x/1,,kissa\n").name("http://x/1") == "kissa"


def test_the_tables_of_bioportal_and_nlm(load):
    terms = load(
        "Class ID,Preferred Label,Obsolete,Parents\nX:1,a,false,http://www.w3.org/2002/07/owl#Thing\nX:2,b,true,\n"
    )
    assert [(term.parents, term.obsolete) for term in terms.values()] == [((), False), ((), True)]
    assert load("Tree Number\tDesc Ui\tTerm\nA01\tD001829\tBody Regions\n").name("D001829") == "Body Regions"
    for text in ("*NEWRECORD\nMH = Liver\n", "Body Regions;A01\nAnatomic Landmarks;A01.111\nBreast;A01.236\n"):
        with pytest.raises(InputError, match="use its descriptor XML"):
            load(text)


def test_skos_labels_in_another_language_or_in_nodes(load):
    terms = load("""@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        <http://x/1> a s:Concept; s:prefLabel "kissa"@fi; s:altLabel "katti"@fi, "katt"@sv .
        <http://x/2> a s:Concept; xl:prefLabel [ xl:literalForm "dog"@en ] .""")
    assert [(term.name, term.synonyms) for term in terms.values()] == [("kissa", (Synonym("katti"),)), ("dog", ())]


@pytest.mark.parametrize(
    ("header", "live", "gone"),
    [
        *(("obsolete", "", mark) for mark in ("Y", "x", "WAHR", "1.0", "obsolete")),
        ("Is Deprecated", "FAUX", "VRAI"),
        ("status", "Active", "Retired"),
        ("active", "1", "0"),
        ("replaced by", "", "A"),
    ],
)
def test_the_marks_of_an_obsolete_code(load, header, live, gone):
    assert list(load(f"code,name,{header}\nA,a,{live}\nB,b,{gone}\n").suggestible) == ["A"]


@pytest.mark.parametrize(
    "table",
    [
        "code,name,obsolete\nA,a,since 2020\n",
        "code,name,status\nA,a,D\n",
        "code,name,comment\nA,a,Deprecated\n",
        "GO:0000001,a\nGO:0000002,b,obsolete\n",
    ],
)
def test_a_mark_that_is_not_understood_is_refused(load, table):
    with pytest.raises(InputError, match="line 2: "):
        load(table)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("synonyms", "Ph; t(9;22);Ph1"),
        ("synonyms", "Ph|t(9;22)|Ph1"),
        ("synonyms", '"Ph\nt(9;22)\nPh1"'),
        ("synonym 1,synonym 2,synonym 3", "Ph,t(9;22),Ph1"),
        ("synonym 1,synonym 2", "Ph; t(9;22),Ph1"),
    ],
)
def test_the_ways_to_part_synonyms(load, header, cells):
    term = load(f"code,name,{header}\nA,a,{cells}\n")["A"]
    assert [synonym.text for synonym in term.synonyms] == ["Ph", "t(9;22)", "Ph1"]


def test_a_table_saved_by_excel_on_windows(load):
    with pytest.warns(GofastWarning, match="read as Windows-1252"):
        assert load("code,name\r\nA,Sjögren’s syndrome\r\n".encode("cp1252")).name("A") == "Sjögren’s syndrome"
