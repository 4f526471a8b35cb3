import gzip
import warnings
from collections import defaultdict

import pytest
from Bio.UniProt import GOA
from hypothesis import given
from hypothesis import strategies as st

from gofast import InputError
from gofast.core.errors import GofastWarning
from gofast.corpus.annotations import read_annotations
from gofast.corpus.annotations.evidence import GROUPS

NUCLEUS, BINDING = "GO:0005634", "GO:0005515"
LABELS = {"1": [NUCLEUS], "2": [BINDING]}
GPAD_1 = """!gpa-version: 1.1
MGI\tMGI:1\tpart_of\tGO:0005634\tMGI:MGI:9|PMID:1\tECO:0000314\t\t\t20250101\tMGI\t\t
MGI\tMGI:1\tNOT|enables\tGO:0005515\tPMID:1\tECO:0000314\t\t\t20250101\tMGI\t\t
MGI\tMGI:1\tenables\tGO:0005515\tPMID:2\tECO:0006075\t\t\t20250101\tMGI\t\t
MGI\tMGI:1\tenables\tGO:0005515\tPMID:3\tECO:0000256\t\t\t20250101\tMGI\t\t
"""
GPAD_2 = """!gpad-version: 2.0
MGI:MGI:1\t\tBFO:0000050\tGO:0005634\tPMID:1\tECO:0000314\t\t\t2025-01-01\tMGI\t\t
MGI:MGI:1\tNOT\tRO:0002327\tGO:0005515\tPMID:1\tECO:0000314\t\t\t2025-01-01\tMGI\t\t
MGI:MGI:1\t\tRO:0002327\tGO:0005515\tPMID:2\tECO:0000353\t\t\t2025-01-01\tMGI\t\t
MGI:MGI:1\t\tRO:0002327\tGO:0005515\tPMID:3\tECO:9999999\t\t\t2025-01-01\tMGI\t\t
"""
GENE2GO = """#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory
9606\t7\tGO:0005634\tIDA\tlocated_in\tnucleus\t1\tComponent
9606\t7\tGO:0005515\tIDA\tNOT enables\tprotein binding\t1|3\tFunction
9606\t7\tGO:0005634\tIDA\tlocated_in\tnucleus\t-\tComponent
10090\t8\tGO:0005515\tIPI\tenables\tprotein binding\t2\tFunction
"""
QUICKGO = """GENE PRODUCT DB\tGENE PRODUCT ID\tSYMBOL\tQUALIFIER\tGO TERM\tECO ID\tGO EVIDENCE CODE\tREFERENCE\tTAXON ID
UniProtKB\tP1\ta\tlocated_in\tGO:0005634\tECO:0000314\tIDA\tPMID:1\t9606
UniProtKB\tP1\ta\tNOT|enables\tGO:0005515\tECO:0000314\tIDA\tPMID:1\t9606
UniProtKB\tP1\ta\tenables\tGO:0005515\tECO:0000353\tIPI\tPMID:2\t9606
UniProtKB\tP1\ta\tenables\tGO:0005515\tECO:0000353\tIPI\tGO_REF:0000002\t9606
UniProtKB\tP1\ta\tenables\tGO:0005515\tECO:0000256\tIEA\tPMID:3\t9606
"""


