"""Texts with their matches, as PubTator and BioC. Offsets count characters, over the title, one separator and the
abstract. A character that a format cannot hold becomes a space, so that they stay right.
"""

import io
import re
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import msgspec

from gofast.corpus.document import Document
from gofast.lexical.matcher import Match

Matched = Iterable[tuple[Document, list[Match]]]

_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_FIELD = re.compile("[\0-\x1f\x85\u2028\u2029\ud800-\udfff]")
_COLLECTION = {"source": "gofast", "date": "", "key": ""}


def write_pubtator(file: io.BufferedIOBase, found: Matched) -> None:
    def field(text: str) -> str:
        return _NOT_IN_A_FIELD.sub(" ", text)

    for document, matches in found:
        name, text = re.sub(r"[\s|]", "_", field(document.id)), field(document.text)
        shift = not document.title  # The format counts a separator after an empty title too.
        lines = [f"{name}|t|{field(document.title)}", f"{name}|a|{field(document.abstract)}"]
        lines += [
            f"{name}\t{m.start + shift}\t{m.end + shift}\t{text[m.start : m.end]}\t{field(_type(m))}\t{field(m.code)}"
            for m in matches
        ]
        file.write("\n".join([*lines, "", ""]).encode())


def write_bioc_json(file: io.BufferedIOBase, found: Matched) -> None:
    file.write(msgspec.json.encode({**_COLLECTION, "infons": {}, "documents": []}).removesuffix(b"]}"))
    for number, (document, matches) in enumerate(found):
        file.write(b",\n"[not number :] + msgspec.json.encode(_bioc_document(document, matches)))
    file.write(b"\n]}\n")


def write_bioc_xml(file: io.BufferedIOBase, found: Matched) -> None:
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>')
    file.write("".join(f"<{tag}>{text}</{tag}>" for tag, text in _COLLECTION.items()).encode() + b"\n")
    for document, matches in found:
        record, root = _bioc_document(document, matches), Element("document")
        SubElement(root, "id").text = record["id"]
        for passage in record["passages"]:
            outer = _with_infons(SubElement(root, "passage"), passage)
            SubElement(outer, "offset").text = str(passage["offset"])
            SubElement(outer, "text").text = passage["text"]
            for annotation in passage["annotations"]:
                inner = _with_infons(SubElement(outer, "annotation", id=annotation["id"]), annotation)
                SubElement(inner, "location", {key: str(value) for key, value in annotation["locations"][0].items()})
                SubElement(inner, "text").text = annotation["text"]
        file.write(tostring(root, encoding="unicode").encode() + b"\n")
    file.write(b"</collection>\n")


def _with_infons(element: Element, record: dict[str, Any]) -> Element:
    for key, value in record["infons"].items():
        SubElement(element, "infon", key=key).text = value
    return element


def _bioc_document(document: Document, matches: list[Match]) -> dict[str, Any]:
    def clean(text: str) -> str:
        return _UNWRITABLE.sub(" ", text)

    def annotation(number: int, match: Match) -> dict[str, Any]:
        infons = {"type": _type(match), "identifier": match.code, "name": match.name, "cost": str(match.cost)}
        return {
            "id": str(number),
            "infons": {key: clean(value) for key, value in infons.items()},
            "text": text[match.start : match.end],
            "locations": [{"offset": match.start, "length": match.end - match.start}],
        }

    text = clean(document.text)
    spans = {"title": (0, len(document.title)), "abstract": (len(text) - len(document.abstract), len(text))}
    passages = [
        {
            "offset": start,
            "infons": {"type": kind},
            "text": text[start:end],
            "sentences": [],
            "annotations": [annotation(n, match) for n, match in enumerate(matches, 1) if start <= match.start < end],
            "relations": [],
        }
        for kind, (start, end) in spans.items()
        if start < end or (kind == "abstract" and not text)
    ]
    return {"id": clean(document.id), "infons": {}, "passages": passages, "annotations": [], "relations": []}


def _type(match: Match) -> str:
    """Both formats want a type of entity. The code's prefix stands for it."""
    if re.fullmatch(r"D\d{6}(?:\d{3})?", match.code):
        return "MeSH"
    prefix = re.match(r"(\w+):(?!//)", match.code)
    return prefix[1] if prefix else "Concept"
