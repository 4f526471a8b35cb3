"""NCBI's gene2go, which holds every species."""

from collections.abc import Iterator

from gofast.corpus.annotations.annotation import Annotation, is_negated
from gofast.corpus.annotations.columns import first_rows, go_rows, has_go_ids
from gofast.reading import Source

_HEADERS = ("#tax_id\tGeneID\tGO_ID", "#Format: tax_id GeneID GO_ID")
_WIDTH = 8


def recognises(source: Source) -> bool:
    return source.head.startswith(_HEADERS) or (
        has_go_ids(source, 2, _WIDTH) and all(cells[0].isdigit() for cells in first_rows(source))
    )


def read(source: Source) -> Iterator[Annotation]:
    for cells in go_rows(source, "gene2go", _WIDTH, code=2, evidence=3):
        pmids = () if cells[6] == "-" else tuple(filter(str.isdigit, cells[6].split("|")))
        yield Annotation(cells[2], pmids, cells[3], is_negated(cells[4]), cells[0], f"NCBIGene:{cells[1]}")
