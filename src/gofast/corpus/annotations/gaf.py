"""GAF 2.1 and 2.2."""

import re
from collections.abc import Iterator

from gofast.corpus.annotations.annotation import Annotation
from gofast.corpus.annotations.columns import Layout, fits, read_rows
from gofast.corpus.annotations.filtering import RowFilter
from gofast.io.reading import Source

_HEADER = re.compile(r'^"?!\s*gaf-version', re.MULTILINE)
_LAYOUT = Layout(
    "GAF",
    width=15,  # Some writers leave off the last two of the 17, which are optional.
    full_width=17,
    database=0,
    gene=1,
    symbol=2,
    qualifier=3,
    code=4,
    references=5,
    evidence=6,
    gene_name=9,
    gene_type=11,
    taxon=12,
)


def recognises(source: Source) -> bool:
    return _HEADER.search(source.head) is not None or fits(source, _LAYOUT)


def read(source: Source, wanted: RowFilter) -> Iterator[Annotation]:
    return read_rows(source, _LAYOUT, wanted)