@pytest.mark.parametrize(("version", "positive", "negative"), [("2.2", "enables", "NOT|enables"), ("2.1", "", "NOT")])
@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: text.replace("\t\t\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.partition("\n")[2].replace("GO:", " go:").replace("IDA", "ida "),
        lambda text: "".join('"' + line.replace("\t", '"\t"') + '"\n' for line in text.splitlines()),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_gaf_2_1_and_2_2_give_equal_labels_and_not_is_none(saved, gaf_row, version, positive, negative, change):
    rows = [(NUCLEUS, 1, positive), (NUCLEUS, 1, positive), (BINDING, 1, negative), (BINDING, "SGD_REF:S7|PMID:2", "")]
    text = f"!gaf-version: {version}\n" + "".join(gaf_row(code, pmid, qualifier=q) for code, pmid, q in rows)
    assert read_annotations(saved(change(text), "gene2go")).labels == LABELS


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("text", [GPAD_1, GPAD_2, GENE2GO])
def test_other_formats_are_recognised_by_content(saved, text, header):
    annotations = read_annotations(saved(text if header else text.partition("\n")[2], "a.gaf"), keep_genes=True)
    assert annotations.labels == LABELS
    gene = annotations.genes["NCBIGene:7" if text is GENE2GO else "MGI:MGI:1"]
    assert (gene.papers["1"], gene.denied) == ([NUCLEUS], {BINDING})


@pytest.mark.parametrize(
    "table",
    [
        "1\tGO:0005634\n2\tGO:0005515\n",
        "GO:0005634,PMID:1\nGO:0005515,PMID:2",
        "Artikel;Begriff\n1.0;go:0005634\n;\nPMID: 2;GO_0005515\n",
        "My labels\n\nGO ID,Note,PubMed ID\nGO:0005634,x,1\nGO:0005515,,2\n,,3\n".encode("utf-16"),
        "document\tcode\tassigned\n1\tGO:0005634\ttrue\n1\tGO:0005515\tfalse\n2\tGO:0005515\tTRUE\n",
        QUICKGO,
    ],
)
def test_tables_as_people_save_them(saved, table):
    assert read_annotations(saved(table)).labels == LABELS


def test_a_first_row_with_an_unusual_code_is_no_header(saved):
    assert read_annotations(saved("3\tLiver\n1\tGO:0005634\n2\tGO:0005515\n")).labels == {"3": ["Liver"], **LABELS}
    assert read_annotations(saved("1\t\n2\t\n")).labels == {}


def test_a_cell_may_hold_several_codes_or_papers_or_a_name(saved):
    table = "pmid\tcodes\n1|2\tD000001, D000002\n3\tAged, 80 and over; Liver\n"
    assert list(read_annotations(saved("id\tcode\nbook;1;2\ta\n")).labels) == ["book;1;2"]
    both = ["D000001", "D000002"]
    assert read_annotations(saved(table)).labels == {"1": both, "2": both, "3": ["Aged, 80 and over", "Liver"]}
    assert read_annotations(saved(GENE2GO.replace("NOT ", ""))).labels["3"] == [BINDING]


@pytest.mark.parametrize("keep_genes", [False, True])
def test_filters_and_their_counts(saved, gaf_row, notes, keep_genes):
    path = saved(
        gaf_row(pmid=1, taxon="taxon:9606|taxon:10090")
        + gaf_row(pmid=2, taxon="taxon:10090")
        + gaf_row(pmid=3, evidence="TAS")
        + gaf_row(pmid=4, evidence="IEA")
        + gaf_row(pmid=5, evidence="ND")
        + gaf_row(pmid=6, qualifier="NOT|enables")
        + gaf_row(pmid="GO_REF:0000002")
    )

    def papers(**filters):
        return "".join(read_annotations(path, keep_genes=keep_genes, **filters).labels)

    assert papers(species="Homo sapiens", progress=notes) == "1"
    assert notes.text.endswith(
        "kept 1 annotations; dropped 1 of other species, 3 with other evidence (TAS 1, IEA 1, ND 1), "
        "1 with NOT, 1 with no PMID\n"
    )
    assert [papers(), papers(species=10090), papers(species="human,NCBITaxon:10090")] == ["12", "2", "12"]
    assert [papers(evidence="ida, tas"), papers(evidence=["author"]), papers(evidence="all")] == ["123", "3", "1234"]


def test_an_eco_id_with_no_code_is_reported(saved, notes):
    read_annotations(saved(GPAD_2), progress=notes)
    assert "1 with an ECO id that has no GO evidence code (ECO:9999999 1)" in notes.text


@pytest.mark.parametrize("kind", ["GAF", "bare", "headed"])
def test_a_row_with_an_empty_first_column_is_named_and_the_other_nine_used(saved, gaf_row, kind):
    rows = [gaf_row(pmid=n) if kind == "GAF" else f"{n}\t{NUCLEUS}\n" for n in range(1, 11)]
    rows[3] = rows[3][rows[3].index("\t") :]
    with pytest.warns(GofastWarning, match=f"labels.txt, line {4 + (kind == 'headed')}: .*empty"):
        annotations = read_annotations(saved("pmid\tcode\n" * (kind == "headed") + "".join(rows), "labels.txt"))
    assert list(annotations.labels) == ["1", "2", "3", "5", "6", "7", "8", "9", "10"]


def test_a_cut_off_file_is_an_error(saved, gaf_row):
    text = "".join(gaf_row(pmid=n) for n in range(10))
    for content in (
        text[:-30],
        gzip.compress(text.encode())[:-9],
        "1\tGO:0005634\n2\tGO:0005634\n3",
        "1\tGO:0005634\n2\tGO:000",
    ):
        with pytest.raises(InputError, match="cut off"):
            read_annotations(saved(content))


@pytest.mark.parametrize(
    ("content", "filters", "problem"),
    [
        ("", {}, "the file is empty"),
        ("<html><body>Not found</body></html>", {}, "web page"),
        ("format-version: 1.2\n", {}, "not annotations"),
        ("!gaf-version: 2.2\nDB P1 a enables GO:0005634\n", {}, "line 2: expected 15 or more tab-separated columns"),
        ("1\tsome\twords\n", {}, "line 1: .*needs a header"),
        ("document,code,decision\n1,a,perhaps\n", {}, "line 2: the decision is 'perhaps'"),
        (GPAD_1, {"species": "mouse"}, "GPAD does not give a gene's species"),
        (GENE2GO, {"species": "unicorn"}, "unknown species 'unicorn'"),
        (GENE2GO, {"evidence": "XYZ"}, "unknown evidence 'XYZ'"),
        (GENE2GO, {"evidence": "ND"}, "never gives a label"),
    ],
)
def test_bad_input_names_its_cause(saved, content, filters, problem):
    with pytest.raises(InputError, match=problem):
        read_annotations(saved(content), **filters)


@given(st.lists(st.tuples(st.integers(0, 16), st.sampled_from(["", " ", "é", "\t", "GO:0005515", "IEA", "NOT"]))))
def test_damaged_rows_are_read_as_a_plain_loop_would(tmp_path_factory, gaf_row, damages):
    rows = [gaf_row(pmid=n)[:-1].split("\t") for n in range(3 * len(damages) + 1)]
    for row, (column, text) in zip(rows[1::3], damages, strict=True):
        row[column] = text
    lines = ["\t".join(row) for row in rows]
    path = tmp_path_factory.getbasetemp() / "damaged.gaf"
    path.write_text("\n".join(["!gaf-version: 2.2", *lines, ""]))
    expected = {
        cells[5][5:]: [cells[4]]
        for cells in (line.split("\t") for line in lines)
        if cells[0].strip() and cells[3] != "NOT" and cells[4][:3] == "GO:" and "PMID" in cells[5] and cells[6] == "IDA"
    }
    with warnings.catch_warnings(action="ignore"):
        assert read_annotations(path).labels == expected


def labels_of(rows):
    """From (code, references, evidence, qualifiers)."""
    labels = defaultdict(set)
    for code, references, evidence, qualifiers in rows:
        for reference in references:
            if reference.startswith("PMID:") and evidence in GROUPS["experimental"] and "NOT" not in qualifiers:
                labels[reference[5:]].add(code)
    assert labels
    return labels


def our_labels(path):
    return {document: set(codes) for document, codes in read_annotations(path).labels.items()}


@pytest.mark.parametrize("name", ["fly-2025.gaf22.gaf.gz", "goa_human-2019.gaf21.gaf", "goa_human-2023.gaf22.gaf"])
def test_gaf_agrees_with_biopython(shared, name):
    path = shared(f"data/go/samples/{name}")
    with gzip.open(path, "rt") if name.endswith(".gz") else path.open() as file:
        rows = ((r["GO_ID"], r["DB:Reference"], r["Evidence"], r["Qualifier"]) for r in GOA.gafiterator(file))
        assert our_labels(path) == labels_of(rows)


@pytest.mark.parametrize("name", ["mgi-2019.gpad11.gpad", "zfin-2021.gpad20.gpad"])
def test_gpad_agrees_with_goatools(shared, saved, name):
    path = shared(f"data/go/samples/{name}")
    lines = (line.split("\t") for line in path.read_text().splitlines())
    strict = saved(
        "".join("\t".join(cells[:10] + ["", ""] * (len(cells) > 9)) + "\n" for cells in lines)
    )  # It wants 12.
    rows = pytest.importorskip("goatools.anno.gpad_reader").GpadReader(str(strict)).associations
    assert our_labels(path) == labels_of((r.GO_ID, r.DB_Reference, r.Evidence_Code, r.Qualifier) for r in rows)


def test_gene2go_agrees_with_goatools(saved):
    path = saved(GENE2GO)
    rows = pytest.importorskip("goatools.anno.genetogo_reader").Gene2GoReader(str(path), taxids=True).associations
    assert our_labels(path) == labels_of((r.GO_ID, r.DB_Reference, r.Evidence_Code, r.Qualifier) for r in rows)


def test_a_missing_value_is_neither_a_document_nor_a_code(saved):
    table = "PubMed,GO_ID,Evidence\n1,NA,IDA\nNA,GO:0000001,IDA\n-,GO:0000001,IDA\n'SEPT2,GO:0000002,NA\n"
    assert read_annotations(saved(table)).labels == {"SEPT2": ["GO:0000002"]}
