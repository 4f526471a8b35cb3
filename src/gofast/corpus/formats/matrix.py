"""Matrix files, whose rows are like `3,17 0:0.5 9:1.2`: labels, then features that are weighted already.

Those of the extreme-classification repository start with a line of three counts, and number their features from 0.
Multi-label LIBSVM files have no header, and start from 0 or from 1.
"""

import re
from collections.abc import Iterator

from gofast._core import svmlight as native
from gofast.corpus.formats.context import Context
from gofast.corpus.matrix_row import MatrixRow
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


def read(source: Source, context: Context) -> Iterator[MatrixRow]:
    reader = native.MatrixReader(block.encode() for block in source.text_blocks())
    has_zero = re.search(r"(?m)^[-+.,\d \t]*?(?<!\S)0:", source.head) is not None
    number = 0
    while rows := reader.read(source.name, _ROWS_AT_ONCE):
        width = reader.header_width
        first_feature = 0 if width is not None or has_zero else None
        for labels, pairs in rows:
            number += 1
            name = str(number) if context.is_alone else f"{context.id_prefix}{number}"
            yield MatrixRow(name, "", pairs, codes=tuple(labels), first_feature=first_feature, header_width=width)
