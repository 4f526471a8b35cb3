"""What annotation files say of a gene."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from gofast.corpus.annotations.annotation import Annotation


class Gene(msgspec.Struct):
    id: str  # With its database where that is known: UniProtKB:P04637.
    symbol: str = ""
    taxon: str = ""
    name: str = ""
    type: str = ""
    papers: dict[str, list[str]] = {}  # The documents linked to it by rows that pass the filters, with those codes.
    known: dict[str, set[str]] = {}  # Every code that it has, whatever the filters, with the evidence.
    denied: set[str] = set()  # The codes of its NOT rows.


def gene_of(row: Annotation, genes: dict[str, Gene]) -> Gene:
    """The row's entry in `genes`, made if it is new, and completed with what the row knows."""
    identifier = f"{row.database}:{row.gene}" if row.database else row.gene
    gene = genes.get(identifier)
    if gene is None:
        gene = genes[identifier] = Gene(identifier)
    gene.symbol = gene.symbol or row.symbol
    gene.taxon = gene.taxon or row.taxon
    gene.name = gene.name or row.gene_name
    gene.type = gene.type or row.gene_type
    return gene


def with_annotations(linked: Iterable[Gene], annotated: Iterable[Gene]) -> list[Gene]:
    """Give each linked gene what is known of the annotated one with its id, bare accession or symbol.

    A name that several annotated genes share, as a symbol does across species, finds none. Letter case counts only
    where it tells annotated genes apart.
    """
    by_name: dict[str, list[Gene]] = {}
    by_folded_name: dict[str, list[Gene]] = {}
    for gene in annotated:
        names = {gene.id, gene.id.partition(":")[2], gene.symbol} - {""}
        for name in names:
            by_name.setdefault(name, []).append(gene)
        for name in {name.casefold() for name in names}:
            by_folded_name.setdefault(name, []).append(gene)
    joined: dict[str, Gene] = {}
    for gene in linked:
        candidates = by_name.get(gene.id) or by_name.get(gene.symbol) or by_folded_name.get(gene.id.casefold(), [])
        found = [other for other in candidates if not gene.taxon or other.taxon in ("", gene.taxon)]
        known = replace(found[0], taxon=found[0].taxon or gene.taxon) if len(found) == 1 else gene
        joined.setdefault(known.id, replace(known, papers={})).papers.update(gene.papers)
    return list(joined.values())
