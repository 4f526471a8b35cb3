"""What literature databases and reference managers export. The records are model-written imitations."""

import json
import warnings

import pytest
from documents import layouts

from gofast import Document, InputError, read_documents
from gofast.core.errors import GofastWarning
from gofast.output.documents import write_documents

pytestmark = pytest.mark.filterwarnings("error::gofast.GofastWarning")


def said(read, content, name="input", **options):
    """The documents, and the warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        return read(content, name, **options), "\n".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    "content",
    [
        "Authors,Title,Year,Source title,DOI,Abstract,PubMed ID,Source,EID\nDoe J.,T,2020,J,10.1000/A,B,11,Scopus,2\n",
        "\ufeffPT\tAU\tTI\tSO\tID\tAB\tPY\tDI\tPM\tUT\nJ\tDoe, J\tT\tJ\tLIVER; RAT\tB\t2020\t10.1000/A\t11\tWOS:1\t\n",
        "Article Title,Source Title,Abstract,Publication Date,Publication Year,DOI,Pubmed Id\n"
        "T,J,B,SPR,2020,10.1000/A,11",
        "Title Primary\tPeriodical Full\tPub Year\tAbstract\tDOI\tPMID\nT\tJ\t2020\tB\t10.1000/A\t11\n",
        "ORN,DB,UI,TI,JN,AB,YR,DO\n1,Ovid MEDLINE(R),11,T,J,B,2020,https://dx.doi.org/10.1000/A\n",
        "Key,Publication Year,Title,Publication Title,DOI,Abstract Note,Extra,Code\nK,2020,T,J,10.1000/A,B,PMID: 11,\n",
        "SOURCE,EXTERNAL_ID,DOI,TITLE,JOURNAL,PUBLICATION_YEAR,ABSTRACT\nMED,11,10.1000/A,T,J,2020,B\n",
        '"About the data: Exported"\nRank,DOI,PMID,Title,Abstract,Source title,PubYear\n1,10.1000/A,11,T,B,J,2020\n',
        '{"hitCount":1,"resultList":{"result":[{"id":"11","pmid":"11","doi":"10.1000/A","title":"T",'
        '"abstractText":"B","journalTitle":"J","pubYear":"2020"}]}}',
    ],
    ids=["Scopus", "WoS", "WoS Excel", "RefWorks", "Ovid", "Zotero", "Europe PMC", "Dimensions", "Europe PMC JSON"],
)
def test_each_databases_table_gives_the_same_citation(read, content):
    assert read(content) == [Document("11", "T", "B", 2020, journal="J", doi="10.1000/a", pmid="11")]


def test_embases_number_in_ovids_table_is_no_pmid(read):
    assert read("DB,UI,TI,AB,DO\nEmbase,600000001,T,B,10.1000/a\n")[0].id == "10.1000/a"


@pytest.mark.parametrize(
    "record",
    [
        "<{n}. >\nVN  - Ovid Technologies\nUI  - 60{n}\nTI  - Liver\nAB  - It grew.\n",
        "RECORD {n}\nTITLE\n  Liver\nABSTRACT\n  It grew.\n",
        "<{n}>\nUnique Identifier\n  {n}\nTitle\n  Liver\nSource\n  Gut\nAbstract\n  It grew.\n",
        "Record #{n} of 2\nID: CN-0{n}\nAU: Doe J\nTI: Liver\nAB: It grew.\n",
        "Doe J.\nLiver\n(2020) Gut\nDOI: 10.1000/{n}\nABSTRACT: It grew.\nDOCUMENT TYPE: Article\nSOURCE: Scopus\n",
        "RT Journal Article\nA1 Doe,J.\nT1 Liver\nAB It grew.\n",
        "PT J\nAU Doe, J\nTI Liver\nAB It grew.\nER\n",
        "%A Doe\n%T Liver\n%X It grew.\n",
        "Title: Liver {n}\nAbstract: It grew.\n",
        "Scopus\nEXPORT DATE: 1 May 2024\n\n@ARTICLE{{Doe{n},\n\tauthor = {{Doe}}\n}}\n",
        "{n}: Doe J. Liver. Gut. 2020;1:2. doi: 10.1000/a. PMID:\n3000000{n}; PMCID: PMC1.\n",
        '"TITLE","Liver"\n"AUTHOR NAMES","Doe J."\n"ABSTRACT","It grew."\n',
    ],
    ids=lambda record: record[:12],
)
@pytest.mark.parametrize("name", ["export.txt", "export.csv"])
def test_tagged_records_are_never_one_document(read, record, name):
    with pytest.raises(InputError, match=r'RIS|"PubMed" format|no header'):
        read("\n".join(record.format(n=n) for n in (1, 2)), name)


def test_one_paper_with_labels_is_still_a_document(read):
    text = "Title: Liver\nAuthors: Doe\nAbstract\nAN increase.\nSO it grew.\nSource: Fig. 1\nSource: Fig. 2\nAbstract"
    for paper in (text, "1. Introduction\nIt grew [1].\n[1] Doe J. Gut. PMID: 123"):
        assert read(paper, "paper.txt") == [Document("paper", abstract=paper)]


def test_a_ris_record_need_not_start_with_its_type_or_end_with_er(read):
    long = "Word " * 1000 + "end."
    text = f"AB  - {long}\nTY  - JOUR\nTI  - A\nER  - \n\nTI  - B\nTY  - JOUR\nAB  - b\nTY  - JOUR\nTI  - C\nER  - \n"
    assert [(d.title, d.abstract) for d in read(text)] == [("A", long), ("B", "b"), ("C", "")]


def test_a_long_ris_file_is_read_across_blocks_and_its_cut_is_placed(read):
    text = "".join(f"TY  - JOUR\nTI  - A\nAB  - {n} and\n{'more ' * 50}\nso on\nER  - \n" for n in range(3000))
    assert [d.abstract for d in read(text)] == [f"{n} and {'more ' * 50}so on" for n in range(3000)]
    with pytest.raises(InputError, match=r"line 18002: .*cut off"):
        read(text + "\nTY  - JOUR\nTI  - A")


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&PAGE=reference&D=med17&NEWS=N&AN=77", "77"),
        ("L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&PAGE=reference&D=emed20&NEWS=N&AN=77", "10.1000/X"),
        ("U1  - 77 [PMID]", "77"),
        ("U1  - 77", "10.1000/X"),
        ("UR  - http://europepmc.org/abstract/MED/77", "77"),
        ("L2  - https://resolver.example.org/?sid=OVID:embase&id=pmid:77&issn=1", "77"),
    ],
)
def test_pmids_in_links_and_users_fields(read, tag, name):
    (document,) = read(f"TY  - JOUR\nTI  - A\nAB  - B\nDO  - 10.1000/X\n{tag}\nER  - \n")
    assert (document.id, document.doi) == (name, "10.1000/x")


def test_dois_of_pubmed_jats_and_bioc(read):
    abstract = "<Abstract><AbstractText>B</AbstractText></Abstract>"
    ids = '<ArticleId IdType="pii">1</ArticleId><ArticleId IdType="doi">10.1000/{}</ArticleId>'
    ids = f"<ArticleIdList>{ids}</ArticleIdList>"
    cited = f"<ReferenceList><Reference>{ids.format('cited')}</Reference></ReferenceList>"
    first = layouts.article(1, inside=f'<ELocationID EIdType="doi">10.1000/A</ELocationID>{abstract}')
    second = layouts.article(2).replace("</PubmedA", f"<PubmedData>{ids.format('B')}{cited}</PubmedData></PubmedA")
    assert [d.doi for d in read(layouts.article_set(first, second))] == ["10.1000/a", "10.1000/b"]
    assert read("PMID- 1\nTI  - A\nAB  - B\nLID - S1 [pii]\nLID - 10.1000/A\n      [doi]\n")[0].doi == "10.1000/a"
    jats = layouts.jats([Document("10.1000/A", "A", "B", 2020, journal="J")]).replace('"pmid"', '"doi"')
    assert read(jats)[0].doi == "10.1000/a"
    passages = [{"infons": {"type": "front", "article-id_doi": "10.1000/A"}, "text": "A"}, {"text": "B"}]
    assert read(json.dumps({"id": "1", "passages": passages}))[0].doi == "10.1000/a"
    lines = "".join(f'{{"pmid": {n}, "doi": "doi:10.1000/{n}", "text": "A"}}\n' for n in (1, 2))
    assert [d.doi for d in read(lines)] == ["10.1000/1", "10.1000/2"]


@pytest.mark.parametrize(
    "header", [("code", "code 2", "code 3"), ("MeSH_1", "MeSH_2", "MeSH_3"), ("label", "label.1", "label.2")]
)
def test_codes_may_go_on_in_further_columns(read, header):
    rows = [("x", "A", "B", "C"), ("y", "NA", "", "D")]
    table = "\n".join(map(",".join, [("text", *header), *rows]))
    lines = "\n".join(json.dumps(dict(zip(("text", *header), row, strict=True))) for row in rows[:1] * 2)
    assert [document.codes for document in read(table)] == [("A", "B", "C"), ("D",)]
    assert [document.codes for document in read(lines)] == [("A", "B", "C")] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,headline,abstract\n1,A,B\n", "no titles were found"),
        ('{"id": 1, "name": "A", "abstract": "B"}', "no titles were found"),
        ('{"id": 1, "title": "A", "resume": "B"}', "no abstracts were found"),
        ("TY  - JOUR\nTI  - A\nER  - \n", "no abstracts were found"),
        ("TY  - JOUR\nST  - A\nAB  - B\nER  - \n", "no titles were found"),
        ("PMID- 1\nTI  - A\n", "no abstracts were found"),
        ("1|t|A\n", "no abstracts were found"),
        ("text,mesh,go\nA,D1,GO:1\n", "the codes are those of 'mesh', and not of: 'go'"),
        ("title,abstract,abstract 2\nA,B,C\n", "left out 1 numbered column: 'abstract 2'"),
        ("title,abstract,body\nA,B,C\n", "the full text is not read: 'body'"),
    ],
)
def test_what_is_missing_or_unread_is_named_once(read, content, message):
    _, text = said(read, content)
    assert message in text
    assert "\n" not in text


def test_a_folder_of_like_files_gets_one_warning(write):
    paths = [write(f"TY  - JOUR\nTI  - A\nAN  - {n}\nER  - \n", f"{n}.ris") for n in (1, 2, 3)]
    with pytest.warns(GofastWarning, match="1.ris and 2 more files: no abstracts") as caught:
        list(read_documents(paths))
    assert len(caught) == 1


def test_every_sheet_of_papers_is_read_and_the_others_are_named(read):
    header = ["pmid", "title", "abstract"]
    sheets = {
        "2023": [[*header, "year"], [1, "A", "a", 2023]],
        "2024": [header[::-1], ["b", "B", 2]],
        "Excluded": [header, [3, "C", "c"]],
        "Genes": [["pmid", "gene"], [1, "TP53"]],
    }
    documents, text = said(read, layouts.workbook(sheets))
    assert documents == [Document("1", "A", "a", 2023, pmid="1"), Document("2", "B", "b", pmid="2")]
    assert "left out 2 sheets" in text
    assert text.endswith("'Excluded', 'Genes'")


@pytest.mark.parametrize(
    ("first", "second", "known_as", "codes"),
    [
        ({"pmid": 5}, {"pmid": None}, ["2"], []),
        ({"pmid": 5}, {"pmid": None}, ["a.jsonl:2"], ["D1"]),
        ({}, {}, ["2"], ["D1"]),
        ({}, {}, ["2", "31000001"], []),
        ({}, {"pmid": 7, "doi": "10.1000/A"}, ["10.1000/A"], ["D1"]),
    ],
)
@pytest.mark.parametrize("verdict", ["", ",accepted"])
def test_a_made_up_id_never_passes_for_a_pmid(run, write, first, second, known_as, codes, verdict):
    papers = write("\n".join(json.dumps(ids | {"text": "A"}) for ids in (first, second)), "a.jsonl")
    rows = ["document,code" + ",decision" * bool(verdict), *(f"{name},D1{verdict}" for name in known_as)]
    written = run("convert", papers, "--annotations", write("\n".join(rows) + "\n", "labels.csv")).stdout
    document = json.loads(written.splitlines()[1])
    assert (document["id"], document["codes"]) == (str(second.get("pmid") or "a.jsonl:2"), codes)


def marked_citations():
    inside = "<Abstract><AbstractText>B</AbstractText></Abstract>"
    headings = '<MeshHeadingList><MeshHeading><DescriptorName UI="D1"/></MeshHeading></MeshHeadingList>'
    retracted = '<PublicationTypeList><PublicationType UI="D016441"/></PublicationTypeList>'
    return layouts.article_set(
        layouts.article(1, inside=inside, after=headings, attributes='IndexingMethod="Automated"'),
        layouts.article(2, inside=inside, after=headings, attributes='IndexingMethod="Curated"'),
        layouts.article(3, inside=inside + retracted, after=headings),
        layouts.article(4, inside=inside, after=headings.replace("D1", "D4")),
    )


@pytest.mark.parametrize("name", ["saved.jsonl", "saved.csv", "saved.xlsx"])
def test_saved_documents_keep_their_marks(read, tmp_path, name):
    documents = [*read(marked_citations()), Document("5", "A", "B", doi="10.1000/a", rejected=("D2", "D3"))]
    write_documents(documents, tmp_path / name)
    assert list(read_documents(tmp_path / name)) == documents
    filtered = read_documents(tmp_path / name, human_indexed=True, skip_retracted=True)
    assert {d.id: d.codes for d in filtered} == {"1": (), "2": (), "4": ("D4",), "5": ()}


def test_machine_indexed_and_retracted_records_are_counted(run, write):
    path = write(marked_citations(), "papers.xml")
    model = path.with_name("papers.gofast")
    for words in (["train", path, "--output", model], ["evaluate", path, "--suggestions", write("4\tD1\n")]):
        assert "2 indexed by a machine (--human-indexed removes those headings); 1 retracted" in run(*words).stderr
    facts = json.loads(run("info", path, "--json").stdout)
    assert (facts["documents"], facts["machine_indexed"], facts["retracted"]) == (4, 2, 1)
