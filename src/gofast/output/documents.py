"""Documents as JSON Lines or a table, either of which gofast reads back."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from gofast.core.document import Document, batches
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.output.formats import TABLE_FORMATS, Destination, choose_format, open_output

_ALWAYS_WRITTEN = frozenset(["id", "title", "abstract", "year", "codes"])
_FIELDS = [field for field in msgspec.structs.fields(Document) if field.name != "features"]
# In other people's tables, a column that is named just "rejected" says whether the paper was.
_COLUMNS = [field.name.replace("rejected", "rejected_codes") for field in _FIELDS]
_values = attrgetter(*(field.name for field in _FIELDS))
_Record = msgspec.defstruct(
    "_Record",
    [
        (name, Any) if name in _ALWAYS_WRITTEN else (name, Any, field.default)
        for name, field in zip(_COLUMNS, _FIELDS, strict=True)
    ],
    omit_defaults=True,
    gc=False,
)
_WRITTEN_AT_ONCE = 256  # Few enough documents to be still in the processor's cache.
_NOT_WRITTEN = {".xml", ".ris", ".nbib"}


def write_documents(
    documents: Iterable[Document], path: Destination, format: str | None = None, *, progress: Progress = SILENT
) -> None:
    """Write in `format`, or else the one that the path's suffix names, or else JSON Lines."""
    suffixes = {suffix.lower() for suffix in Path(path or "").suffixes[-2:]}
    if format is None and suffixes & _NOT_WRITTEN and ".jsonl" not in suffixes:
        raise InputError.at(path, None, "gofast does not write that format: name it .jsonl, .tsv, .csv or .xlsx")
    chosen = choose_format(path, format, TABLE_FORMATS)
    total = 0

    def counted() -> Iterator[list[Document]]:
        nonlocal total
        with progress.step("Writing documents") as advance:
            for batch in batches(documents, _WRITTEN_AT_ONCE):
                # The features of a matrix's row are shown where its text would be.
                yield [replace(each, abstract=each.content) if each.features else each for each in batch]
                advance(total := total + len(batch))

    if chosen == "jsonl" or (chosen == "tsv" and format is None and ".tsv" not in suffixes):
        with open_output(path) as file:
            for batch in counted():
                file.write(msgspec.json.Encoder().encode_lines(starmap(_Record, map(_values, batch))))
    else:
        from gofast.output.tables import open_table

        with open_table(path, _COLUMNS, chosen) as table:
            for batch in counted():
                table.write_rows(map(_values, batch))
    progress.note(f"wrote {total:,} document{'s' * (total != 1)}")
