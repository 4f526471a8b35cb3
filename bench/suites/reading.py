"""Reading documents.

One file of the PubMed baseline: 30,000 citations, 174 MB unpacked. Each reader starts from the gzipped file and gives
each citation's PMID, title, abstract and headings; gofast adds its date, journal, major topics and chemicals.
"""

import gzip
import re
import textwrap

from bench import Environment, Table, data, measure, shared

BASELINE = "data/mesh/pubmed20n0014.xml.gz"
CITATIONS, SAMPLE = 30_000, 3_000
READERS = Environment("readers", ("lxml", "pubmed_parser", "biopython"))


def ours(clock, paths, threads=1):
    from gofast import read_documents

    for _ in clock:
        documents = headings = 0
        for document in read_documents(paths, threads=threads):
            documents, headings = documents + 1, headings + len(document.codes)
    return {"Documents": documents, "Headings": headings}


def with_lxml(clock, paths):
    from lxml import etree

    def records(path):
        with gzip.open(path) as file:
            for _, element in etree.iterparse(file, tag=("PubmedArticle", "DeleteCitation")):
                if element.tag == "DeleteCitation":
                    yield from ((pmid.text, None, None, None) for pmid in element)
                else:
                    citation = element.find("MedlineCitation")
                    yield (
                        citation.findtext("PMID"),
                        "".join(citation.find("Article/ArticleTitle").itertext()),
                        " ".join(
                            "".join(part.itertext()) for part in citation.iterfind("Article/Abstract/AbstractText")
                        ),
                        [name.get("UI") for name in citation.iterfind("MeshHeadingList/MeshHeading/DescriptorName")],
                    )
                element.clear()

    for _ in clock:
        latest = {pmid: codes and len(codes) for path in paths for pmid, _, _, codes in records(path)}
    kept = [count or 0 for count in latest.values() if count is not None]
    return {"Documents": len(kept), "Headings": sum(kept)}


def with_pubmed_parser(clock, paths):
    from pubmed_parser import parse_medline_xml

    for _ in clock:
        for path in paths:
            for _record in parse_medline_xml(path):
                pass


def with_biopython(clock, path):
    from Bio import Medline

    for _ in clock:
        documents = headings = 0
        with open(path, encoding="utf-8") as file:  # noqa: PTH123
            for record in Medline.parse(file):
                documents, headings = documents + 1, headings + len(record.get("MH", ()))
    return {"Documents": documents, "Headings": headings}


def records():
    with gzip.open(shared(BASELINE)) as file:
        return [
            b"<PubmedArticle>" + part.partition(b"</PubmedArticleSet>")[0]
            for part in file.read().split(b"<PubmedArticle>")[1:]
        ]


def xml_file(name, choose):
    def write(path):
        path.write_bytes(
            gzip.compress(b"".join([b"<PubmedArticleSet>\n", *choose(records()), b"</PubmedArticleSet>"]), 6)
        )

    return str(data.made(f"reading/{name}.xml.gz", write))


def update_file(size):
    """Revises a tenth of the first `size` citations, and deletes a hundredth."""

    def choose(found):
        deleted = [re.search(rb"<PMID.*?</PMID>", record)[0] for record in found[1:size:100]]
        return [*found[:size:10], b"<DeleteCitation>", *deleted, b"</DeleteCitation>"]

    return xml_file(f"update-{size}", choose)


