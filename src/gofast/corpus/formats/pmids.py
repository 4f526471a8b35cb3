"""A list of PMIDs, whose citations are fetched from PubMed."""

import re
from collections.abc import Iterable, Iterator

from gofast.core.document import Document
from gofast.corpus.formats.context import Context
from gofast.corpus.formats.fields import FIELDS
from gofast.io.reading import (
    Source,
    Table,
    as_pmid,
    clean_id,
    column_key,
    find_table,
    sheets_of,
    table_rows,
    unless_missing,
)

_HEADERS = {column_key(name) for name in (*FIELDS["pmid"], "id", "uid")}
_LINES_JUDGED = 50
_ITEM = re.compile(r"""(?:(?:pmid|pubmed) ?:? *)?[^\s,;|"']+""", re.IGNORECASE)
_THOUSANDS = re.compile(r"\d{1,3}[, ]\d{3}|\d{1,2}(,\d{3},| \d{3} )\d{3}")


def recognises(source: Source) -> bool:
    if source.is_workbook:
        top = [" ".join(row) for row in next(filter(None, sheets_of(source).values()), [])[:_LINES_JUDGED]]
    else:
        top = source.head[:4096].split("\n")[:_LINES_JUDGED]
    lines = [line for line in top if _content(line)]
    header = next((place for place, line in enumerate(lines[:5]) if column_key(line) in _HEADERS), -1)
    fits = [pmids_in(line) is not None for line in lines[header + 1 :]]
    if len(fits) == 1 and len(lines[-1]) > 4000:  # One long line, and so cut anywhere.
        return pmids_in(lines[-1].rstrip("PMIDpmid: ")) is not None
    return 2 * sum(fits) > len(fits) or (header == 0 and bool(fits) and fits[0])


def read(source: Source, context: Context) -> Iterator[Document]:
    from gofast.corpus.formats.pubmed_cache import fetch_documents

    return fetch_documents(read_pmids(source), progress=context.progress, context=context)


def read_pmids(source: Source) -> list[str]:
    """Return the PMIDs of a list, or of a table's PMID column. Anything else in their place is an error."""
    table = find_table(source, {"pmid": FIELDS["pmid"]})
    lines: Iterable[tuple[int, str]]
    if table is not None and (source.is_workbook or len(table.header) > 1):
        lines = _column(table, source)
    elif source.is_workbook:
        lines = ((number, "\t".join(cells)) for number, cells in table_rows(source))
    else:
        top = source.head.split("\n", _LINES_JUDGED)[:_LINES_JUDGED]
        header = next((number for number, line in enumerate(top, 1) if column_key(line) in _HEADERS), 0)
        lines = ((number, line) for number, line in enumerate(source.lines(), 1) if number > header)
    pmids = []
    for number, line in lines:
        if _THOUSANDS.fullmatch(line.strip()):
            raise source.error(
                number, f"{line.strip()} could be one PMID or several: put one on a line, in digits alone"
            )
        if "\t" in _content(line) and pmids_in(line.partition("\t")[2]):
            raise source.error(number, "there are several columns of numbers: add a header that names one PMID")
        found = pmids_in(line)
        if found is None:
            raise source.error(number, f"expected a PMID, found {line.strip()[:40]!r}")
        pmids += found
    return pmids


def _column(table: Table, source: Source) -> Iterator[tuple[int, str]]:
    for number, (cell,) in table:
        if unless_missing(cell):
            yield number, clean_id(cell)
        else:
            source.pass_over("left out {count} row(s) with no PMID", line=number)


def _content(line: str) -> str:
    return line.partition("#")[0].strip().strip(",;\"' \t")


def pmids_in(line: str) -> list[str] | None:
    """The PMIDs on a line, or None if it holds anything else."""
    content = _content(line)
    if ('"' in line or not re.search(r"\d[, ]\d", content)) and (pmid := as_pmid(content)):
        return [pmid]
    pmids = []
    for item in _ITEM.finditer(content):
        if not (pmid := as_pmid(item[0])):
            return None
        pmids.append(pmid)
    return pmids
