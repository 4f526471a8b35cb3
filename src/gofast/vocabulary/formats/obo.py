"""OBO 1.2 and 1.4. Tags that gofast does not use are not parsed, so a fault in one does no harm."""

import re

from gofast.io.reading import Source
from gofast.vocabulary.formats._obo import TermParser
from gofast.vocabulary.formats.checks import INSTANCES, as_ontology
from gofast.vocabulary.term import Term

_OPENING = re.compile(r"^ *(format-version:|\[Term\])", re.MULTILINE)
_HEADER_TAG = re.compile(r"^(data-version|ontology):[ \t]*([^\n!]*)", re.MULTILINE)
_GO_RELEASE_TERMS = 10_000  # More than any excerpt or slim has.


def recognises(source: Source) -> bool:
    return _OPENING.search(source.head) is not None


def read(source: Source) -> tuple[list[Term], str | None]:
    header = {tag: value.strip() for tag, value in _HEADER_TAG.findall(source.head.partition("\n[")[0])}
    ontology = header.get("ontology", "").partition("/")[0]
    parser = TermParser(source.error)
    has_relations = False
    for block in source.text_blocks():
        parser.feed(block)
        has_relations = has_relations or "\n[Typedef]" in block
        source.pass_over(INSTANCES, count=block.count("[Instance]\n"))
    terms = as_ontology(source, parser.finish(), ontology)
    # OBO has no mark for its end, but GO's releases close with their relations.
    if source.ended_in_line and ontology == "go" and len(terms) > _GO_RELEASE_TERMS and not has_relations:
        raise source.error(None, f"it stops within {terms[-1].code}: the file seems incomplete, so get it again")
    return terms, header.get("data-version", "").rpartition("releases/")[2].partition("/")[0] or None
