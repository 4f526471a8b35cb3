"""Lines of text to rows of cells."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice

from gofast.io.reading.source import RECORD_LIMIT, TOO_LONG, Source

Row = tuple[int, list[str]]  # The line on which it starts, and its cells.

SEPARATORS = "\t,;|"

csv.field_size_limit(max(csv.field_size_limit(), RECORD_LIMIT))


def split_line(line: str, separator: str) -> list[str]:
    """Split one row. Quotes count as quoting only if they are well-formed as that."""
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            pass
    return line.split(separator)


def delimited_rows(source: Source, separator: str, width: int, skip: int = 0) -> Iterator[Row]:
    """Yield the rows after the first `skip` lines. `width` is the number of cells that a full row has."""
    lines = islice(source.lines(), skip, None)
    if separator == "\t":
        return _tab_rows(source, enumerate(lines, skip + 1), width)
    return _csv_rows(source, lines, separator, skip)


def _csv_rows(source: Source, lines: Iterable[str], separator: str, skip: int) -> Iterator[Row]:
    # Spaces after a closing quote would be an error.
    ended = ((bare if (bare := line.rstrip(" ")).endswith('"') else line) + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = skip + 1
    try:
        for cells in reader:
            yield number, cells
            number = skip + reader.line_num + 1
    except csv.Error as error:
        problem = TOO_LONG if "limit" in str(error) else "a quoted cell is not closed properly, or the file is cut off"
        raise source.error(number, problem) from None


def _tab_rows(source: Source, lines: Iterable[tuple[int, str]], width: int) -> Iterator[Row]:
    """Spreadsheets quote the cells of a TSV, while most programs do not, and a title may well start with a quote.

    So a quoted cell may run over lines, but never swallows a line that is a full row in its own right.
    """
    held: list[str] = []  # The lines of a row whose quote is still open.
    start = tabs = length = 0
    for number, line in lines:
        if held and tabs >= width - 1 and line.count("\t") >= width - 1:
            yield from enumerate((text.split("\t") for text in held), start)
            held = []
        if held:
            held.append(line)
            tabs, length = tabs + line.count("\t"), length + len(line) + 1
            if length > RECORD_LIMIT:
                raise source.error(start, TOO_LONG)
            if line.count('"') % 2:
                yield start, split_line("\n".join(held), "\t")
                held = []
        elif '"' not in line or (not line.startswith('"') and '\t"' not in line):
            yield number, line.split("\t")
        elif line.count('"') % 2:
            held, start, tabs, length = [line], number, line.count("\t"), len(line)
        else:
            yield number, split_line(line.rstrip(" "), "\t")
    yield from enumerate((text.split("\t") for text in held), start)
