import bz2
import gzip
import json
import lzma
from itertools import islice

import pytest
from documents import layouts
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gofast import Document, InputError, read_documents
from gofast.core.errors import GofastWarning
from gofast.corpus.dates import parse_date

PAPERS = [
    Document(
        "11",
        '"Quoted" β-cells, A|B & <C>',
        "It rose; 5\u00a0mg did it. " * 9 + "End.",
        1979,
        ("D1", "D2"),
        "1979-06",
        "J Biol",
        ("D2",),
        ("Vitamin (B12)", "2,4-D"),
    ),
    Document("12", "No abstract.", "", 1980, (), None, "Cell"),
    Document("13", "[Last].", "METHODS: One. RESULTS: Two.", 2001, ("D3",), "2001-02-03", "Gut"),
]
PAPERS = [replace(paper, pmid=paper.id) for paper in PAPERS]
EVERYTHING, CITATION, TEXT = (
    Document.__struct_fields__,
    ("id", "title", "abstract", "year", "date", "journal", "pmid"),
    ("id", "title", "abstract"),
)
LAYOUTS = {
    **dict.fromkeys(["pubmed_xml", "medline", "json_lines", "json_array", "excel"], EVERYTHING),
    **dict.fromkeys(["comma_table", "semicolon_table", "quoted_tab_table", "bare_tab_table"], EVERYTHING),
    **dict.fromkeys(["ris", "jats"], CITATION),
    **dict.fromkeys(["bioc_xml", "bioc_json", "bioc_lines", "pubtator"], TEXT),
}
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\r\n", "\n").replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def kept(documents, layout):
    return [Document(**{field: getattr(document, field) for field in LAYOUTS[layout]}) for document in documents]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_citations_give_the_same_documents(read, layout):
    content = getattr(layouts, layout)(PAPERS)
    for save in [bytes] if layout == "excel" else SAVINGS.values():
        assert read(save(content)) == kept(PAPERS, layout)


@pytest.fixture(scope="module")
def real(shared):
    return list(islice(read_documents(shared("data/mesh/pubmed20n0014.xml.gz")), 0, None, 75))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_so_do_real_ones(read, real, layout):
    assert read(getattr(layouts, layout)(real)) == kept(real, layout)


def test_medline_agrees_with_biopython(write, real):
    from Bio import Medline

    path = write(layouts.medline(real))
    with path.open(encoding="utf-8") as file:
        theirs = [
            (r["PMID"], r["TI"], r.get("AB", ""), [name.split("/")[0] for name in r.get("MH", [])])
            for r in Medline.parse(file)
        ]
    assert [(d.id, d.title, d.abstract, list(d.codes)) for d in read_documents(path)] == theirs


@pytest.mark.parametrize(
    "layout",
    [
        "pubmed_xml",
        "medline",
        "ris",
        "jats",
        "bioc_xml",
        "bioc_json",
        "bioc_lines",
        "json_lines",
        "json_array",
        "comma_table",
        "bare_tab_table",
        "pubtator",
    ],
)
def test_a_file_cut_within_its_last_record_is_refused(read, layout):
    content = getattr(layouts, layout)(PAPERS)
    with pytest.raises(InputError, match=r"input.*cut off"):
        read(content[: content.index("[Last]") + 3])


@pytest.mark.parametrize("saving", ["gzip", "bzip2", "xz"])
def test_a_cut_archive_is_refused_even_between_records(read, saving):
    with pytest.raises(InputError, match="cut off"):
        read(SAVINGS[saving](layouts.json_lines(PAPERS))[:-4])


def test_a_wrapped_medline_heading_is_one_heading(read):
    text = "PMID- 1\nTI  - A\nMH  - Liver/drug\n      effects/*pathology\nMH  - Lymphoma, B-Cell\nOT  - keyword\n"
    first, book = read(text + "PMID- 2\nBTI - Book\n", "a.nbib")
    assert (first.codes, first.major, book.title) == (("Liver", "Lymphoma, B-Cell"), ("Liver",), "Book")


def test_medline_agrees_with_the_xml_on_stand_ins_and_retractions(read):
    text = "PMID- 1\nTI  - [Not Available].\nTT  - Titre\nOAB - Un\nOABL- fre\nOAB - One  \n\t two\t 3\nOABL- eng\n\n"
    text += "\ufeffPMID- 2\nTI  - B\nPT  - Retracted Publication\n\nPMID- 1\nTI  - Again\n"
    assert read(text, skip_retracted=True) == [Document("1", "Titre", "One two 3", pmid="1")]


