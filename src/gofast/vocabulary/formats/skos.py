"""SKOS, as Turtle, N-Triples or RDF/XML. Labels are the English ones, or else those of no language, or else any."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gofast.io.reading import Source
from gofast.vocabulary.formats.checks import OTHER_LANGUAGES, without_repeats
from gofast.vocabulary.hierarchy import placed_by_roots
from gofast.vocabulary.identifiers import short_id, uri_of
from gofast.vocabulary.term import Synonym, Term

if TYPE_CHECKING:
    from rdflib import Graph

_TURTLE = re.compile(r"^[ \t]*(@prefix\s|(?i:prefix)\s+[\w-]*:\s*<|<[^<>\s]+>\s+<[^<>\s]+>\s+\S.*\.\s*$)", re.MULTILINE)


def recognises(source: Source) -> bool:
    return source.xml_root == "RDF" or _TURTLE.search(source.head) is not None


def read(source: Source) -> tuple[list[Term], str | None]:
    graph = _parse(source)
    from rdflib import DCTERMS, OWL, RDF, SKOS, Namespace

    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    if not concepts:
        raise source.error(None, "RDF with no skos:Concept; for an OWL ontology, use its OBO or JSON edition")

    def codes(nodes: Iterable[Any]) -> tuple[str, ...]:
        return tuple(sorted({short_id(str(node)) for node in nodes if node in concepts}))

    def labels(concept: Any, *kinds: str) -> dict[str, list[str]]:
        """By language. SKOS-XL keeps each label in a node of its own."""
        paths = (SKOS[kind] | extended[kind] / extended.literalForm for kind in kinds)
        return _by_language(literal for path in paths for literal in graph.objects(concept, path))

    extended = Namespace("http://www.w3.org/2008/05/skos-xl#")
    terms = []
    for concept in sorted(concepts, key=str):
        code = short_id(str(concept))
        names, alternatives = labels(concept, "prefLabel"), labels(concept, "altLabel", "hiddenLabel")
        language = next((tag for tag in ("en", "", *sorted(names)) if tag in names), "")
        name, *others = sorted(set(names.get(language, [""])))
        others += sorted(
            {text for found in (names, alternatives) for tag in ("en", "", language) for text in found.get(tag, [])}
            - {name, *others}
        )
        for tag in sorted({*names, *alternatives} - {"en", "", language}):
            count = len(names.get(tag, ())) + len(alternatives.get(tag, ()))
            source.pass_over(OTHER_LANGUAGES, tag, count=count)
        broader = set(graph.objects(concept, SKOS.broader | ~SKOS.narrower))
        for parent in sorted(map(str, broader - concepts)):
            source.pass_over("left out {count} link(s) to a broader concept that the file lacks", parent)
        terms.append(
            Term(
                code,
                name,
                synonyms=tuple(map(Synonym, others)),
                parents=codes(broader),
                obsolete=str(graph.value(concept, OWL.deprecated)).lower() in ("true", "1"),
                replaced_by=codes(graph.objects(concept, DCTERMS.isReplacedBy)),
                uri="" if uri_of(code) == str(concept) else str(concept),
            )
        )
    schemes = set(graph.subjects(RDF.type, SKOS.ConceptScheme))
    groups = {node for kind in (SKOS.Collection, SKOS.OrderedCollection) for node in graph.subjects(RDF.type, kind)}
    named = set(graph.subjects(SKOS.prefLabel | extended.prefLabel))
    for node in sorted(map(str, named - concepts - schemes - groups)):
        source.pass_over("left out {count} named resource(s) not of the type skos:Concept", node)
    release = min((str(text) for scheme in schemes for text in graph.objects(scheme, OWL.versionInfo)), default=None)
    return placed_by_roots(without_repeats(terms)), release


def _parse(source: Source) -> Graph:
    try:
        from rdflib import Graph
    except ImportError:
        raise source.error(None, 'reading SKOS needs rdflib: pip install "gofast[skos]"') from None
    logging.getLogger("rdflib").setLevel(logging.ERROR)  # It logs a traceback for each malformed date.
    data, syntax = (b"".join(source.blocks()), "xml") if source.xml_root == "RDF" else (source.text(), "turtle")
    try:
        return Graph().parse(data=data, format=syntax, publicID="urn:gofast:")
    except Exception as error:  # rdflib's parsers share no class of error; a cut-off file raises IndexError.
        detail = " ".join(str(error).split())[:200]
        raise source.error(None, f"not valid RDF, or cut off ({detail})") from None


def _by_language(literals: Iterable[Any]) -> dict[str, list[str]]:
    by_language: dict[str, list[str]] = {}
    for literal in literals:
        language = (getattr(literal, "language", None) or "").partition("-")[0].lower()
        by_language.setdefault(language, []).append(" ".join(str(literal).split()))
    return by_language
