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
OBSOLETION_CANDIDATE = "gocheck_obsoletion_candidate"
# No annotation may be made to these: terms that only group others (GORULE:0000008), or are to go (GORULE:0000065).
BARRED_SUBSETS = frozenset({"gocheck_do_not_annotate", "gocheck_do_not_manually_annotate", OBSOLETION_CANDIDATE})
PROTEIN_COMPLEX = "GO:0032991"
BINDING = frozenset({"GO:0005488", "GO:0005515"})  # Binding and protein binding say nothing without a partner.