def test_a_filter_that_a_format_cannot_serve_says_so(read):
    with pytest.warns(GofastWarning, match="only PubMed's XML says which headings a machine assigned"):
        assert read("PMID- 1\nMH  - Liver\n", human_indexed=True)[0].codes == ("Liver",)


def test_a_medline_line_that_lost_its_indent_is_named(read):
    with pytest.raises(InputError, match="line 7: expected a tag"):
        read("\nPMID- 1\nTI  - A\n\nPMID- 2\nTI  - B\nand more\nSO  - C\n")


def test_ris_tags_need_no_trailing_space(read):
    assert read("TY  - JOUR\nN2  - text\nSP  -\nER  -") == [Document("input:record1", abstract="text")]


@pytest.mark.parametrize(
    ("tags", "name"),
    [
        ("AN  - 123", "123"),
        ("AN  - 123\nDB  - Embase", "Embase:123"),
        ("AN  - 123\nDB  - Embase\nDO  - 10.1/x", "10.1/x"),
        ("DB  - Scopus\nC2  - 45\nDO  - 10.1/x", "45"),
        ("UR  - https://pubmed.ncbi.nlm.nih.gov/67/", "67"),
        ("DB  - Medline\nUR  - https://www.embase.com/search?id=L1\nC5  - 89\nDO  - 10.1/x", "89"),
        ("DB  - Ovid MEDLINE(R)\nID  - 12\nDO  - 10.1/x", "12"),
        ("AN  - CN-0001\nC3  - PUBMED 34,EMBASE 56", "34"),
        ("DB  - Embase\nAN  - PMID:78", "78"),
        ("ID  - 47", "ID:47"),
        ("DB  - PubMed Central\nAN  - 90", "PubMed Central:90"),
        ("DO  - 10.1/x\nM1  - A cited paper (2018). https://pubmed.ncbi.nlm.nih.gov/67", "10.1/x"),
        ("DO  - 10.1/x\nN1  - Comment in: Gut. 1999. PMID: 67", "10.1/x"),
    ],
)
def test_only_pubmeds_number_passes_for_a_pmid_in_ris(read, tags, name):
    assert read(f"Provider: A library\n\nTY  - JOUR\nTI  - A\n{tags}\nER  - \n")[0].id == name


def test_a_ris_line_that_looks_like_a_tag_stays_text(read):
    assert read("TY  - JOUR\nAB  - In\nT2 - weighted scans\nER  -")[0].abstract == "In T2 - weighted scans"
    assert read("TY - JOUR\nAB - In\nT2 - Gut\nER -")[0].journal == "Gut"


def test_jats_gives_the_articles_own_prose(read):
    (document,) = read("""<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd"><article><front><article-meta>
        <article-id pub-id-type="pmc">55</article-id>
        <title-group><article-title>
          Ca<sup>2+</sup> in <italic>E. coli</italic><xref>*</xref></article-title></title-group>
        <abstract abstract-type="teaser"><p>Teaser.</p></abstract>
        <abstract><title>Abstract</title><sec><title>Aims</title><p>One.</p></sec><sec><p>Two.</p></sec></abstract>
        </article-meta></front><body><sec><label>1</label><title>Results</title><p>&alpha;-Actin and
        apoptosis<sup><xref ref-type="bibr">12</xref></sup>.</p><table-wrap><caption><p>Counts.</p></caption>
        <table><tr><td>3</td></tr></table></table-wrap></sec></body>
        <back><ref-list><ref><article-title>Another paper</article-title></ref></ref-list></back></article>""")
    assert document == Document("PMC55", "Ca2+ in E. coli", "AIMS: One. Two.\nResults\nα-Actin and apoptosis.\nCounts.")


def test_bioc_full_text_leaves_out_the_references(read):
    passages = [
        {"infons": {"type": "front", "article-id_pmid": "7", "year": "2020"}, "text": "Title"},
        {"infons": {"type": "paragraph"}, "sentences": [{"text": "One."}, {"text": "Two."}]},
        {"infons": {"type": "ref", "section_type": "REF"}, "text": "Another paper"},
    ]
    for wrapper in (lambda found: [{"documents": found}], lambda found: {"PubTator3": found}):
        assert read(json.dumps(wrapper([{"id": "PMC1", "passages": passages}]))) == [
            Document("7", "Title", "One. Two.", 2020, pmid="7")
        ]


def test_a_pmc_number_does_not_pass_for_a_pmid_in_bioc(read):
    passage = '<infon key="article-id_pmc">55</infon><text>In <i>E. coli</i> cells</text>'
    records = "".join(f"<document><id>{name}</id><passage>{passage}</passage></document>" for name in (55, 7))
    assert read(f"<collection>{records}</collection>") == [
        Document(name, abstract="In E. coli cells") for name in ("PMC55", "7")
    ]


