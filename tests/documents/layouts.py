"""Documents laid out in each format, written with none of gofast's code."""

import calendar
import csv
import io
import json
import textwrap
from xml.sax.saxutils import escape

from msgspec.structs import asdict


def article(pmid, title="Title", inside="", after="", version=1, attributes=""):
    return (
        f'<PubmedArticle><MedlineCitation {attributes}><PMID Version="{version}">{pmid}</PMID>\n'
        f"<Article><ArticleTitle>{title}</ArticleTitle>{inside}</Article>{after}</MedlineCitation></PubmedArticle>\n"
    )


def deletion(*pmids):
    return "<DeleteCitation>" + "".join(f'<PMID Version="1">{pmid}</PMID>' for pmid in pmids) + "</DeleteCitation>"


def article_set(*records):
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{"".join(records)}</PubmedArticleSet>\n'


def date_parts(document):
    return (document.date or str(document.year)).split("-")


def pubmed_xml(documents):
    def record(d):
        date = "".join(
            f"<{tag}>{part}</{tag}>" for tag, part in zip(["Year", "Month", "Day"], date_parts(d), strict=False)
        )
        inside = f"<Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue></Journal>"
        inside += f'<ELocationID EIdType="doi">{escape(d.doi or "")}</ELocationID>'
        inside += f"<Abstract><AbstractText>{escape(d.abstract)}</AbstractText></Abstract>"
        after = f"<MedlineJournalInfo><MedlineTA>{escape(d.journal)}</MedlineTA></MedlineJournalInfo><ChemicalList>"
        after += "".join(
            f"<Chemical><NameOfSubstance>{escape(name)}</NameOfSubstance></Chemical>" for name in d.chemicals
        )
        after += "</ChemicalList><MeshHeadingList>"
        for code in d.codes:
            after += f'<MeshHeading><DescriptorName UI="{code}" MajorTopicYN="{"NY"[code in d.major]}"/></MeshHeading>'
        return article(d.id, escape(d.title), inside, after + "</MeshHeadingList>")

    return article_set(*map(record, documents))


def wrapped(line, indent):
    return textwrap.fill(line, 60, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False) + "\n"


def medline(documents):
    text = ""
    for d in documents:
        year, *rest = date_parts(d)
        date = " ".join([year, *(calendar.month_abbr[int(month)] for month in rest[:1]), *rest[1:]])
        fields = [("PMID", d.id), ("DP", date), ("TI", d.title), ("AB", d.abstract), ("TA", d.journal)]
        fields += [("AID", d.doi and f"{d.doi} [doi]")]
        fields += [("RN", f"0 ({name})") for name in d.chemicals]
        fields += [("MH", f"{code}/{'*' * (code in d.major)}drug effects") for code in d.codes]
        text += (
            "".join(wrapped(f"{tag:4}- {value}", " " * 6) for tag, value in [*fields, ("SO", d.journal)] if value)
            + "\n"
        )
    return text


def ris(documents):
    text = ""
    for d in documents:
        fields = {"TY": "JOUR", "TI": d.title, "AB": d.abstract, "PY": d.year, "DA": "/".join(date_parts(d))}
        fields |= {"JO": d.journal, "AN": d.id, "DB": "PubMed"}
        text += "".join(wrapped(f"{tag}  - {value}", " ") for tag, value in fields.items()) + "ER  - \n\n"
    return text


def jats(documents):
    def record(d):
        date = "".join(
            f"<{tag}>{part}</{tag}>" for tag, part in zip(["year", "month", "day"], date_parts(d), strict=False)
        )
        return (
            f'<article><front><journal-meta><journal-id journal-id-type="nlm-ta">{escape(d.journal)}</journal-id>'
            f'</journal-meta><article-meta><article-id pub-id-type="pmid">{d.id}</article-id><title-group>'
            f"<article-title>{escape(d.title)}</article-title></title-group><pub-date>{date}</pub-date>"
            f"<abstract><p>{escape(d.abstract)}</p></abstract></article-meta></front></article>\n"
        )

    return f"<pmc-articleset>{''.join(map(record, documents))}</pmc-articleset>"


def bioc_xml(documents):
    def passage(kind, text):
        return f'<passage><infon key="type">{kind}</infon><offset>0</offset><text>{escape(text)}</text></passage>'

    records = (
        f"<document><id>{d.id}</id>{passage('Title', d.title)}{passage('abstract', d.abstract)}</document>"
        for d in documents
    )
    return f'<!DOCTYPE collection SYSTEM "BioC.dtd"><collection><source/>{"".join(records)}</collection>'


def bioc_records(documents):
    return [
        {
            "id": d.id,
            "passages": [{"infons": {"type": kind}, "text": getattr(d, kind)} for kind in ("title", "abstract")],
        }
        for d in documents
    ]


def bioc_json(documents):
    return json.dumps({"source": "PubMed", "documents": bioc_records(documents)}, indent=1)


def bioc_lines(documents):
    return "\n".join(map(json.dumps, bioc_records(documents)))


def pubtator(documents):
    return "".join(f"{d.id}|t|{d.title}\n{d.id}|a|{d.abstract}\n{d.id}\t0\t1\tx\tGene\t1\n\n" for d in documents)


def json_lines(documents):
    return "".join(json.dumps(asdict(d)) + "\n" for d in documents)


def json_array(documents):
    return json.dumps(list(map(asdict, documents)), indent=2)


def rows(documents):
    cells = [["|".join(cell) if isinstance(cell, tuple) else cell for cell in asdict(d).values()] for d in documents]
    return [list(asdict(documents[0])), *cells]


def comma_table(documents, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows(documents))
    return text.getvalue()


def semicolon_table(documents):
    return comma_table(documents, ";")


def quoted_tab_table(documents):
    return comma_table(documents, "\t")


def bare_tab_table(documents):
    return "".join("\t".join(str(cell or "") for cell in row) + "\n" for row in rows(documents))


def workbook(sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def excel(documents):
    return workbook({"Papers": rows(documents)})
