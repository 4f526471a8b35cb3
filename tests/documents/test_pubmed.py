import gzip
import io
import re
import threading
from xml.sax.saxutils import escape

import pytest
from documents.layouts import article, article_set, deletion
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace

from gofast import Document, InputError, read_documents
from gofast.corpus.formats import pubmed
from gofast.corpus.formats.context import Context
from gofast.io.reading import Source

BASELINE = "data/mesh/pubmed20n0014.xml.gz"


def headings(*items):
    return "<MeshHeadingList>" + "".join(f"<MeshHeading>{item}</MeshHeading>" for item in items) + "</MeshHeadingList>"


def test_inline_tags_add_and_lose_nothing(read):
    text = "Ca<sup>2+</sup> in <i>E. <b>coli</b> K</i> cells"
    (document,) = read(article_set(article(1, text, f"<Abstract><AbstractText>{text}</AbstractText></Abstract>")))
    assert document.title == document.abstract == "Ca2+ in E. coli K cells"


def test_sections_are_all_kept_and_never_glued(read):
    abstract = (
        '<Abstract><AbstractText Label=""><b>Aim</b> <b>one</b></AbstractText><AbstractText Label="A &amp; B">two'
        '</AbstractText><AbstractText Label="UNLABELLED">three</AbstractText>'
        "<CopyrightInformation>©</CopyrightInformation></Abstract>"
    )
    assert read(article_set(article(1, inside=abstract)))[0].abstract == "Aim one A & B: two three"


def test_a_major_qualifier_makes_its_heading_major(read):
    qualifiers = "".join(f'<QualifierName UI="Q1" MajorTopicYN="{flag}">q</QualifierName>' for flag in "NYN")
    after = headings(
        f'<DescriptorName UI="D1" MajorTopicYN="N">a</DescriptorName>{qualifiers}',
        '<DescriptorName UI="D2">b</DescriptorName>',
    )
    (document,) = read(article_set(article(1, after=after)))
    assert (document.codes, document.major) == (("D1", "D2"), ("D1",))


def test_only_an_english_other_abstract_stands_in(read):
    others = "".join(
        f'<OtherAbstract Language="{tag}"><AbstractText>{tag}</AbstractText></OtherAbstract>' for tag in ("fre", "eng")
    )
    own = "<Abstract><AbstractText>own</AbstractText></Abstract>"
    assert [d.abstract for d in read(article_set(article(1, after=others), article(2, "", own, others)))] == [
        "eng",
        "own",
    ]


def test_a_book_falls_back_on_its_own_title(read):
    book = (
        "<PubmedBookArticle><BookDocument><PMID>{}</PMID><Book><BookTitle>Book</BookTitle><PubDate><Year>1993</Year>"
        "</PubDate></Book>{}<Abstract><AbstractText>Text</AbstractText></Abstract></BookDocument></PubmedBookArticle>"
    )
    documents = read(article_set(book.format(1, ""), book.format(2, "<ArticleTitle>Chapter</ArticleTitle>")))
    assert documents == [
        Document("1", "Book", "Text", 1993, pmid="1"),
        Document("2", "Chapter", "Text", 1993, pmid="2"),
    ]


def test_filters_for_machines_and_retractions(read, listener):
    after = headings('<DescriptorName UI="D1"/>', '<DescriptorName UI="D2" AutoHM="Y"/>')
    notice = '<CommentsCorrections RefType="RetractionIn"><PMID>9</PMID></CommentsCorrections>'
    notice = f"<CommentsCorrectionsList>{notice}</CommentsCorrectionsList>"
    content = article_set(
        article(1, after=after, attributes='IndexingMethod="Automated"'),
        article(2, after=after, attributes='IndexingMethod="Curated"'),
        article(3, after=notice),
        article(4, after=after),
    )
    assert {d.id: d.codes for d in read(content)} == {"1": ("D1", "D2"), "2": ("D1", "D2"), "3": (), "4": ("D1", "D2")}
    filtered = read(content, human_indexed=True, skip_retracted=True, progress=listener)
    assert {d.id: d.codes for d in filtered} == {"1": (), "2": (), "4": ("D1",)}
    assert listener.notes == ["read 3 documents; 3 had headings from a machine, now removed; 1 left out as retracted"]


def test_an_update_revises_and_deletes(write, listener):
    baseline = write(article_set(article(1, "old"), article(2)), "pubmed25n0001.xml")
    update = write(article_set(article(1, "new"), deletion(2)), "pubmed25n1275.xml")
    for paths in (
        [baseline, update],
        [update, baseline],
        baseline.parent,
        write(baseline.read_text() + update.read_text(), ".joined"),
    ):
        assert list(read_documents(paths, progress=listener)) == [Document("1", "new", pmid="1")]
    assert listener.notes == ["read 1 document; 1 replaced by a later revision; 1 deleted by an update"] * 4


RECORDS = st.tuples(st.integers(1, 5), st.sampled_from([1, 1, 1, 2, 3, "deleted"]))


@pytest.mark.filterwarnings("ignore:.*no abstracts were found")
@settings(max_examples=150)
@given(st.lists(st.lists(RECORDS, max_size=5), min_size=1, max_size=4), st.sampled_from([1, 3]))
def test_updates_give_what_replaying_them_gives(tmp_path_factory, files, threads):
    folder, latest = tmp_path_factory.mktemp("updates"), {}
    for number, records in enumerate([*files, [(99, 1)]]):
        parts = []
        for place, (pmid, version) in enumerate(records):
            title, version = (None, 1) if version == "deleted" else (f"{number}.{place}", version)
            parts.append(article(pmid, title, version=version) if title else deletion(pmid))
            if version >= latest.get(pmid, (0,))[0]:
                latest[pmid] = version, title
        (folder / f"{number}.xml").write_text(article_set(*parts))
    found = sorted((int(document.id), document.title) for document in read_documents(folder, threads=threads))
    assert found == sorted((pmid, title) for pmid, (_, title) in latest.items() if title)


