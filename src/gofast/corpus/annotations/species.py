"""The species for which GO publishes annotations, by the names that people use."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gofast.core.errors import InputError
from gofast.corpus.annotations.annotation import listed, packaged_table


class Species(NamedTuple):
    mnemonic: str  # UniProt's, which names GO's files.
    former_file: str  # What earlier releases of GO call the file.
    taxa: tuple[str, ...]  # Databases differ on whether they cite the species or its reference strain.
    names: tuple[str, ...]


SPECIES = [
    Species(mnemonic, former_file, tuple(taxa.split("|")), tuple(names.split("|")))
    for mnemonic, former_file, taxa, names in packaged_table("species.tsv")
]
COMMON_NAMES = ", ".join(species.names[0] for species in SPECIES)
_TAXON = re.compile(r"(?:(?:ncbi)?taxon[:_] ?|txid)?([0-9]+)(?:\.0)?", re.IGNORECASE)


def as_taxon(text: str) -> str | None:
    """The number in `9606`, `taxon:9606` or `NCBITaxon:9606`."""
    found = _TAXON.fullmatch(text.strip())
    return found and found[1]


def find_species(name: str) -> Species | None:
    """By a common or Latin name, a UniProt mnemonic, or a taxon."""
    key = as_taxon(name) or " ".join(name.lower().replace("_", " ").split())
    return next((s for s in SPECIES if key in (s.mnemonic.lower(), *s.names, *s.taxa)), None)


@lru_cache(maxsize=1024)
def taxon_in(cell: str) -> str:
    """The taxon in a file's cell. A second one, after a bar, is the organism that the first interacts with."""
    first = cell.partition("|")[0].strip()
    species = find_species(first)
    return as_taxon(first) or (species.taxa[0] if species else first)


def taxa_of(names: Iterable[str | int] | str | int) -> frozenset[str]:
    """The taxa that a filter stands for: exactly the numbers given, and all those of each named species."""
    taxa: set[str] = set()
    for name in listed(names):
        species = find_species(name)
        if taxon := as_taxon(name):
            taxa.add(taxon)
        elif species:
            taxa.update(species.taxa)
        else:
            raise InputError(f"unknown species {name!r}: give its NCBI taxon, such as 9606, or one of {COMMON_NAMES}")
    return frozenset(taxa)
