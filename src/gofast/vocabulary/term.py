"""One code of a vocabulary."""

from typing import Literal

import msgspec

Scope = Literal["EXACT", "NARROW", "BROAD", "RELATED"]


class Synonym(msgspec.Struct, frozen=True, array_like=True, gc=False):
    text: str
    scope: Scope = "EXACT"


class Term(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    code: str
    name: str = ""
    synonyms: tuple[Synonym, ...] = ()
    parents: tuple[str, ...] = ()  # By is_a and part_of, or by tree number.
    hierarchies: tuple[str, ...] = ()  # A GO aspect, MeSH branches, or the roots of another vocabulary.
    subsets: tuple[str, ...] = ()  # Slims, and marks such as gocheck_do_not_annotate.
    alternative_ids: tuple[str, ...] = ()  # Codes that were merged into this one.
    obsolete: bool = False
    replaced_by: tuple[str, ...] = ()
    consider: tuple[str, ...] = ()
    tree_numbers: tuple[str, ...] = ()  # Places in a tree such as MeSH's: C04.557 lies under C04, in branch C.
    uri: str = ""  # Where the file gives one that the code does not imply.
    wholes: tuple[str, ...] = ()  # Those of the parents that it is a part of, and not a kind of.
