import csv
import io

import numpy as np
import openpyxl
import pytest
from Bio.UniProt import GOA

from gofast import Document, InputError, Model, Vocabulary
from gofast.cli import main
from gofast.core.scorer import Scorer
from gofast.core.scores import Scores
from gofast.corpus.annotations import Gene, read_annotations, read_links
from gofast.corpus.annotations.genes import with_annotations
from gofast.genes import rank_genes
from gofast.genes.ranking import GeneCode
from gofast.output.gaf import write_gaf
from gofast.output.genes import write_genes
from gofast.vocabulary import Term

ORGANELLE, NUCLEUS, NUCLEOLUS, COMPLEX, KINASE = "GO:0043226", "GO:0005634", "GO:0005730", "GO:0032991", "GO:0016301"
COMPONENT = ("cellular_component",)
GO = Vocabulary(
    [
        Term(ORGANELLE, "organelle", hierarchies=COMPONENT),
        Term(NUCLEUS, "nucleus", parents=(ORGANELLE,), hierarchies=COMPONENT, alternative_ids=("GO:0000001",)),
        Term(NUCLEOLUS, "nucleolus", parents=(NUCLEUS,), hierarchies=COMPONENT),
        Term(COMPLEX, "complex", hierarchies=COMPONENT),
        Term(KINASE, "kinase", hierarchies=("molecular_function",)),
    ]
)


class WrittenScores(Scorer):
    """Scores a text such as "nucleus=2 kinase=-1" as it says, and assigns from 0 up."""

    vocabulary, codes, names = GO, list(GO), tuple(term.name for term in GO.values())

    def score(self, documents, top=10, *, explain=False, threads=None):
        words = [(row, *word.split("=")) for row, document in enumerate(documents) for word in document.text.split()]
        entries = np.array([(row, self.names.index(name), float(value)) for row, name, value in words])
        rows, columns, values = entries.T
        return Scores.from_entries(
            self.codes, len(documents), rows.astype(int), columns.astype(int), values, values >= 0
        )


PAPERS = [
    Document("1", "nucleus=1 organelle=0.5 kinase=-1 complex=0.25"),
    Document("2", "nucleus=2 nucleolus=0 kinase=-2"),
    Document("3", "nucleus=-1"),
    Document("4", "kinase=9"),
]


@pytest.fixture
def genes(saved, gaf_row):
    rows = [gaf_row("GO:0000001", pmid) for pmid in (1, 2, 3)] + [gaf_row(KINASE, "GO_REF:1", "IEA")]
    rows += [gaf_row(KINASE, 2, gene="P2"), gaf_row(NUCLEUS, 4, qualifier="NOT", gene="P2"), gaf_row(pmid=9, gene="P3")]
    return list(read_annotations(saved("".join(rows)), keep_genes=True).genes.values())


def ranked(genes, *arguments, **options):
    return {gene.symbol: codes for gene, codes in rank_genes(WrittenScores(), PAPERS, genes, *arguments, **options)}


def test_a_gene_takes_its_best_paper_and_is_set_against_its_annotations(genes):
    found = ranked(genes)
    assert list(found) == ["SymP1", "SymP2"]
    first, second = PAPERS[0].title, PAPERS[1].title
    assert found["SymP1"] == [
        GeneCode(NUCLEUS, "nucleus", 2, True, ["2", "1"], "yes", ["IDA"], title=second),
        GeneCode(ORGANELLE, "organelle", 0.5, True, ["1"], "implied", [], title=first),
        GeneCode(COMPLEX, "complex", 0.25, True, ["1"], "no", [], title=first),
        GeneCode(NUCLEOLUS, "nucleolus", 0, True, ["2"], "no", [], title=second),
        GeneCode(KINASE, "kinase", -1, False, ["1", "2"], "yes", ["IEA"], title=first),
    ]
    assert [code.annotated for code in found["SymP2"]] == ["negated", "negated", "yes"]


def test_new_codes_are_chosen_before_the_cut(genes):
    found = ranked(genes, 1, new_only=True)
    assert ([code.code for code in found["SymP1"]], found["SymP2"]) == ([COMPLEX], [])


def test_no_linked_paper_is_an_error():
    with pytest.raises(InputError, match=r"no document is among the 1 papers .* such as 77"):
        ranked([Gene("g", papers={"77": []})])


