"""The formats of vocabularies. Each module has `recognises(source)` and `read(source)`, giving terms and release."""

import os

from gofast.io.reading import PassedOver, open_source
from gofast.vocabulary.formats import mesh_xml, obo, obo_graph, skos, table
from gofast.vocabulary.term import Term

FORMATS = (obo, obo_graph, mesh_xml, skos, table)  # In the order in which they are tried.


def read_terms(path: str | os.PathLike[str], passed_over: PassedOver | None = None) -> tuple[list[Term], str | None]:
    with open_source(path, passed_over=passed_over) as source:
        if not source.is_workbook and not source.head.strip():
            raise source.error(None, "the vocabulary is empty")
        reader = next((reader for reader in FORMATS if reader.recognises(source)), None)
        if reader is None:
            raise source.error(
                None, "not a vocabulary: expected OBO, OBO Graph JSON, MeSH descriptor XML, SKOS or a table of codes"
            )
        terms, release = reader.read(source)
        if not terms:
            raise source.error(None, "the vocabulary has no terms")
        if any(term.name for term in terms):  # A list of bare codes lacks nothing.
            for term in terms:
                if not (term.name or term.synonyms or term.obsolete):
                    source.pass_over("found no name for {count} term(s), which no text can match", term.code)
        return terms, release
