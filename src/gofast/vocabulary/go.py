"""What is particular to the Gene Ontology."""

from typing import NamedTuple


class Aspect(NamedTuple):
    root: str
    letter: str  # As in a GAF.
    abbreviation: str
    relation: str  # The weakest claim that GAF 2.2 can make of a gene product and a term of this aspect.


ASPECTS = {
    "biological_process": Aspect("GO:0008150", "P", "BP", "acts_upstream_of_or_within"),
    "molecular_function": Aspect("GO:0003674", "F", "MF", "enables"),
    "cellular_component": Aspect("GO:0005575", "C", "CC", "located_in"),
}
ROOTS = frozenset(aspect.root for aspect in ASPECTS.values())
GROUPING_SUBSETS = frozenset({"gocheck_do_not_annotate", "gocheck_do_not_manually_annotate"})
PROTEIN_COMPLEX = "GO:0032991"