def test_gaf_is_electronic_and_never_goes_against_a_not(genes, tmp_path):
    genes[0].name = "a\ttab and\na line"
    path = tmp_path / "out.gaf"
    assert write_gaf(rank_genes(WrittenScores(), PAPERS, genes), GO, path) == 5
    assert path.read_text().startswith("!gaf-version: 2.2\n")
    assert {line.count("\t") for line in path.read_text().splitlines() if line[0] != "!"} == {16}
    with path.open() as file:
        rows = list(GOA.gafiterator(file))
    assert {(r["DB"], r["DB_Object_ID"], r["Evidence"], r["Aspect"], *r["Taxon_ID"]) for r in rows} == {
        ("UniProtKB", "P1", "IEA", "C", "taxon:9606")
    }
    assert [(*r["Qualifier"], r["GO_ID"], *r["DB:Reference"]) for r in rows[1:4]] == [
        ("located_in", NUCLEUS, "PMID:1"),
        ("located_in", ORGANELLE, "PMID:1"),
        ("part_of", COMPLEX, "PMID:1"),
    ]
    assert read_annotations(path).labels == {}  # So predictions do not come back as training labels.


@pytest.mark.parametrize(
    "table",
    [
        "TP53\t1\nTP53\t2\nSEPT2\t2\n",
        "PMID:1,TP53\n2.0,TP53\n\nPMID: 2,SEPT2\n",
        "Gen;Artikel\nTP53;1|2\nSEPT2;2\n",
        "Links\n\nPubMed ID,Note,Gene Symbol\n1,,TP53\n2,,TP53\n2,x,SEPT2\n",
    ],
)
def test_links_as_people_save_them(saved, table):
    assert {name: list(gene.papers) for name, gene in read_links(saved(table)).items()} == {
        "TP53": ["1", "2"],
        "SEPT2": ["2"],
    }


def test_gene2pubmed(saved):
    links = read_links(saved("#tax_id\tGeneID\tPubMed_ID\n9606\t7157\t1\n10090\t22059\t1\n"), ["human"])
    assert list(links.values()) == [Gene("NCBIGene:7157", taxon="9606", papers={"1": []})]


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("7157\t1\n", "cannot tell the genes from the papers"),
        ("gene,pmid\n2-Sep,1\n", "line 2: .*date"),
        ("", "no links"),
    ],
)
def test_bad_links_name_their_cause(saved, table, problem):
    with pytest.raises(InputError, match=problem):
        read_links(saved(table))


def test_links_find_their_annotations_by_accession_or_unshared_symbol():
    annotated = [Gene("DB:1", "a", known={"x": set()}), Gene("DB:2", "b", "9606"), Gene("DB:3", "b", "10090")]
    linked = [Gene("1", papers={"7": []}), Gene("a", papers={"8": []}), Gene("b"), Gene("b", taxon="10090")]
    joined = with_annotations(linked, annotated)
    assert [gene.id for gene in joined] == ["DB:1", "b", "DB:3"]
    assert (list(joined[0].papers), joined[0].known) == (["7", "8"], {"x": set()})


def test_the_command(run, saved, gaf_row, tmp_path):
    papers = saved('{"pmid": "1", "title": "A kinase in the nucleolus"}\n')
    links = saved("gene,pmid\nSymP1,1\nQ9,1\n")
    training = [Document("7", "kinase", codes=(KINASE,)), Document("8", "nucleus", codes=(NUCLEUS,))]
    Model.train(training, GO, method="svm", threshold=0.0).save(tmp_path / "model")
    command = [
        "genes",
        papers,
        "--model",
        tmp_path / "model",
        "--links",
        links,
        "--annotations",
        saved(gaf_row(KINASE)),
    ]
    rows = csv.DictReader(io.StringIO(run(*command).stdout), delimiter="\t")
    found = {(row["gene"], row["name"]): (row["annotated"], row["papers"]) for row in rows}
    assert (found["UniProtKB:P1", "kinase"], found["Q9", "kinase"]) == (("yes", "1"), ("no", "1"))
    command += ["--output", tmp_path / "out.GAF"]
    assert "give --database" in run(*command, status=1).stderr
    run(*command, "--database", "UniProtKB", "--taxon", "human")
    assert (
        "UniProtKB\tQ9\tQ9\tenables\tGO:0016301\tPMID:1\tIEA\tUniProtKB:Q9\tF\t" in (tmp_path / "out.GAF").read_text()
    )


