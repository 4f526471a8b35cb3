"""JATS, the XML of PubMed Central's articles. A document's abstract is followed by the body, a paragraph a line."""

import re
from collections.abc import Iterator

from gofast.core.document import Document
from gofast.corpus.citation_text import own_text, section_label
from gofast.corpus.dates import parse_date
from gofast.corpus.formats.context import Context
from gofast.io.reading import Element, Source, as_doi, as_pmid, clean_id, text_of, xml_records

# Not prose: tables' cells, numbering, TeX beside MathML, a list of references, and a figure's copyright.
_LEFT_OUT = [
    f"{{*}}{tag}" for tag in ("table", "label", "object-id", "tex-math", "annotation", "ref-list", "permissions")
]
_BLOCKS = [f"{{*}}{tag}" for tag in ("p", "title", "term", "disp-formula")]
# The type or the heading of an abstract that is not the paper's own.
_SECONDARY = re.compile(
    r"toc\b|teaser|graphical|visual|video|highlight|pr[eé]cis|short|synopsis|key.?(?:point|message)|significance"
    r"|\b(?:author|editor|lay|plain|web|executive|simple)"
)
# The dates of publication, best first. Others are those of a release, a deposit, a preprint or a correction.
_PUBLICATION_DATES = (
    "ppub",
    "epub-ppub",
    "epub",
    "pub",
    "publication",
    "original-publication",
    None,
    "collection",
    "ecollection",
    "cover",
)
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
        abstracts = map(_abstract, sorted(meta.findall("{*}abstract"), key=_abstract_rank))
        title, abstract = own_text(_title(meta), next(filter(None, abstracts), ""))
        ids = {element.get("pub-id-type"): text_of(element) for element in meta.findall("{*}article-id")}
        body = [text for part in ("{*}body", "{*}floats-group") for text in _paragraphs(article.find(part))]
        year, date = _published(meta)
        journal = article.find("{*}front/{*}journal-meta/{*}journal-id[@journal-id-type='nlm-ta']")
        yield Document(
            _identify(ids) or f"{context.id_prefix}article{number}",
            title,
            "\n".join(filter(None, [abstract, *body])),
            year,
            date=date,
            journal=text_of(journal) or text_of(article.find("{*}front/{*}journal-meta//{*}journal-title")) or None,
            doi=as_doi(ids.get("doi", "")),
            pmid=as_pmid(ids.get("pmid", "")),
        )


def _title(meta: Element) -> str:
    elements = [meta.find(f"{{*}}title-group/{{*}}{tag}") for tag in ("article-title", "subtitle")]
    title, subtitle = (" ".join(_paragraphs(element, "{*}xref", "{*}fn")) for element in elements)
    return f"{title}{':' * (title[-1:] not in '.:?!')} {subtitle}".lstrip() if subtitle else title


def _abstract_rank(element: Element) -> tuple[bool, bool]:
    kind = element.get("abstract-type", "")
    return bool(_SECONDARY.search(f"{kind} {text_of(element.find('{*}title'))}".lower())), bool(kind)


def _abstract(element: Element) -> str:
    """As PubMed has it: one paragraph, in which each section opens with its title in capitals."""
    for heading in element.findall("{*}title"):
        heading.clear(keep_tail=True)
    for title in element.findall("{*}sec/{*}title"):
        label = section_label(text_of(title))
        title.clear(keep_tail=True)
        title.text = label
    return " ".join(_paragraphs(element))


def _identify(ids: dict[str, str]) -> str:
    pmc = ids.get("pmcid") or ids.get("pmc")
    return clean_id(ids.get("pmid", "")) or (pmc and "PMC" + pmc.removeprefix("PMC")) or ids.get("doi", "")


def _published(meta: Element) -> tuple[int | None, str | None]:
    """The date of the printed issue if there is one, as in PubMed."""
    ranked = []
    for date in meta.findall("{*}pub-date"):
        kind = date.get("pub-type", date.get("date-type"))
        parts = [text_of(date.find(f"{{*}}{part}")) for part in ("year", "month", "day")]
        if kind in _PUBLICATION_DATES and parts[0]:
            ranked.append((0 if date.get("publication-format") == "print" else _PUBLICATION_DATES.index(kind), parts))
    return parse_date(" ".join(min(ranked, key=lambda entry: entry[0])[1])) if ranked else (None, None)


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
