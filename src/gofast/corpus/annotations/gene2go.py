"""NCBI's gene2go, which holds every species."""

import re
from collections.abc import Iterator

from gofast.corpus.annotations.annotation import Annotation
from gofast.corpus.annotations.columns import Layout, first_rows, fits, read_rows
from gofast.corpus.annotations.filtering import RowFilter
from gofast.io.reading import Source

_HEADERS = ("#tax_id\tGeneID\tGO_ID", "#Format: tax_id GeneID GO_ID")
_LAYOUT = Layout(
    "gene2go",
    width=8,
    full_width=8,
    taxon=0,
    gene=1,
    code=2,
    evidence=3,
    qualifier=4,
    references=6,
    database="NCBIGene",
    pmids=re.compile(r"(?<![.0-9])[0-9]+"),
)


def recognises(source: Source) -> bool:
    return source.head.startswith(_HEADERS) or (
        fits(source, _LAYOUT) and all(cells[0].isdigit() for cells in first_rows(source))
    )


def read(source: Source, wanted: RowFilter) -> Iterator[Annotation]:
    return read_rows(source, _LAYOUT, wanted)
