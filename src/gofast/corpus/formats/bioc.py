"""BioC, as XML, JSON or JSON Lines. Its annotations are mentions, not a document's codes, and are not read."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from gofast.core.document import Document
from gofast.corpus.dates import parse_date
from gofast.corpus.formats.context import Context
from gofast.io.reading import Element, Source, as_doi, as_pmid, clean_id, json_values, text_of, xml_records


class _Passage(msgspec.Struct):
    infons: dict[str, Any] = {}
    text: str | None = None
    sentences: list["_Passage"] = []


class _Record(msgspec.Struct):
    passages: list[_Passage]
    id: str | int | None = None
    pmid: str | int | None = None  # PubTator's addition.


def recognises(source: Source) -> bool:
    if source.is_json:
        return re.search(r'(?<!\\)"passages"\s*:\s*\[\s*\{', source.head) is not None
    return source.xml_root == "collection"


def read(source: Source, context: Context) -> Iterator[Document]:
    for number, record in enumerate(_from_json(source) if source.is_json else _from_xml(source), 1):
        title = ""
        texts: list[str] = []
        for passage in record.passages:
            kind = str(passage.infons.get("type")).strip().lower()
            text = passage.text or " ".join(sentence.text or "" for sentence in passage.sentences)
            if kind in ("title", "front") and not title and not texts:
                title = text
            elif text and kind != "ref" and passage.infons.get("section_type") != "REF":
                texts.append(text)
        about = record.passages[0].infons if record.passages else {}
        year, _ = parse_date(str(about.get("year")))
        pmid = str(record.pmid or about.get("article-id_pmid") or "")
        name = clean_id(pmid) or _other_id(record, about) or f"{context.id_prefix}document{number}"
        doi = as_doi(str(about.get("article-id_doi")))
        yield Document(name, title, "\n".join(texts), year, doi=doi, pmid=as_pmid(pmid))


def _other_id(record: _Record, about: dict[str, Any]) -> str:
    name = clean_id(str(record.id or ""))
    # PubMed Central's ids come as bare numbers, and would pass for PMIDs.
    return f"PMC{name}" if name and name == str(about.get("article-id_pmc")).removeprefix("PMC") else name


def _from_xml(source: Source) -> Iterator[_Record]:
    def passage(element: Element) -> _Passage:
        infons = {infon.get("key"): infon.text for infon in element.iterchildren("infon")}
        text = "".join(piece for child in element.iterchildren("text") for piece in child.itertext())
        return _Passage(infons, text, list(map(passage, element.iterchildren("sentence"))))

    for element in xml_records(source, "document"):
        yield _Record(list(map(passage, element.iterchildren("passage"))), text_of(element.find("id")))


def _from_json(source: Source) -> Iterator[_Record]:
    for line, value in json_values(source):
        for item in value if isinstance(value, list) else [value]:
            members = item.get("documents", item.get("PubTator3", [item])) if isinstance(item, dict) else [item]
            try:
                yield from msgspec.convert(members, list[_Record])
            except msgspec.ValidationError as error:
                raise source.error(line, f"this is not BioC: {error}") from None
