"""Writing any table, a batch at a time, as TSV, CSV, JSON Lines or Excel.

In TSV and CSV a row is always one line, so that scripts can split it. Text that a spreadsheet would run as a formula,
or turn into a date as it does the gene SEPT2, gets a leading apostrophe.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.io.reading.cells import guarded
from gofast.output.formats import TABLE_FORMATS, Destination, choose_format, open_output
from gofast.output.rows import Column, Indexed, RowFormatter, json_cell, text_cells

_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")
_BATCH_ROWS = 10_000
_LONGEST_TITLE = 1000  # Characters. It is there to be read at a glance.

# Takes documents, the row at which each one's list starts (and the last one's end), and the rows' columns.
WriteLists = Callable[[Sequence[Document], NDArray[np.int64], Sequence[Column]], object]


class Table(NamedTuple):
    """An open table. Values are text, numbers, booleans, None, or lists of those."""

    write: Callable[[Sequence[Column]], object]  # Adds rows, given as one column for each name in the header.

    def write_rows(self, rows: Iterable[Sequence[Any]]) -> None:
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH_ROWS)):
            self.write(list(zip(*batch, strict=True)))


@contextmanager
def open_table(path: Destination, header: Sequence[str], format: str | None = None) -> Iterator[Table]:
    """Open a table in `format`, or else the one that its suffix names. The file appears when the block ends well."""
    format = choose_format(path, format, TABLE_FORMATS)
    with open_output(path) as file:
        if format == "xlsx":
            from gofast.output.excel import open_excel

            with open_excel(file, header) as writer:
                yield Table(writer.write)
            return
        if format == "jsonl":
            formatter = RowFormatter(_json_template(header) + "\n", json_cell)
        else:
            separator = "," if format == "csv" else "\t"
            template = separator.join(["%s"] * len(header)) + "\n"
            formatter = RowFormatter(template, text_cells(partial(_delimited_cell, separator)))
            file.write(formatter.rows([[name] for name in header]))
        yield Table(lambda columns: file.write(formatter.rows(columns)))


@contextmanager
def open_lists(path: Destination, name: str, header: Sequence[str], format: str) -> Iterator[WriteLists]:
    """Open a table that has a list of rows for each document.

    In JSON Lines a document is one line, with its list under `name`. In the other formats each row starts with the
    document's id, and a document with no rows gets one with only that. A workbook has the title beside the id.
    """
    if format == "jsonl":
        entries = RowFormatter(_json_template(header), json_cell)
        lines = RowFormatter(f'{{"document":%s,"{name}":[%s]}}\n', json_cell)
        with open_output(path) as file:
            yield lambda documents, starts, columns: file.write(
                lines.rows([_ids(documents), entries.groups(columns, starts, ",")])
            )
        return
    # Under the name "title", a workbook of suggestions would be read as documents and their labels.
    leading = {"document": _ids, "document_title": _titles} if format == "xlsx" else {"document": _ids}
    with open_table(path, [*leading, *header], format) as table:
        yield lambda documents, starts, columns: table.write(
            _flattened([column(documents) for column in leading.values()], starts, columns)
        )


def _delimited_cell(separator: str, text: str) -> str:
    """In CSV a semicolon is quoted too, since Excel splits at it in many countries."""
    text = guarded(text if text.isprintable() else _BREAKS.sub(" ", text))
    needs_quotes = '"' in text or (separator == "," and ("," in text or ";" in text))
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _json_template(header: Sequence[str]) -> str:
    keys = (json_cell(name).decode().replace("%", r"\u0025") for name in header)  # A key must not hold a %s mark.
    return "{" + ",".join(f"{key}:%s" for key in keys) + "}"


def _ids(documents: Sequence[Document]) -> list[str]:
    return [document.id for document in documents]


def _titles(documents: Sequence[Document]) -> list[str]:
    return [short_title(document.title) for document in documents]


def short_title(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"


def _flattened(leading: Sequence[list[str]], starts: NDArray[np.int64], columns: Sequence[Column]) -> list[Column]:
    """Put each document's `leading` cells before its rows, and give a document with no rows an empty one."""
    lengths = np.diff(starts)
    gaps = starts[:-1][lengths == 0]
    if len(gaps):
        columns = [Indexed(values, np.insert(indices, gaps, -1)) for values, indices in map(Indexed.of, columns)]
    owners = np.repeat(np.arange(len(lengths)), np.maximum(lengths, 1))
    return [*(Indexed(values, owners) for values in leading), *columns]