def medline_fields(article):
    """A record's fields, as PubMed exports them."""

    def each(tag, path):
        return [(tag, "".join(element.itertext())) for element in article.iterfind(path)]

    def starred(name):
        return "*" * (name.get("MajorTopicYN") == "Y") + name.text

    date = " ".join(part.text for part in article.find(".//PubDate"))
    fields = [*each("PMID", "MedlineCitation/PMID"), ("OWN", "NLM"), ("STAT", "MEDLINE")]
    fields += [
        (tag, "".join(part.text for part in found))
        for tag, name in (("DCOM", "DateCompleted"), ("LR", "DateRevised"))
        for found in article.iterfind(f".//{name}")
    ]
    fields += [*each("IS", ".//ISSN"), *each("IS", ".//ISSNLinking"), *each("VI", ".//Volume"), *each("IP", ".//Issue")]
    fields += [("DP", date), *each("TI", ".//ArticleTitle"), *each("PG", ".//MedlinePgn")]
    fields += [("AB", " ".join(text for _, text in parts)) for parts in [each("", ".//Abstract/AbstractText")] if parts]
    for author in article.iterfind(".//Author[LastName]"):
        last = author.findtext("LastName")
        fields += [
            ("FAU", f"{last}, {author.findtext('ForeName', '')}"),
            ("AU", f"{last} {author.findtext('Initials', '')}"),
        ]
    fields += [
        *each("LA", ".//Language"),
        *each("PT", ".//PublicationType"),
        *each("PL", ".//MedlineJournalInfo/Country"),
    ]
    fields += [*each("TA", ".//MedlineTA"), *each("JT", ".//Journal/Title"), *each("JID", ".//NlmUniqueID")]
    fields += [("RN", f"{number.text} ({name.text})") for number, name in article.iterfind(".//Chemical")]
    fields += each("SB", ".//CitationSubset")
    fields += [("MH", "/".join(map(starred, heading))) for heading in article.iterfind(".//MeshHeading")]
    fields += [
        ("PHST", "/".join(part.text for part in found) + f" [{found.get('PubStatus')}]")
        for found in article.iterfind(".//PubMedPubDate")
    ]
    return [*fields, *each("PST", ".//PublicationStatus"), ("SO", f"{article.findtext('.//MedlineTA')}. {date}.")]


def write_medline(path):
    from lxml import etree

    wrapper = textwrap.TextWrapper(88, subsequent_indent=" " * 6, break_long_words=False, break_on_hyphens=False)
    with path.open("w", encoding="utf-8") as file:
        for record in records()[:10_000]:
            lines = [f"{tag:4}- {text}" for tag, text in medline_fields(etree.fromstring(record))]
            file.write("\n".join(line if len(line) <= 88 else wrapper.fill(line) for line in lines) + "\n\n")


def run():
    baseline, sample = str(shared(BASELINE)), xml_file("sample", lambda found: found[:SAMPLE])
    scaled = f"pubmed_parser reads the first {SAMPLE:,} citations."
    for title, note, whole, part in [
        ("PubMed XML to documents", scaled, [baseline], [sample]),
        (
            "PubMed XML with updates applied",
            f"An update revises a tenth of the citations and deletes a hundredth. {scaled} It applies no update.",
            [baseline, update_file(CITATIONS)],
            [sample, update_file(SAMPLE)],
        ),
    ]:
        table = Table(title, note, per="citation")
        table.add("gofast", measure(ours, whole), items=CITATIONS)
        table.add_peer("lxml loop", measure(with_lxml, whole, environment=READERS), items=CITATIONS, target=1.5)
        table.add_peer("pubmed_parser", measure(with_pubmed_parser, part, environment=READERS), items=SAMPLE, target=5)
        yield table

    medline = str(data.made("reading/citations.nbib", write_medline))
    table = Table(
        "MEDLINE text to documents", "The first 10,000 citations, laid out as PubMed exports them, not compressed."
    )
    table.add("gofast", measure(ours, [medline]))
    table.add_peer("Biopython", measure(with_biopython, medline, environment=READERS), target=2)
    yield table

    parts = [xml_file(f"part-{start}", lambda found, start=start: found[start::6]) for start in range(6)]
    for title, note, paths in [
        ("Reading one file on two threads", "One thread unpacks while the other parses.", [baseline]),
        (
            "Reading six files on two threads",
            "The same citations. Five of the files are also scanned for updates.",
            parts,
        ),
    ]:
        table = Table(title, note, chart=False)
        table.add("Two threads", measure(ours, paths, 2))
        table.add("One thread", measure(ours, paths, 1))
        yield table