def test_a_long_file_streams_and_never_misses_a_deletion(read, monkeypatch):
    monkeypatch.setattr(pubmed, "WINDOW", 10)
    records = [article(pmid) for pmid in range(1, 5001)]
    assert [int(document.id) for document in read(article_set(*records))] == list(range(1, 5001))
    with pytest.raises(InputError, match="PMID 1 is revised or deleted"):
        read(article_set(*records, deletion(1)))


def test_no_thread_outlives_its_reader(write):
    paths = [
        write(article_set(*(article(start + pmid) for pmid in range(12_000))), f"{start}.xml") for start in (1, 20_000)
    ]
    before = threading.active_count()
    documents = read_documents(paths, threads=2)
    assert next(documents).id == "1"
    documents.close()
    assert threading.active_count() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (article_set(article(1), article(2, "<i>a</b>")), "line 6: bad XML: <i> is closed by </b>"),
        (article_set(article(1, "a & b")), "line 4: bad XML: a bare &"),
        (article_set(article(1, "a < b")), "line 4: bad XML: a bare <"),
        (article_set(article(1, "&#xD800;")), "not one of XML's own"),
        (article_set(article("x")), "line 3: bad XML: a PMID must be a number"),
        (article_set("<PubmedArticle/>"), "no PMID"),
        (article_set("<ERROR>Busy</ERROR>"), "found <ERROR>"),
        (article_set(article(1, "<i>" * 300)), "nested past the limit of 256"),
        (article_set(article(1)).replace("</PubmedArticleSet>", ""), "cut off"),
        (article_set(article(1, "β café")).encode().replace(b"\xa9", b""), "after 'β caf.*not UTF-8"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><PubmedArticleSet>' + article(1, "&e;"), "never loaded"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_xml_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, threads=2)


def test_an_endless_record_is_refused(read, monkeypatch):
    monkeypatch.setattr(pubmed, "RECORD_LIMIT", 1 << 20)
    with pytest.raises(InputError, match="longer than the limit of 1 MB"):
        read(article_set(article(1, "a" * (2 << 20))))


PROSE = st.text(" \n\tab&<>\"'β\u00a0😀", max_size=40)
MARKUP = st.recursive(
    PROSE.map(escape)
    | PROSE.map("<![CDATA[{}]]>".format)
    | PROSE.map("<!--{}-->".format)
    | st.sampled_from(["&#946;", "&#x1F600;", "&#10;", "&#x2009;", "&quot;", "<br a='>\"'/>", "<?pi > ?>"]),
    lambda inner: st.lists(inner, max_size=4).map("".join) | inner.map("<mml:i xmlns:mml='m'>{}</mml:i >".format),
)


@given(MARKUP)
def test_text_is_what_lxml_finds(markup):
    (document,) = pubmed.read(Source("test", io.BytesIO(article_set(article(1, markup)).encode())), Context())
    assert document.title == re.sub(r"[ \n\t]+", " ", etree.fromstring(f"<a>{markup}</a>").xpath("string()")).strip(" ")


@pytest.fixture(scope="module")
def baseline(shared):
    return {document.id: document for document in read_documents(shared(BASELINE))}


def test_the_baseline_gives_the_citations_that_were_taken_from_it(shared, baseline):
    taken = list(read_documents(shared("data/mesh/citations-1970s.jsonl.gz")))
    assert (len(baseline), len(taken)) == (30_000, 14_832)
    assert [replace(baseline[document.id], date=None, doi=None, retracted=False) for document in taken] == taken


def test_the_baseline_agrees_with_biopython(shared, baseline, monkeypatch):
    from Bio import Entrez
    from Bio.Entrez import Parser

    # Biopython ships with this file's DTD, but knows it only by the address that newer files give.
    monkeypatch.setattr(Parser, "urlopen", lambda *_: pytest.skip("this Biopython lacks the DTD"))

    with gzip.open(shared(BASELINE)) as file:
        start = file.read(5_000_000).rpartition(b"<PubmedArticle>")[0].replace(b"http://dtd.", b"https://dtd.")
    records = Entrez.read(io.BytesIO(start + b"</PubmedArticleSet>"))["PubmedArticle"]
    assert len(records) > 700
    for citation in (record["MedlineCitation"] for record in records):
        ours, found = baseline[citation["PMID"]], citation.get("MeshHeadingList", [])
        assert (
            ours.title == " ".join(citation["Article"]["ArticleTitle"].split())
            or not citation["Article"]["ArticleTitle"]
        )
        assert all(
            " ".join(part.split()) in ours.abstract
            for part in citation["Article"].get("Abstract", {}).get("AbstractText", [])
        )
        assert ours.journal == citation["MedlineJournalInfo"]["MedlineTA"]
        assert list(ours.chemicals) == [chemical["NameOfSubstance"] for chemical in citation.get("ChemicalList", [])]
        flags = {
            heading["DescriptorName"].attributes["UI"]: [
                name.attributes["MajorTopicYN"] for name in (heading["DescriptorName"], *heading["QualifierName"])
            ]
            for heading in found
        }
        assert (ours.codes, ours.major) == (tuple(flags), tuple(code for code in flags if "Y" in flags[code]))
