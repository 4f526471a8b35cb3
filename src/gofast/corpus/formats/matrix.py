"""Matrix files, whose rows are like `3,17 0:0.5 9:1.2`: labels, then features that are weighted already.

Those of the extreme-classification repository start with a line of three counts, and number their features from 0.
Multi-label LIBSVM files have no header, and start from 0 or from 1.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from gofast._core import svmlight as native
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context
from gofast.errors import InputError
from gofast.reading import Source

_ROWS_AT_ONCE = 256
_PAIR = r"\d++:[-+.\deE]++"
# After comments and lines of numbers alone: perhaps labels, then two pairs or a line's only one.
_START = re.compile(
    rf"(?:(?:[-+.,\d \t]*+)(?:#.*)?\n)*+[-+.,\d \t]*?(?<![\d.])(?:qid:\d+[ \t]+)?{_PAIR}[ \t]*+(?:\d+:|#|\n|\Z)",
    re.ASCII,
)


class MatrixRow(Document, frozen=True, gc=False):
    """A document whose text is its id:value pairs, and whose codes are its labels' numbers."""

    first_feature: int | None = None  # The id of the first feature, where the file shows it or the user says.
    has_header: bool = False


def recognises(source: Source) -> bool:
    return _START.match(source.head) is not None


def read(source: Source, context: Context) -> Iterator[MatrixRow]:
    reader = native.MatrixReader(block.encode() for block in source.text_blocks())
    has_zero = re.search(r"(?m)^[-+.,\d \t]*?(?<!\S)0:", source.head) is not None
    number = 0
    while rows := reader.read(source.name, _ROWS_AT_ONCE):
        has_header = reader.has_header
        first_feature = 0 if has_header or has_zero else None
        for labels, pairs in rows:
            number += 1
            name = f"{context.id_prefix}{number}"
            yield MatrixRow(name, "", pairs, codes=tuple(labels), first_feature=first_feature, has_header=has_header)


def numbered_from(documents: Iterable[Document], first_feature: int) -> Iterator[Document]:
    """Say where the features of the files without a header start."""
    for row in documents:
        if not isinstance(row, MatrixRow):
            raise InputError("--first-feature is for matrix files, but these are documents")
        yield row if row.has_header else replace(row, first_feature=first_feature)