@pytest.mark.parametrize("header", ["", "gene,pmid\n"])
@pytest.mark.parametrize("total", ["Total,2", "Grand total:,2", "2,TOTAL"])
def test_a_row_of_totals_is_no_gene_and_a_guard_no_part_of_one(saved, header, total):
    genes = read_links(saved(f"{header}'SEPT2,11\nTP53,12\nTOTA,13\n{total}\n"))
    assert {name: list(gene.papers) for name, gene in genes.items()} == {
        "SEPT2": ["11"],
        "TP53": ["12"],
        "TOTA": ["13"],
    }


def test_letter_case_counts_only_where_it_tells_genes_apart():
    annotated = [Gene("A:1", "TP53"), Gene("A:2", "SURF1"), Gene("B:2", "Surf1")]
    joined = with_annotations([Gene("tp53"), Gene("Surf1"), Gene("surf1")], annotated)
    assert [gene.id for gene in joined] == ["A:1", "B:2", "surf1"]


def support(saved, gaf_row, decisions, *arguments, **options):
    """The papers behind each gene's codes, when P1 and P2 are both linked to the papers 1 and 2."""
    links = saved("".join(gaf_row(KINASE, pmid, gene=gene) for pmid in (1, 2) for gene in ("P1", "P2")))
    genes = read_annotations([saved(decisions), links], keep_genes=True).genes.values()
    return {
        symbol: {code.name: "".join(code.papers) for code in codes}
        for symbol, codes in ranked(genes, *arguments, **options).items()
    }


@pytest.mark.parametrize("new_only", [False, True])
@pytest.mark.parametrize("label", [NUCLEUS, "GO:0000001", "Nucleus"])
def test_a_paper_supports_no_code_that_was_rejected_for_it(saved, gaf_row, label, new_only):
    decisions = f"document,code,decision\n2,{label},rejected\n1,{COMPLEX},rejected\n"
    found = support(saved, gaf_row, decisions, new_only=new_only)
    assert [(codes["nucleus"], "complex" in codes) for codes in found.values()] == [("1", False)] * 2
    assert support(saved, gaf_row, f"{decisions}2,{NUCLEUS},accepted\n")["SymP1"]["nucleus"] == "21"


@pytest.mark.parametrize(
    ("decisions", "papers"),
    [
        ("gene,pmid,code,decision\nsymp1,2,nucleus,rejected\n", ["1", "21"]),
        ("gene,pmid,code,decision\nP2,2,nucleus,rejected\nSymP1,2,nucleus,accepted\n", ["21", "1"]),
        ("gene,pmid,code,decision\nanother name,2,nucleus,rejected\n", ["1", "1"]),
        ("pmid,code,qualifier\n2,nucleus,NOT\n", ["1", "1"]),
    ],
)
def test_a_rejection_holds_for_the_gene_that_it_names_or_else_for_all(saved, gaf_row, decisions, papers):
    assert [codes["nucleus"] for codes in support(saved, gaf_row, decisions).values()] == papers


def test_a_paper_keeps_a_code_that_is_accepted_for_one_of_its_genes(saved):
    table = "gene,pmid,code,decision\nA,1,x,accepted\nB,1,x,rejected\nA,1,y,accepted\nA,1,y,rejected\n"
    assert read_annotations(saved(table)).decisions == {"1": {"x": True, "y": False}}


@pytest.mark.parametrize("options", [[], ["--new"], ["--links", "links"], ["--links", "links", "--new"]])
@pytest.mark.parametrize("format", ["gaf", "tsv", "jsonl"])
def test_the_command_writes_no_rejected_term_and_counts_training_papers(
    saved, gaf_row, tmp_path, monkeypatch, capsys, format, options
):
    monkeypatch.chdir(tmp_path)
    training = [Document("31000007", "kinase nucleus", codes=(KINASE, NUCLEUS)), Document("8", "x", codes=(COMPLEX,))]
    Model.train(training, GO, method="svm", threshold=0.0).save("model")
    saved('{"pmid": "31000007", "title": "kinase nucleus"}\n', "papers")
    saved(gaf_row(COMPLEX, 31000007), "old")
    saved("gene,pmid\nSymP1,31000007\n", "links")
    saved(f"document,code,decision\n31000007,{NUCLEUS},rejected\n", "decisions")
    command = ["genes", "papers", "--model", "model", "--format", format, "-o", "out", "--annotations", "old", *options]
    assert main(command) == 0
    assert NUCLEUS in (tmp_path / "out").read_text()
    assert "trained on 1 of" in capsys.readouterr().err
    assert main([*command, "--annotations", "decisions"]) == 0
    assert KINASE in (tmp_path / "out").read_text()
    assert NUCLEUS not in (tmp_path / "out").read_text()


