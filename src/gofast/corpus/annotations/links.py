"""Tables that link genes to papers: two columns of anyone's making, or NCBI's gene2pubmed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from gofast.corpus.annotations.annotation import Annotation, BadRows
from gofast.corpus.annotations.genes import Gene, gene_of
from gofast.corpus.annotations.species import taxa_of, taxon_in
from gofast.corpus.annotations.table import DOCUMENT_HEADERS, GENE_COLUMNS, NEGATION_COLUMNS, documents_in, negates
from gofast.corpus.annotations.verdicts import VERDICTS
from gofast.io.reading import PathName, Source, as_pmid, list_files, open_source
from gofast.io.reading.cells import unguarded
from gofast.io.reading.status_columns import find_marked_table, unmarked_rows
from gofast.io.reading.tables import TOTAL

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"\d\d?[-. ]+{_MONTH}(?:[- ]\d+)?|{_MONTH}-\d\d?|\d{{4}}-\d\d-\d\d(?: .*)?", re.IGNORECASE)


def read_links(paths: PathName | Iterable[PathName], species: Iterable[str] = ()) -> dict[str, Gene]:
    """The genes by id, each with its papers. Raises InputError."""
    taxa = taxa_of(species)
    genes: dict[str, Gene] = {}
    for path in list_files(paths):
        with open_source(path) as source:
            bad = BadRows(source)
            n_rows = line = 0
            for line, row in _rows(source):
                if TOTAL.fullmatch(row.gene) or any(map(TOTAL.fullmatch, row.documents)):
                    continue  # Its count would pass for a PMID.
                n_rows += 1
                if _DATE.fullmatch(row.gene):
                    raise source.error(line, f"a spreadsheet seems to have turned a gene into the date {row.gene!r}")
                if not row.gene or not any(row.documents):
                    bad.add(line, "expected a gene and a document")
                elif not taxa or not row.taxon or row.taxon in taxa:
                    gene_of(row, genes).papers.update((document, []) for document in row.documents)
            if not n_rows:
                raise source.error(None, "there are no links from genes to documents")
            bad.report(n_rows, line)
    return genes


def _rows(source: Source) -> Iterator[tuple[int, Annotation]]:
    columns = {"document": DOCUMENT_HEADERS, **NEGATION_COLUMNS, **GENE_COLUMNS}
    tables = (
        find_marked_table(source, columns, ["document", name], VERDICTS, ["document"]) for name in ("gene", "symbol")
    )
    table = next(filter(None, tables), None)
    if table is None:
        yield from _two_columns(source)
        return
    usual_database = "NCBIGene" if table.fields.get("taxon") == "#tax_id" else ""
    for line, (document, *negations, taxon, database, gene, symbol), holds in table:
        if holds is False or (any(negations) and negates(source, line, *negations)):
            source.pass_over("left out {count} link(s) marked as rejected or NOT", line=line)
            continue
        if holds is None and table.affirms:
            source.pass_over("left out {count} link(s) with no decision", line=line)
            continue
        database, gene, symbol = database or usual_database, unguarded(gene or symbol), unguarded(symbol)
        yield line, Annotation("", documents_in(document), "", False, taxon_in(taxon), database, gene, symbol)


def _two_columns(source: Source) -> Iterator[tuple[int, Annotation]]:
    """With no header, the papers are the one column that holds PMIDs."""
    rows = unmarked_rows(source, VERDICTS)
    opening = list(islice(rows, 100))
    pairs = [cells for _, cells in opening if len(cells) > 1 and not any(cells[2:])]
    columns = [i for i in (0, 1) if 2 * sum(_has_pmid(cells[i]) for cells in pairs) >= len(opening)]
    n_marks = sum(
        cell.casefold() in ("yes", "no", *VERDICTS.holds, *VERDICTS.fails) for cells in pairs for cell in cells
    )
    if opening and (len(columns) != 1 or 2 * n_marks > len(pairs)):
        raise source.error(None, "cannot tell the genes from the papers: give the table a header with gene and pmid")
    started = False  # What stands above the first PMID is a title or a header.
    for line, cells in chain(opening, rows):
        document, gene = [*cells, ""][columns[0]], [*cells, ""][1 - columns[0]]
        if started := started or _has_pmid(document):
            if any(cells[2:]):
                raise source.error(line, "a table of over two columns needs a header with gene and pmid")
            yield line, Annotation("", documents_in(document), gene=unguarded(gene))


def _has_pmid(cell: str) -> bool:
    return any(map(as_pmid, documents_in(cell)))
