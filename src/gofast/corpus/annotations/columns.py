"""The rows of GO's and NCBI's annotation files: fixed columns between tabs, and no quoting."""

import re
from collections.abc import Iterator
from functools import cache
from sys import intern
from typing import NamedTuple

from gofast.corpus.annotations.annotation import Annotation, BadRows, is_negated
from gofast.corpus.annotations.evidence import from_eco
from gofast.corpus.annotations.filtering import RowFilter
from gofast.corpus.annotations.species import taxon_in
from gofast.io.reading import Source

_GO_ID = re.compile(r"GO:[0-9]{7}", re.IGNORECASE)
_PLAIN_GO_ID = re.compile("GO:[0-9]{7}")
_PLAIN_EVIDENCE = re.compile("[A-Z](?:.*[0-Z])?")


class Layout(NamedTuple):
    """Where a format keeps each field of an Annotation, counting columns from 0."""

    name: str
    width: int  # The columns that every row must have.
    full_width: int  # With the optional ones.
    code: int
    references: int
    evidence: int
    qualifier: int
    gene: int
    taxon: int | None = None
    database: int | str = ""  # Its column, or its name if there is only one.
    symbol: int | None = None
    gene_name: int | None = None
    gene_type: int | None = None
    pmids: re.Pattern[str] = re.compile(r"PMID: ?([0-9]+)", re.IGNORECASE)  # Finds them among the references.


def first_rows(source: Source) -> list[list[str]]:
    """The cells of some opening rows, for telling the format."""
    rows = map(_cells, source.head.split("\n", 500)[:500])
    return [cells for cells in rows if not _is_comment(cells)][:20]


def fits(source: Source, layout: Layout) -> bool:
    """Whether most of the opening rows have the layout's columns, with a GO id in the right one."""
    rows = first_rows(source)
    return 2 * sum(len(row) >= layout.width and bool(_GO_ID.fullmatch(row[layout.code])) for row in rows) > len(rows)


def read_rows(source: Source, layout: Layout, wanted: RowFilter) -> Iterator[Annotation]:
    """Yield the rows that `wanted` needs. Most rows of a large file are only counted, so that path is kept short."""
    width, code_at, evidence_at, taxon_at = layout.width, layout.code, layout.evidence, layout.taxon
    is_plain_id, pmids_in = cache(_PLAIN_GO_ID.fullmatch), cache(layout.pmids.findall)
    is_plain_evidence = cache(_PLAIN_EVIDENCE.fullmatch)

    @cache
    def judge(taxon_cell: str, evidence_cell: str) -> tuple[str, str, bool]:
        taxon, evidence = taxon_in(taxon_cell), from_eco(evidence_cell)
        return taxon, evidence, wanted.needs(taxon, evidence)

    # A spreadsheet widens every row alike, so the opening ones tell whether someone has added a column.
    is_widened = any(len(cells) > layout.full_width for cells in first_rows(source))
    bad = BadRows(source)
    number = comments = 0
    for number, line in enumerate(source.lines(), 1):
        cells = line.split("\t")
        if (
            is_widened
            or len(cells) < width
            or line[0] in '\t "!#'
            or not (is_plain_id(cells[code_at]) and is_plain_evidence(cells[evidence_at]))
        ):
            cells = _cells(line)
            if _is_comment(cells):
                comments += 1
                continue
            if is_widened:
                _refuse_added_cells(source, layout, number, cells)
            if problem := _problem(cells, layout):
                bad.add(number, problem)
                continue
            cells[code_at], cells[evidence_at] = cells[code_at].upper(), cells[evidence_at].upper()
        taxon, evidence, is_needed = judge("" if taxon_at is None else cells[taxon_at], cells[evidence_at])
        if not is_needed:
            wanted.count_dropped(taxon, evidence)
            continue
        documents, negated = pmids_in(cells[layout.references]), is_negated(cells[layout.qualifier])
        gene = _gene_fields(cells, layout) if wanted.keep_genes else ()
        yield Annotation(intern(cells[code_at]), documents, evidence, negated, taxon, *gene)
    bad.report(number - comments, number)


def _refuse_added_cells(source: Source, layout: Layout, line: int, cells: list[str]) -> None:
    """With no header, there is no telling whether they reject their rows."""
    if added := next(filter(None, cells[layout.full_width :]), None):
        problem = f"{added[:40]!r} stands beyond the {layout.full_width} columns of {layout.name}"
        raise source.error(line, f"{problem}: remove it, and give any decisions in a table of their own")


def _gene_fields(cells: list[str], layout: Layout) -> list[str]:
    """The gene's database, id, symbol, name and type."""
    database = cells[layout.database] if isinstance(layout.database, int) else layout.database
    places = layout.gene, layout.symbol, layout.gene_name, layout.gene_type
    return [database, *["" if place is None else _bare(cells[place]) for place in places]]


def _bare(cell: str) -> str:
    return cell.strip(' "')  # Spreadsheets quote cells, and editors leave spaces.


def _cells(line: str) -> list[str]:
    return list(map(_bare, line.split("\t")))


def _is_comment(cells: list[str]) -> bool:
    return not any(cells) or cells[0].startswith(("!", "#"))


def _problem(cells: list[str], layout: Layout) -> str | None:
    if len(cells) < layout.width:
        return f"expected {layout.width} or more tab-separated columns of {layout.name}, found {len(cells)}"
    if not cells[0] or not cells[layout.evidence]:
        return f"column {layout.evidence + 1 if cells[0] else 1} is empty"
    if not _GO_ID.fullmatch(cells[layout.code]):
        return f"expected a GO id in column {layout.code + 1}, found {cells[layout.code][:40]!r}"
    return None
