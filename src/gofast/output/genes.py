"""Writing genes' codes as a table."""

from collections.abc import Iterable, Iterator

from gofast.corpus.annotations import Gene
from gofast.genes.ranking import GeneCode
from gofast.output.formats import TABLE_FORMATS, Destination, choose_format
from gofast.output.tables import open_table, short_title

HEADER = ("gene", "symbol", "code", "name", "rank", "score", "assigned", "annotated", "evidence", "papers")


def write_genes(ranked: Iterable[tuple[Gene, list[GeneCode]]], path: Destination, format: str | None = None) -> None:
    """A gene with nothing to suggest gets a row with an empty code. A workbook adds the title of the first paper."""
    format = choose_format(path, format, TABLE_FORMATS)
    header = (*HEADER, "paper_title") if format == "xlsx" else HEADER
    with open_table(path, header, format) as table:
        table.write_rows(row[: len(header)] for gene, codes in ranked for row in _rows(gene, codes))


def _rows(gene: Gene, codes: list[GeneCode]) -> Iterator[tuple[object, ...]]:
    if not codes:
        yield gene.id, gene.symbol, "", "", None, None, False, "", [], [], ""
    for rank, found in enumerate(codes, 1):
        suggestion = found.code, found.name, rank, round(found.score, 6), found.assigned
        yield gene.id, gene.symbol, *suggestion, found.annotated, found.evidence, found.papers, short_title(found.title)
