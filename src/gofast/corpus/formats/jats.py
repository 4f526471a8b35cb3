"""JATS, the XML of PubMed Central's articles. A document's abstract is followed by the body, a paragraph a line."""

from collections.abc import Iterator

from gofast.corpus.dates import parse_date
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context
from gofast.reading import Element, Source, clean_id, text_of, xml_records

# Not prose: tables' cells, numbering, TeX beside MathML, and a list of references within the body.
_LEFT_OUT = [f"{{*}}{tag}" for tag in ("table", "label", "object-id", "tex-math", "annotation", "ref-list")]
_BLOCKS = [f"{{*}}{tag}" for tag in ("p", "title", "term", "disp-formula")]
_BREAK = "\u2029"  # Unlike a newline, it outlasts the tidying of the file's own layout.


def recognises(source: Source) -> bool:
    return source.xml_root in ("article", "pmc-articleset") or (
        source.xml_root == "OAI-PMH" and "<article" in source.head
    )


def read(source: Source, context: Context) -> Iterator[Document]:
    for number, article in enumerate(xml_records(source, "{*}article"), 1):
        meta = article.find("{*}front/{*}article-meta")
        if meta is None:
            raise source.error(article.sourceline, "the article has no front/article-meta, so this is not JATS")
        abstracts = sorted(meta.findall("{*}abstract"), key=lambda abstract: "abstract-type" in abstract.attrib)
        abstract = _abstract(abstracts[0]) if abstracts else ""
        body = [text for part in ("{*}body", "{*}floats-group") for text in _paragraphs(article.find(part))]
        year, date = _published(meta)
        journal = article.find("{*}front/{*}journal-meta/{*}journal-id[@journal-id-type='nlm-ta']")
        yield Document(
            _identify(meta) or f"{context.id_prefix}article{number}",
            " ".join(_paragraphs(meta.find("{*}title-group/{*}article-title"), "{*}xref", "{*}fn")),
            "\n".join(filter(None, [abstract, *body])),
            year,
            date=date,
            journal=text_of(journal) or text_of(article.find("{*}front/{*}journal-meta//{*}journal-title")) or None,
        )


def _abstract(element: Element) -> str:
    """As PubMed has it: one paragraph, in which each section opens with its title in capitals."""
    for heading in element.findall("{*}title"):
        heading.clear(keep_tail=True)
    for title in element.findall("{*}sec/{*}title"):
        label = text_of(title).rstrip(".: ").upper()
        title.clear(keep_tail=True)
        title.text = label and f"{label}:"
    return " ".join(_paragraphs(element))


def _identify(meta: Element) -> str:
    ids = {element.get("pub-id-type"): text_of(element) for element in meta.findall("{*}article-id")}
    pmc = ids.get("pmcid") or ids.get("pmc")
    return clean_id(ids.get("pmid", "")) or (pmc and "PMC" + pmc.removeprefix("PMC")) or ids.get("doi", "")


def _published(meta: Element) -> tuple[int | None, str | None]:
    """The date of the printed issue if there is one, as in PubMed."""
    dates = meta.findall("{*}pub-date")
    dates.sort(key=lambda date: date.get("pub-type") != "ppub" and date.get("publication-format") != "print")
    parts = [text_of(dates[0].find(f"{{*}}{part}")) for part in ("year", "month", "day")] if dates else []
    return parse_date(" ".join(parts))


def _paragraphs(element: Element | None, *left_out: str) -> list[str]:
    if element is None:
        return []
    for unwanted in list(element.iterdescendants(*_LEFT_OUT, *left_out)):
        unwanted.clear(keep_tail=True)
    for citation in element.findall(".//{*}xref[@ref-type='bibr']"):
        raised = next(citation.iterancestors("{*}sup"), citation.find("{*}sup"))
        if raised is not None:  # Or its number would be glued to the word before it.
            raised.clear(keep_tail=True)
    for block in element.iterdescendants(*_BLOCKS, "{*}break"):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    return [text.strip() for text in text_of(element).split(_BREAK) if text.strip()]