def test_annifs_corpora(read, write):
    uris = ("http://x.org/1", "http://x.org/2")
    expected = [Document("input:1", abstract='"One" text', codes=uris), Document("input:2", abstract="Two")]
    assert read('"One" text\t<http://x.org/1> <http://x.org/2>\nTwo\t\n') == expected
    assert read('text,subject_uris\n"""One"" text",<http://x.org/1> <http://x.org/2>\nTwo,\n') == expected
    write('"One" text\n', "full/1.txt")
    write("<http://x.org/1>\tone\n<http://x.org/2>\ttwo\n", "full/1.tsv")
    assert list(read_documents(write("Two", "full/2.txt").parent)) == [
        replace(each, id=each.id[-1]) for each in expected
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Title\nCells\n\nAbstract\nThey divide, grow, die.",
        "[The pineal body].",
        "12 rats died.",
        "  <5% died",
        "A review\nWe noted the title, abstract, year, and journal.\nThen we read.",
        "We noted each paper's authors, title, year, source. Then two of us read them.",
        "A trial\n\nTable 1\nID\tYear\tCode\n1\t2020\tx\n\nDiscussion",
    ],
)
def test_prose_is_one_document(read, text):
    assert read(text, "paper.txt") == [Document("paper", abstract=text)]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.jsonl", "there are no documents"),
        (" \n", "a.txt", "there are no documents"),
        ("pmid,title,abstract\n", "a.csv", "there are no documents"),
        ("<PubmedArticleSet/>", "a.xml", "there are no documents"),
        ("<!DOCTYPE html><title>Not found</title>", "a.xml.gz", "web page"),
        ("%PDF-1.7", "a.pdf", "PDF"),
        (b"\x89PNG" + bytes(100), "a.png", "binary"),
        ("!gaf-version: 2.2\n", "a", "use --annotations"),
        ("format-version: 1.2\n", "a", "use --vocabulary"),
        ("@article{a,\n title={B}}", "a.bib", "export RIS"),
        ("<DescriptorRecordSet/>", "a.xml", "root <DescriptorRecordSet>"),
        ("1\tOne text\n2\tAnother\n", "a", "no header"),
        ("PMC123\nPMC124\n", "a.txt", "only PMIDs can be fetched"),
        ("id,text,Text\n1,A,B\n", "a", "two columns are named 'text'"),
        ('// papers\n{"id": 1, "title": "A"}', "a.jsonl", "line 1: JSON is malformed"),
        ("pmid,gene\n1,TP53\n", "a.csv", "found: pmid, gene.*gofast fetch"),
        ('{"pmid": 1, "words": "A"}', "a", "line 1: no key is named .*found: pmid, words"),
        ('{"title": "A"}\n\n{"title": {"en": "B"}}', "a", "line 3: title must be text"),
        ('{"title": "A"}\n{"title": "B",}\n', "a", "line 2: JSON is malformed"),
        ('{"title": "A"}\n{"x": ' + "[" * 100_000, "a", "line 2: the JSON is nested too deeply"),
        (b"id,title,abstract\n1,\xce\xb2,caf\xe9 au lait\n", "a.csv", "line 2: the text is not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_is_named(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@pytest.mark.parametrize(
    "record",
    [
        '{"pmid": 1, "title": "A", "text": "B", "year": "1979", "mesh": [{"ui": "D1", "name": "x"}, {"ui": "D2"}]}',
        '{"PMID": 1.0, "Title": " A", "Abstract": "B", "Year": 1979.0, "MeSH": "D1; D2", "journal": NaN, "other": [1]}',
        '{"articles": [{"id": "PMID:1", "title": "A", "abstractText": ["B"], "year": 1979, "go": ["D1", "D2"]}]}',
    ],
)
def test_json_as_other_programs_write_it(read, record):
    assert read(record) == [Document("1", "A", "B", 1979, ("D1", "D2"), pmid="1")]


@pytest.mark.parametrize(
    ("cell", "codes"),
    [
        *[
            (cell, ("GO:1", "GO:2"))
            for cell in ("GO:1 GO:2", "GO:1, GO:2", "GO:1|GO:2;", "['GO:1', 'GO:2']", "[GO:1,GO:2]")
        ],
        ("Liver; Lymphoma, B-Cell", ("Liver", "Lymphoma, B-Cell")),
        ("Lymphoma, B-Cell", ("Lymphoma, B-Cell",)),
        ("cancer, heart disease", ("cancer", "heart disease")),
        ("NA", ()),
        ("[]", ()),
    ],
)
def test_codes_in_a_cell(read, cell, codes):
    assert read(f"text\tcodes\nA\t{cell}\n")[0].codes == codes


