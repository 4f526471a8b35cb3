"""Writing any table, a batch at a time, as TSV, CSV, JSON Lines or Excel."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import msgspec

from gofast.output.columns import Column, plain
from gofast.output.delimited import DelimitedWriter
from gofast.output.formats import TABLE_FORMATS, Destination, choose_format, open_output

_BATCH_ROWS = 10_000


class Table:
    """An open table. Values are text, numbers, booleans, None, or lists of those."""

    def __init__(self, write: Callable[[Sequence[Column]], object]) -> None:
        self._write = write

    def write(self, columns: Sequence[Column]) -> None:
        """Add rows, given as one column for each name in the header."""
        self._write(columns)

    def write_rows(self, rows: Iterable[Sequence[Any]]) -> None:
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH_ROWS)):
            self._write([list(column) for column in zip(*batch, strict=True)])


def as_records(header: Sequence[str], columns: Sequence[Column]) -> list[Any]:
    """Rows that msgspec writes as JSON objects. They are several times faster to make than dictionaries."""
    names = {f"field{place}": name for place, name in enumerate(header)}
    return list(map(msgspec.defstruct("Record", list(names), rename=names, gc=False), *map(plain, columns)))


def write_json_lines(file: io.BufferedIOBase, records: Sequence[Any]) -> None:
    encoder = msgspec.json.Encoder(enc_hook=lambda number: number.tolist())
    try:
        lines = encoder.encode_lines(records)
    except UnicodeEncodeError:  # Half of a surrogate pair, as in a file name that is not UTF-8.
        plain_records = msgspec.to_builtins(records, enc_hook=encoder.enc_hook)
        lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in plain_records).encode(
            errors="replace"
        )
    file.write(lines)


@contextmanager
def open_table(path: Destination, header: Sequence[str], format: str | None = None) -> Iterator[Table]:
    """Open a table in `format`, or else the one that its suffix names. The file appears when the block ends well."""
    format = choose_format(path, format, TABLE_FORMATS)
    with open_output(path) as file:
        if format == "xlsx":
            from gofast.output.excel import open_excel

            with open_excel(file, header) as writer:
                yield Table(writer.write)
        elif format == "jsonl":
            yield Table(lambda columns: write_json_lines(file, as_records(header, columns)))
        else:
            yield Table(DelimitedWriter(file, header, "," if format == "csv" else "\t").write)
