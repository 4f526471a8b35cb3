"""What annotation files say of a gene."""

from collections.abc import Callable, Iterable, Sequence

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
    decisions: dict[str, list[tuple[str, bool]]] = {}  # By paper, the codes accepted or rejected, latest last.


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
    """Give each linked gene what is known of the annotated one with its id, bare accession or symbol."""
    find = _finder(annotated)
    joined: dict[str, Gene] = {}
    for gene in linked:
        found = find(gene)
        known = replace(found, taxon=found.taxon or gene.taxon) if found else gene
        joined.setdefault(known.id, replace(known, papers={})).papers.update(gene.papers)
    return list(joined.values())


def add_accepted(genes: dict[str, Gene], reviewed: Iterable[Annotation]) -> None:
    """An accepted row that names a gene gives it the code and the paper, by whichever name it is known."""
    accepted = [row for row in reviewed if row.accepted and row.gene]
    find = _finder(genes.values() if accepted else ())
    for row in accepted:
        gene = find(gene_of(row, {})) or gene_of(row, genes)
        gene.known.setdefault(row.code, set())
        for paper in row.documents:
            gene.papers[paper] = list(dict.fromkeys([*gene.papers.get(paper, ()), row.code]))


def note_decisions(genes: Iterable[Gene], reviewed: Sequence[Annotation]) -> None:
    """Give each gene the decisions on its papers. A rejection that names none of a paper's genes holds for them all."""
    by_paper: dict[str, list[Gene]] = {}
    for gene in genes if reviewed else ():
        gene.decisions = {}
        for paper in gene.papers:
            by_paper.setdefault(paper, []).append(gene)
    for row in reviewed:
        names = {row.gene.casefold(), row.symbol.casefold()}
        for paper in row.documents:
            linked = by_paper.get(paper, [])
            named = [gene for gene in linked if not names.isdisjoint(map(str.casefold, _names(gene)))]
            for gene in named if named or (row.gene and row.accepted) else linked:
                gene.decisions.setdefault(paper, []).append((row.code, bool(row.accepted)))


def _names(gene: Gene) -> set[str]:
    return {gene.id, gene.id.partition(":")[2], gene.symbol} - {""}


def _finder(annotated: Iterable[Gene]) -> Callable[[Gene], Gene | None]:
    """Finds the annotated gene that another one stands for.

    A name that several annotated genes share, as a symbol does across species, finds none. Letter case counts only
    where it tells annotated genes apart.
    """
    by_name: dict[str, list[Gene]] = {}
    by_folded_name: dict[str, list[Gene]] = {}
    for gene in annotated:
        for name in _names(gene):
            by_name.setdefault(name, []).append(gene)
        for name in set(map(str.casefold, _names(gene))):
            by_folded_name.setdefault(name, []).append(gene)

    def find(gene: Gene) -> Gene | None:
        candidates = by_name.get(gene.id) or by_name.get(gene.symbol) or by_folded_name.get(gene.id.casefold(), [])
        found = [other for other in candidates if not gene.taxon or other.taxon in ("", gene.taxon)]
        return found[0] if len(found) == 1 else None

    return find
