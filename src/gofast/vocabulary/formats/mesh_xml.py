"""NLM's MeSH descriptor XML, desc<year>.xml."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from gofast.io.reading import Source, text_of, xml_records
from gofast.vocabulary.formats.checks import without_repeats
from gofast.vocabulary.hierarchy import placed_by_tree
from gofast.vocabulary.term import Scope, Synonym, Term

if TYPE_CHECKING:
    from lxml.etree import _Element

_YEAR = re.compile(r"nlmdescriptorrecordset_(\d{4})")  # The DTD's name is the only place that gives the edition.
_RELATIONS: dict[str, Scope] = {"NRW": "NARROW", "BRD": "BROAD"}


def recognises(source: Source) -> bool:
    return source.xml_root == "DescriptorRecordSet"


def read(source: Source) -> tuple[list[Term], str | None]:
    year = _YEAR.search(source.head)
    terms = [_term(source, record) for record in xml_records(source, "DescriptorRecord")]
    return placed_by_tree(without_repeats(terms)), year[1] if year else None


def _term(source: Source, record: _Element) -> Term:
    code, name = text_of(record.find("DescriptorUI")), text_of(record.find("DescriptorName/String"))
    if not code:
        raise source.error(record.sourceline, "a descriptor has no DescriptorUI")
    scopes: dict[str, Scope] = {}
    for concept in record.iterfind("ConceptList/Concept"):
        scope = _scope(concept)
        for entry in concept.iterfind("TermList/Term/String"):
            scopes.setdefault(text_of(entry), scope)
    return Term(
        code,
        name,
        synonyms=tuple(Synonym(text, scope) for text, scope in scopes.items() if text and text != name),
        tree_numbers=tuple(filter(None, map(text_of, record.iterfind("TreeNumberList/TreeNumber")))),
    )


def _scope(concept: _Element) -> Scope:
    """How a concept stands to its descriptor's preferred one."""
    if concept.get("PreferredConceptYN") == "Y":
        return "EXACT"
    relation = concept.find("ConceptRelationList/ConceptRelation")
    return "RELATED" if relation is None else _RELATIONS.get(relation.get("RelationName", ""), "RELATED")
