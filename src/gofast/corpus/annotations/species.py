"""The species for which GO publishes annotations, by the names that people use."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gofast.core.errors import InputError
from gofast.corpus.annotations.annotation import listed


class Species(NamedTuple):
    mnemonic: str  # UniProt's, which names GO's files.
    former_file: str  # What earlier releases of GO call the file.
    taxa: tuple[str, ...]  # Databases differ on whether they cite the species or its reference strain.
    names: tuple[str, ...]


SPECIES = (
    Species("HUMAN", "goa_human", ("9606",), ("human", "homo sapiens")),
    Species("MOUSE", "mgi", ("10090",), ("mouse", "mus musculus")),
    Species("RAT", "rgd", ("10116",), ("rat", "rattus norvegicus")),
    Species("DANRE", "zfin", ("7955",), ("zebrafish", "danio rerio")),
    Species("DROME", "fb", ("7227",), ("fly", "drosophila melanogaster", "drosophila", "fruit fly")),
    Species("CAEEL", "wb", ("6239",), ("worm", "caenorhabditis elegans", "c. elegans")),
    Species("YEAST", "sgd", ("559292", "4932"), ("yeast", "saccharomyces cerevisiae", "s. cerevisiae")),
    Species("SCHPO", "pombase", ("284812", "4896"), ("pombe", "schizosaccharomyces pombe", "fission yeast")),
    Species("ARATH", "tair", ("3702",), ("arabidopsis", "arabidopsis thaliana")),
    Species("DICDI", "dictybase", ("44689", "352472"), ("dictyostelium", "dictyostelium discoideum")),
    Species("ECOLI", "ecocyc", ("83333", "511145", "562"), ("ecoli", "escherichia coli", "e. coli")),
    Species("CHICK", "goa_chicken", ("9031",), ("chicken", "gallus gallus")),
    Species("BOVIN", "goa_cow", ("9913",), ("cow", "bos taurus", "cattle")),
    Species("PIG", "goa_pig", ("9823",), ("pig", "sus scrofa")),
    Species("CANLF", "goa_dog", ("9615",), ("dog", "canis lupus familiaris")),
)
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