def test_a_row_with_no_id_is_named_and_kept(read):
    with pytest.warns(GofastWarning, match="input, line 5: the id is empty"):
        documents = read("pmid\ttext\n" + "".join(f"{'' if row == 4 else row}\tText {row}\n" for row in range(1, 11)))
    assert [document.id for document in documents] == ["1", "2", "3", "input:row5", *map(str, range(5, 11))]


def test_an_ambiguous_date_gives_its_year_and_a_count(read, listener):
    assert read("text,date\nA,01/02/2024\n", progress=listener) == [Document("input:1", abstract="A", year=2024)]
    assert "1 had a date that is unreadable or ambiguous" in listener.notes[0]


def test_pubmeds_csv_says_that_it_has_no_abstracts(read):
    text = "PMID,Title,Authors,Citation,First Author,Journal/Book,Publication Year,Create Date,PMCID,NIHMS ID,DOI\n"
    with pytest.warns(GofastWarning, match="only its titles.*gofast fetch"):
        assert read(text + '"1","A","B","C","B","Gut","1999","2000/01/02",,,"10.1/x"\n') == [
            Document("1", "A", year=1999, journal="Gut", doi="10.1/x", pmid="1")
        ]


def test_documents_that_share_an_id_are_all_kept(read):
    with pytest.warns(GofastWarning, match="used again 2 time.*'1'"):
        assert len(read("id,text\n1,A\n1,B\nx,C\nx,D\n")) == 4


def test_a_copy_of_a_document_is_left_out_and_counted(write, listener):
    paths = [write(layouts.json_lines(PAPERS[:2]), "a"), write(layouts.comma_table(PAPERS[1:]), "b")]
    paths.append(write(layouts.medline(PAPERS), "c"))
    assert list(read_documents(paths, progress=listener)) == PAPERS
    assert listener.notes == ["read 3 documents; 4 left out as repeats"]


def test_a_row_for_each_code_gives_one_document(read):
    assert read("pmid,text,go\n1,A,GO:1\n2,B,GO:1\n1,A,GO:2\n") == [
        Document("1", abstract="A", codes=("GO:1", "GO:2"), pmid="1"),
        Document("2", abstract="B", codes=("GO:1",), pmid="2"),
    ]


def test_documents_without_ids_are_told_apart_by_file(write):
    documents = read_documents([write('{"text": "A"}', "a.jsonl"), write('{"text": "B"}', "b.jsonl")])
    assert [document.id for document in documents] == ["a.jsonl:1", "b.jsonl:1"]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (
            (1998, "1998-12-05"),
            [
                "1998 Dec 5",
                "1998/12/05/",
                "1998-12-05T10:00",
                "19981205",
                "5 December 1998",
                "Dec 5th, 1998",
                "5.12.1998",
            ],
        ),
        ((1998, "1998-12"), ["1998 Dec-1999 Jan", "1998 12", "12/1998", "December 1998"]),
        ((1998, None), ["1998", "1998-1999", "1998 Winter", "Summer 1998", "05/12/1998", "1998///"]),
        ((1998, "1998-06-14"), ["14/06/1998", "6/14/1998"]),
        ((None, None), ["", "in press", "36134"]),
    ],
)
def test_dates(expected, spellings):
    assert {spelling: parse_date(spelling) for spelling in spellings} == dict.fromkeys(spellings, expected)


HEADINGS = [" D1", "D2", 3, {"ui": "D1", "major": True}, {"ui": "", "name": "Rat"}, {"id": "D4", "major": "Y"}]
RECORDS = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["id", "DOI", "title", "Abstract", "text", 'odd"key'], st.sampled_from(["a", "b ", "7", "NA"])),
        **dict.fromkeys(["codes", "mesh", "major"], st.lists(st.sampled_from(HEADINGS), max_size=3) | st.just("D1|D2")),
        "year": st.sampled_from([None, 1979, "1980.0"]),
    },
)


@pytest.mark.filterwarnings("ignore::gofast.GofastWarning")
@given(st.lists(RECORDS, min_size=1, max_size=6))
def test_json_lines_of_mixed_layouts_read_as_an_array_of_them_does(read, records):
    """Only lines are decoded by the layout of the earlier ones."""

    def outcome(content):
        try:
            return read(content)
        except InputError as error:
            return str(error).rpartition(": ")[2]

    assert outcome("\n".join(map(json.dumps, records))) == outcome(json.dumps(records))


def test_a_long_list_of_codes_loses_its_repeats(read):
    codes = [f"D{number}" for number in range(100)]
    assert read(json.dumps({"title": "A", "codes": [*codes, codes[-1]]}))[0].codes == tuple(codes)
