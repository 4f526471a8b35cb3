"""What is not the paper's text. The abstracts are model-written."""

import pytest
from documents import layouts

from gofast import Document
from gofast.core.document import as_documents
from gofast.corpus.citation_text import own_text

PROSE = "Hepatocytes divide in the liver."


@pytest.mark.parametrize(
    "layout", ["pubmed_xml", "medline", "ris", "jats", "json_lines", "json_array", "comma_table", "excel"]
)
def test_every_format_of_citations_gives_the_papers_own_text(read, layout):
    abstract = "&lt;p&gt;H<inf>2</inf>O<sub>2</sub> in Sj&ouml;gren &amp;amp; NF-&#954;B.&lt;/p&gt; © 2020 A Press."
    given = [
        Document("1", "Ca<sup>2+</sup> in <i>E. coli</i>", abstract, 2020, journal="J"),
        Document("2", "[Not Available].", "[No abstract available]", 2020, journal="J"),
    ]
    texts = [document.text for document in read(getattr(layouts, layout)(given))]
    assert texts == ["Ca2+ in E. coli\nH2O2 in Sjögren & NF-κB.", ""]


@pytest.mark.parametrize(
    "marked",
    [
        "<h4>Aims</h4>One.<h4>Results:</h4>Two.",
        "<jats:title>Abstract</jats:title>\n<jats:sec><jats:title>Aims</jats:title><jats:p>One.</jats:p></jats:sec>"
        "<jats:sec><jats:title>Results</jats:title><jats:p>Two.</jats:p></jats:sec>",
        '<span class="x">AIMS: One.</span><br/>RESULTS: Two.',
    ],
)
def test_sections_are_joined_as_pubmed_joins_them(marked):
    assert own_text("", marked)[1] == "AIMS: One. RESULTS: Two."


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 Elsevier B.V. All rights reserved.",
        "Copyright © 2019 The Authors. Published by Elsevier Inc.",
        "Crown Copyright (C) 2011 Published by Elsevier Ltd.",
        "(C) 2015 Elsevier Ltd.",
        "(c) 2008 Wiley-Liss, Inc.",
        "©2018 AACR.",
        "© The Author(s) 2021.",
        "Copyright 2003 S. Karger AG, Basel",
        "Published by Elsevier Inc.",
        "This article is protected by copyright. All rights reserved.",
        "(PsycInfo Database Record (c) 2020 APA, all rights reserved)",
        "[ABSTRACT FROM AUTHOR] Copyright of Gut is the property of A Press. (Copyright applies to all Abstracts.)",
        f"Copyright of Gut is the property of A Press{', and so on' * 30}. (Copyright applies to all Abstracts.)",
        "(ABSTRACT TRUNCATED AT 250 WORDS)",
    ],
    ids=lambda notice: notice[:25],
)
def test_a_closing_notice_is_left_out(notice):
    assert own_text("", f"{PROSE} {notice}")[1] == own_text("", PROSE + notice)[1] == PROSE
    assert own_text("", notice)[1] == ""


def test_a_notice_may_follow_a_sentence_that_has_no_full_stop():
    assert own_text("", "Registered as NCT01 Copyright © 2020 A Press")[1] == "Registered as NCT01"


@pytest.mark.parametrize(
    "notice", ["© 2016 Elsevier Ltd", "© 2016, Springer Science+Business Media New York.", "© 2015 Doe et al."]
)
@pytest.mark.parametrize("prose", [PROSE, "E. coli cells divide."])
def test_an_opening_notice_is_left_out(notice, prose):
    assert own_text("", f"{notice} {prose}")[1] == prose


@pytest.mark.parametrize(
    "text",
    [
        "R&D at AT&T; &notes; p<0.05 and n>3 in Apc<Min> mice, where a <b and c> d.",
        "The mean <p> and <u> rose.",
        "Copyright law shapes science. Copyright 2.0 does not.",
        "We used (a) rats, (b) mice. (c) 2000 patients came.",
        "The PedsQL© was used, as was the SF-36 © form.",
        "We gave the scale (Copyright © 2004 Doe) and a test (QL)© to all, with Stats, © 2011 Acme. Scores rose.",
        "No abstract reasoning was seen.",
        "Data were not available.",
        "The rule was published by Elsevier, rightly.",
    ],
)
def test_the_papers_own_text_stays(text):
    assert own_text(text, text) == (text, text)


def test_a_placeholder_is_no_text_however_it_comes(read):
    text = "[Not Available]. No abstract available."
    given = [text, Document("1", *text.split(". ", 1)), *read(f"id,text\n1,{text}\n")]
    assert [document.text for document in as_documents(given)] == [""] * 3


def test_formats_with_offsets_keep_their_markup(read):
    paper = Document("1", "<i>A</i>", "B &amp; C")
    assert read(layouts.pubtator([paper])) == read(layouts.bioc_json([paper])) == [paper]


@pytest.mark.parametrize(
    "other",
    [
        '<abstract abstract-type="toc"><p>A teaser.</p></abstract>',
        "<abstract><title>Graphical Abstract</title><p>A drawing.</p></abstract>",
        "<abstract><title>Author summary</title><p>In plain words.</p></abstract>",
        "<abstract><fig><graphic/></fig></abstract>",
    ],
)
def test_jats_gives_the_real_abstract_and_the_date_of_publication(read, other):
    dates = {"pmc-release": 2021, "nihms-submitted": 2019, "collection": 2022, "epub": 2020}
    meta = "<title-group><article-title>Liver</article-title><subtitle>a study</subtitle></title-group>"
    meta += "".join(
        f'<pub-date pub-type="{kind}"><day>5</day><month>2</month><year>{year}</year></pub-date>'
        for kind, year in dates.items()
    )
    meta += f'{other}<abstract abstract-type="structured"><p>{PROSE}</p></abstract>'
    (document,) = read(f"<article><front><article-meta>{meta}</article-meta></front></article>")
    assert (document.title, document.abstract, document.date) == ("Liver: a study", PROSE, "2020-02-05")
