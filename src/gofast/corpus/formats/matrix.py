"""Matrix files, whose rows are like `3,17 0:0.5 9:1.2`: labels, then features that are weighted already.

Those of the extreme-classification repository start with a line of three counts, and number their features from 0.
Multi-label LIBSVM files have no header, and start from 0 or from 1.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from gofast._core import svmlight as native
from gofast.core.document import Document, Features
from gofast.core.errors import InputError
from gofast.corpus.formats.context import Context
from gofast.io.reading import Source

_ROWS_AT_ONCE = 256
# After comments and lines of numbers alone comes a row. It is matched loosely, so that a bad one is refused, not read
# as text: numbers and one pair to the end of the line, or else numbers or a word and then two pairs.
_START = re.compile(
    r"""(?: [-+.,\d\ \t]*+ (?:\#.*)? \n )*+
    (?: [-+.,\d\ \t]*? (?<!\S) (?:(?:qid|sid|cost):\S++\s++)* \d++ : [-+.\deE]++ [\ \t]*+ (?:\#|\n|\Z)
      | (?: [-+.,\d\ \t]*? | \S++[\ \t]++ ) (?<!\S) (?:(?:qid|sid|cost):\S++\s++)*
        \d++ : \S++ [\ \t]++ (?:\d++|qid|sid|cost) : \S )""",
    re.ASCII | re.VERBOSE,
)


def recognises(source: Source) -> bool:
    return _START.match(source.head) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    """Each row is the features of a document with no text. Its codes are the numbers of all its labels."""
    reader = native.MatrixReader(block.encode() for block in source.text_blocks())
    has_zero = re.search(r"(?m)^[-+.,\d \t]*?(?<!\S)0:", source.head) is not None
    prefix, number = "" if context.is_alone else context.id_prefix, 0
    while rows := reader.read(source.name, _ROWS_AT_ONCE):
        width = reader.header_width
        first_id = 0 if width is not None or has_zero else None
        for labels, written, ids, values in rows:
            number += 1
            features = Features(ids, values, written, first_id, width)
            yield Document(f"{prefix}{number}", codes=tuple(map(str, labels)), features=features)


def numbered_from(documents: Iterable[Document], first_id: int) -> Iterator[Document]:
    """Say where the features of the files without a header start."""
    for document in documents:
        if (features := document.features) is None:
            raise InputError("--first-feature is for matrix files, but these are documents")
        if features.first_id is None:
            document = replace(document, features=replace(features, first_id=first_id))
        elif features.header_width is None and features.first_id != first_id:
            raise InputError("--first-feature is 1, but the file has feature 0")
        yield document
