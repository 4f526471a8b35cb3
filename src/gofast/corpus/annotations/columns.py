"""The rows of GO's and NCBI's annotation files: fixed columns between tabs, and no quoting."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from gofast.corpus.annotations._columns import RowParser
from gofast.corpus.annotations.annotation import Annotation, BadRows, is_negated
from gofast.corpus.annotations.evidence import from_eco
from gofast.corpus.annotations.filtering import RowFilter
from gofast.corpus.annotations.species import taxon_in
from gofast.io.reading import Source

_GO_ID = re.compile(r"GO:[0-9]{7}", re.IGNORECASE)
_Field = tuple[int | None, Callable[[str], object] | None]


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
    return chain.from_iterable(_blocks_of_rows(source, layout, wanted))


def _blocks_of_rows(source: Source, layout: Layout, wanted: RowFilter) -> Iterator[list[Annotation]]:
    bad = BadRows(source)
    comments = 0

    def mend(number: int, line: str) -> str | None:
        nonlocal comments
        cells = _cells(line)
        if _is_comment(cells):
            comments += 1
        elif problem := _problem(cells, layout):
            bad.add(number, problem)
        else:
            cells[layout.code], cells[layout.evidence] = cells[layout.code].upper(), cells[layout.evidence].upper()
            return "\t".join(cells)
        return None

    parser = RowParser(layout.width, _fields(layout, wanted.keep_genes), wanted.needs, mend)
    # A spreadsheet widens every row alike, so the opening ones tell whether someone has added a column.
    is_widened = any(len(cells) > layout.full_width for cells in first_rows(source))
    for block in source.text_blocks():
        if is_widened:
            _refuse_added_cells(source, layout, block, parser.lines + 1)
        yield parser.parse(block)
    for (taxon, evidence), count in parser.skipped().items():
        wanted.count_dropped(taxon, evidence, count)
    bad.report(parser.lines - comments, parser.lines)


def _refuse_added_cells(source: Source, layout: Layout, block: str, first_line: int) -> None:
    """With no header, there is no telling whether they reject their rows."""
    for number, cells in enumerate(map(_cells, block.split("\n")), first_line):
        if not _is_comment(cells) and (added := next(filter(None, cells[layout.full_width :]), None)):
            problem = f"{added[:40]!r} stands beyond the {layout.full_width} columns of {layout.name}"
            raise source.error(number, f"{problem}: remove it, and give any decisions in a table of their own")


def _fields(layout: Layout, with_genes: bool) -> list[_Field]:
    """The column of each of Annotation's fields, in order, and what makes its value from the text."""
    fields: list[_Field] = [
        (layout.code, None),
        (layout.references, cache(layout.pmids.findall)),
        (layout.evidence, cache(from_eco)),
        (layout.qualifier, is_negated),
        (layout.taxon, taxon_in),
    ]
    if with_genes:
        database = layout.database
        fields.append((database, None) if isinstance(database, int) else (None, lambda _: database))
        fields += [(column, _bare) for column in (layout.gene, layout.symbol, layout.gene_name, layout.gene_type)]
    return fields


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
