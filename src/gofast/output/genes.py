"""Writing genes' codes as a table."""

from collections.abc import Iterable, Iterator

from gofast.corpus.annotations import Gene
from gofast.genes.ranking import GeneCode
from gofast.output.formats import Destination
from gofast.output.tables import open_table

HEADER = ("gene", "symbol", "code", "name", "rank", "score", "assigned", "annotated", "evidence", "papers")


def write_genes(ranked: Iterable[tuple[Gene, list[GeneCode]]], path: Destination, format: str | None = None) -> None:
    """A gene with nothing to suggest gets a row with an empty code."""
    with open_table(path, HEADER, format) as table:
        table.write_rows(row for gene, codes in ranked for row in _rows(gene, codes))


def _rows(gene: Gene, codes: list[GeneCode]) -> Iterator[tuple[object, ...]]:
    if not codes:
        yield gene.id, gene.symbol, "", "", None, None, False, "", [], []
    for rank, found in enumerate(codes, 1):
        suggestion = found.code, found.name, rank, round(found.score, 6), found.assigned
        yield gene.id, gene.symbol, *suggestion, found.annotated, found.evidence, found.papers
