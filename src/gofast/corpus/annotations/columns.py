"""The rows of GO's and NCBI's annotation files: fixed columns between tabs, and no quoting."""

import re
from collections.abc import Iterator

from gofast.corpus.annotations.annotation import BadRows
from gofast.reading import Source

_GO_ID = re.compile(r"GO:[0-9]{7}")


def first_rows(source: Source) -> list[list[str]]:
    """The cells of some opening rows, for telling the format."""
    return [line.split("\t") for line in source.head.split("\n") if line.strip() and line[0] not in "!#"][:20]


def has_go_ids(source: Source, column: int, width: int) -> bool:
    rows = first_rows(source)
    return 2 * sum(len(cells) >= width and bool(_GO_ID.fullmatch(cells[column])) for cells in rows) > len(rows)


def go_rows(source: Source, kind: str, width: int, code: int, evidence: int) -> Iterator[list[str]]:
    """Yield the cells of each row that has `width` columns, a gene, and a GO id and evidence at those indices."""
    bad = BadRows(source)
    codes: set[str] = set()
    number = comments = 0
    for number, line in enumerate(source.lines(), 1):
        cells = line.split("\t")
        if len(cells) >= width and cells[code] in codes and cells[evidence] and line[0] not in '\t "!#':
            yield cells
            continue
        cells = [cell.strip().strip('"') for cell in cells]  # Spreadsheets quote cells and editors leave spaces.
        if not any(cells) or cells[0].startswith(("!", "#")):
            comments += 1
        elif len(cells) < width:
            bad.add(number, f"expected {width} or more tab-separated columns of {kind}, found {len(cells)}")
        elif not cells[0] or not cells[evidence]:
            bad.add(number, f"column {evidence + 1 if cells[0] else 1} is empty")
        elif not _GO_ID.fullmatch(cells[code].upper()):
            bad.add(number, f"expected a GO id in column {code + 1}, found {cells[code][:40]!r}")
        else:
            cells[code] = cells[code].upper()
            codes.add(cells[code])
            yield cells
    bad.report(number - comments, number)
