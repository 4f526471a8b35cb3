"""OBO 1.2 and 1.4. Tags that gofast does not use are not parsed, so a fault in one does no harm."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from gofast.reading import Source
from gofast.vocabulary.formats.checks import as_ontology, aspect_of
from gofast.vocabulary.term import Scope, Synonym, Term

_OPENING = re.compile(r"^(format-version:|\[Term\])", re.MULTILINE)
_HEADER_TAG = re.compile(r"^(data-version|ontology):[ \t]*(.*\S)", re.MULTILINE)
_ESCAPE = re.compile(r"\\(.)")
_SPACES = {"n": " ", "t": " ", "W": " "}
# Chemical names hold bare braces, so only a closing {key=value} is a modifier.
_TRAILER = re.compile(r"(?<!\S)(?:!.*|\{[\w:]+=[^{}]*\}\s*(?:!.*)?$)")
_SYNONYM = re.compile(r'\s*"([^"\\]*+(?:\\.[^"\\]*+)*+)"\s*([A-Z]*)')
_SCOPES: dict[str, Scope] = {"EXACT": "EXACT", "NARROW": "NARROW", "BROAD": "BROAD"}
_SYNONYM_TAGS: dict[str, Scope] = {"synonym": "RELATED", "related_synonym": "RELATED"}
_SYNONYM_TAGS |= {f"{name.lower()}_synonym": scope for name, scope in _SCOPES.items()}
_LIST_TAGS = {"is_a": "parents", "subset": "subsets", "alt_id": "alternative_ids", "replaced_by": "replaced_by"}
_LIST_TAGS |= {"consider": "consider", "use_term": "consider"}
_PART_OF = ("part_of", "BFO:0000050")


def recognises(source: Source) -> bool:
    return _OPENING.search(source.head) is not None


def read(source: Source) -> tuple[list[Term], str | None]:
    header = dict(_HEADER_TAG.findall(source.head.partition("\n[")[0]))
    terms = list(_terms(source))
    ontology = header.get("ontology", "").partition("/")[0]
    release = header.get("data-version", "")
    return as_ontology(source, terms, ontology), release.rpartition("releases/")[2].partition("/")[0] or None


def _terms(source: Source) -> Iterator[Term]:
    fields: dict[str, Any] | None = None
    held = ""
    for number, line in enumerate(chain(source.lines(), ["[End]"]), 1):
        if held or line[-1:] == "\\":
            line, held = held + line, ""
            if (len(line) - len(line.rstrip("\\"))) % 2:
                held = line[:-1]
                continue
        tag, _, value = line.partition(":")
        if tag[:1] == "[":
            if fields is not None:
                if "code" not in fields:
                    raise source.error(number, "a term has no id")
                yield Term(**fields)
            fields = {} if tag.startswith("[Term]") else None
        elif fields is None or not value:
            continue
        elif tag in _SYNONYM_TAGS:
            found = _SYNONYM.match(value)
            if not found:
                raise source.error(number, "a synonym's quotes are not closed")
            synonym = Synonym(_unescaped(found[1]), _SCOPES.get(found[2], _SYNONYM_TAGS[tag]))
            fields["synonyms"] = (*fields.get("synonyms", ()), synonym)
        elif tag in _LIST_TAGS:
            fields[_LIST_TAGS[tag]] = (*fields.get(_LIST_TAGS[tag], ()), *value.split(None, 1)[:1])
        elif tag == "id":
            fields["code"] = value.split()[0]
        elif tag == "name":
            fields["name"] = _unescaped((_TRAILER.sub("", value) if "!" in value or "{" in value else value).strip())
        elif tag == "namespace":
            fields["hierarchies"] = aspect_of(value.strip())
        elif tag == "relationship" and value.split()[0] in _PART_OF:
            fields["parents"] = (*fields.get("parents", ()), *value.split()[1:2])
        elif tag == "is_obsolete":
            fields["obsolete"] = value.strip().startswith("true")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _SPACES.get(found[1], found[1]), text) if "\\" in text else text
