"""GAF 2.1 and 2.2."""

import re
from collections.abc import Iterator

from gofast.corpus.annotations.annotation import Annotation, References, is_negated
from gofast.corpus.annotations.columns import go_rows, has_go_ids
from gofast.reading import Source

_HEADER = re.compile(r"^!\s*gaf-version", re.MULTILINE)
_WIDTH = 15  # The last two of the 17 columns are optional, and some writers leave them off.


def recognises(source: Source) -> bool:
    return _HEADER.search(source.head) is not None or has_go_ids(source, 4, _WIDTH)


def read(source: Source) -> Iterator[Annotation]:
    references = References()
    organisms = taxon = ""
    for cells in go_rows(source, "GAF", _WIDTH, code=4, evidence=6):
        if cells[12] != organisms:
            organisms = cells[12]
            taxon = organisms.partition("|")[0].rpartition(":")[2]  # A second one is the organism interacted with.
        yield Annotation(
            cells[4],
            references[cells[5]],
            cells[6],
            is_negated(cells[3]),
            taxon,
            f"{cells[0]}:{cells[1]}",
            cells[2],
            cells[9],
            cells[11],
        )
