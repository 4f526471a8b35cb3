"""What annotation files say of a gene."""

import msgspec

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
