"""OBO Graph JSON."""

import re
from collections import defaultdict

import msgspec

from gofast.io.reading import Source, decode_json
from gofast.vocabulary.formats.checks import INSTANCES, as_ontology
from gofast.vocabulary.go import ASPECTS
from gofast.vocabulary.identifiers import short_id
from gofast.vocabulary.term import Scope, Synonym, Term

_OPENING = re.compile(r'\s*\{.*?"graphs"\s*:', re.DOTALL)
_ONTOLOGY = re.compile(r"/obo/(\w+)")
_RELEASE = re.compile(r"/releases/([^/]+)/")
_SCOPES: dict[str, Scope] = {"hasExactSynonym": "EXACT", "hasNarrowSynonym": "NARROW", "hasBroadSynonym": "BROAD"}
_UPWARD = ("is_a", "part_of", "BFO:0000050")


class _Value(msgspec.Struct, gc=False):
    pred: str = ""
    val: str = ""


class _Meta(msgspec.Struct, rename="camel", frozen=True, gc=False):
    synonyms: tuple[_Value, ...] = ()
    basic_property_values: tuple[_Value, ...] = ()
    subsets: tuple[str, ...] = ()
    deprecated: bool = False
    version: str = ""


class _Node(msgspec.Struct, gc=False):
    id: str
    lbl: str = ""
    type: str = ""
    meta: _Meta = _Meta()


class _Edge(msgspec.Struct, gc=False):
    sub: str
    pred: str
    obj: str


class _Graph(msgspec.Struct):
    id: str = ""
    meta: _Meta = _Meta()
    nodes: list[_Node] = []
    edges: list[_Edge] = []


class _Document(msgspec.Struct):
    graphs: list[_Graph]


def recognises(source: Source) -> bool:
    return _OPENING.match(source.head) is not None


def read(source: Source) -> tuple[list[Term], str | None]:
    graphs = decode_json(source, _Document).graphs or [_Graph()]
    parents: dict[str, dict[str, bool]] = defaultdict(dict)  # With whether the link is is_a.
    for edge in (edge for graph in graphs for edge in graph.edges):
        if edge.pred == "is_a" or short_id(edge.pred) in _UPWARD:
            links, parent = parents[edge.sub], short_id(edge.obj)
            links[parent] = links.get(parent) or edge.pred == "is_a"
    terms = []
    for node in (node for graph in graphs for node in graph.nodes):
        if node.type == "CLASS":
            terms.append(_term(node, parents[node.id]))
        elif node.type == "INDIVIDUAL":
            source.pass_over(INSTANCES)
        elif not node.type and node.id in parents:  # The others with no type are properties.
            source.pass_over("left out {count} node(s) with no type", node.id)
    merged = {code for term in terms for code in term.alternative_ids}  # Each also has a deprecated node of its own.
    terms = [term for term in terms if not (term.obsolete and not term.name and term.code in merged)]
    ontology, release = _ONTOLOGY.search(graphs[0].id), _RELEASE.search(graphs[0].meta.version)
    return as_ontology(source, terms, ontology[1] if ontology else ""), release[1] if release else None


def _local_name(uri: str) -> str:
    return uri.rpartition("/")[2].rpartition("#")[2]


def _term(node: _Node, parents: dict[str, bool]) -> Term:
    values = defaultdict(list)
    for value in node.meta.basic_property_values:
        values[_local_name(value.pred)].append(value.val)
    return Term(
        short_id(node.id),
        node.lbl,
        synonyms=tuple(Synonym(s.val, _SCOPES.get(_local_name(s.pred), "RELATED")) for s in node.meta.synonyms),
        parents=tuple(parents),
        wholes=tuple(parent for parent, is_kind in parents.items() if not is_kind),
        hierarchies=tuple(name for name in values["hasOBONamespace"] if name in ASPECTS),
        subsets=tuple(map(_local_name, node.meta.subsets)),
        alternative_ids=tuple(map(short_id, values["hasAlternativeId"])),
        obsolete=node.meta.deprecated,
        replaced_by=tuple(map(short_id, values["IAO_0100001"])),
        consider=tuple(map(short_id, values["consider"])),
    )
