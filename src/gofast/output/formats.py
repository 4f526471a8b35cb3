"""Choosing the format of an output file, and opening it."""

import io
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from gofast.core.errors import InputError
from gofast.io.saving import replacing

Destination = str | os.PathLike[str] | None  # None and "-" are standard output.

TABLE_FORMATS = ("tsv", "csv", "jsonl", "xlsx")
SUGGESTION_FORMATS = (*TABLE_FORMATS, "trec")
MATCH_FORMATS = (*TABLE_FORMATS, "bioc", "bioc-json", "pubtator")

_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_SUFFIXES = {f".{name}": name for name in SUGGESTION_FORMATS} | {".json": "jsonl", ".ndjson": "jsonl", ".run": "trec"}
_SUFFIXES |= {".xml": "bioc", ".bioc": "bioc", ".pubtator": "pubtator", ".gaf": "gaf"}


def choose_format(path: Destination, format: str | None, offered: Collection[str]) -> str:
    """`format` if it is given, else the one that the path's suffix names, else TSV."""
    name = Path(path or "")
    suffix = (name.with_suffix("") if name.suffix.lower() in _COMPRESSIONS else name).suffix.lower()
    if format is None and suffix in (".xls", ".ods"):
        raise InputError.at(path, None, f"gofast does not write {suffix} files: name it .xlsx")
    format = format or _SUFFIXES.get(suffix, "tsv")
    if format == "xlsx" and name.suffix.lower() in _COMPRESSIONS:
        raise InputError.at(path, None, "a workbook is compressed already: name it .xlsx")
    if format not in offered:
        raise InputError(f"the format must be one of {', '.join(offered)}; got {format}")
    return format


@contextmanager
def open_output(path: Destination) -> Iterator[io.BufferedIOBase]:
    """A file that appears whole or not at all, and is compressed if its suffix says so."""
    suffix = Path(path or "").suffix.lower()
    with replacing(None if path == "-" else path) as file:
        if suffix not in _COMPRESSIONS:
            yield file
            return
        from xopen import xopen

        with xopen(file, "wb", format=suffix[1:], threads=0) as compressed:  # type: ignore[call-overload]
            yield compressed