def test_a_gaf_keeps_gos_rules(tmp_path, notes):
    function = ("molecular_function",)
    barred = ["gocheck_obsoletion_candidate", "gocheck_do_not_annotate", "gocheck_do_not_manually_annotate"]
    terms = [Term(f"GO:000001{n}", hierarchies=function, subsets=(name,)) for n, name in enumerate(barred)]
    terms += [Term(code, hierarchies=function) for code in ("GO:0003674", "GO:0005515", "GO:0005488")]
    papers = ["12", "10.1000/a|b", "PMC3", "FB:FBrf4", "new.tsv:3", "draft"]
    codes = [GeneCode(code, "", 1, True, ["12"], "no", []) for code in (COMPLEX, *(term.code for term in terms))]
    rows = [
        (Gene("DB:1", taxon="9606"), [GeneCode(KINASE, "", 1, True, papers, "no", [])]),
        (Gene("DB:2", taxon="9606", type="protein_complex"), codes),
    ]
    write_gaf(rows, Vocabulary([*GO.values(), *terms], "2026-08-05"), tmp_path / "out.gaf", progress=notes)
    lines = (tmp_path / "out.gaf").read_text().splitlines()
    assert "!go-version: http://purl.obolibrary.org/obo/go/releases/2026-08-05/go.owl" in lines
    assert [line.split("\t")[4:8] for line in lines if line[0] != "!"] == [
        [KINASE, reference, "IEA", "DB:1"] for reference in ("PMID:12", "DOI:10.1000/a%7Cb", "PMCID:PMC3", "FB:FBrf4")
    ]
    for count in ("2 from a paper", "1 of a complex", "4 to a term that GO bars", "2 to binding"):
        assert count in notes.text


def test_only_a_kind_of_complex_has_the_relation_part_of(tmp_path):
    pore = Term("GO:0005643", parents=(COMPLEX,), hierarchies=COMPONENT)
    side = Term("GO:1990876", parents=(pore.code,), wholes=(pore.code,), hierarchies=COMPONENT)
    codes = [GeneCode(term.code, "", 1, True, ["12"], "no", []) for term in (pore, side)]
    write_gaf([(Gene("DB:1", taxon="9606"), codes)], Vocabulary([*GO.values(), pore, side]), tmp_path / "out.gaf")
    rows = (tmp_path / "out.gaf").read_text().splitlines()[-2:]
    assert [row.split("\t")[3] for row in rows] == ["part_of", "located_in"]


def test_a_papers_own_rejections_hold_and_a_retracted_paper_is_in_no_gaf(tmp_path, notes):
    papers = [Document("1", "kinase=1 nucleus=1", rejected=("nucleus",)), Document("2", "kinase=2", retracted=True)]
    rows = rank_genes(WrittenScores(), papers, [Gene("DB:1", taxon="9606", papers={"1": [], "2": []})])
    assert write_gaf(rows, GO, tmp_path / "out.gaf", progress=notes) == 1
    assert f"{KINASE}\tPMID:1\t" in (tmp_path / "out.gaf").read_text()
    assert notes.text == "left out of the GAF: 1 from a retracted paper (GORULE:0000022)\n"


def test_a_rejection_finds_a_paper_that_has_no_id(run, saved):
    papers = saved("title,abstract\nA kinase,In the nucleus\n", "new.csv")
    links = saved("gene,paper\nA,new.csv:1\n")
    options = ["--vocabulary", saved(f"{KINASE},kinase\n{NUCLEUS},nucleus\n"), "--links", links]
    decisions = saved(f"document,code,decision\nnew.csv:1,{NUCLEUS},rejected\n")
    table = run("genes", papers, *options, "--annotations", decisions).stdout
    assert (KINASE in table, NUCLEUS in table) == (True, False)


def test_a_workbook_links_to_the_best_paper_and_gives_its_title(tmp_path):
    found = GeneCode(KINASE, "kinase", 1, True, ["2345678", "1234567"], "no", [], title="A new kinase")
    write_genes([(Gene("DB:1"), [found])], tmp_path / "genes.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "genes.xlsx").active.iter_rows()
    assert [cell.value for cell in (*header[-2:], *row[-2:])] == [
        "papers",
        "paper_title",
        "2345678; 1234567",
        found.title,
    ]
    assert row[-2].hyperlink.target == "https://pubmed.ncbi.nlm.nih.gov/2345678/"
