"""GPAD 1.1, 1.2 and 2.0. They give neither a gene's symbol nor its species."""

import re
from collections.abc import Iterator

from gofast.corpus.annotations.annotation import Annotation, References, is_negated
from gofast.corpus.annotations.columns import first_rows, go_rows, has_go_ids
from gofast.corpus.annotations.eco import from_eco
from gofast.reading import Source

_HEADER = re.compile(r"^!\s*gpad?-version", re.MULTILINE)
_WIDTH = 10  # Of 12.


def recognises(source: Source) -> bool:
    return _HEADER.search(source.head) is not None or (
        has_go_ids(source, 3, _WIDTH) and any("ECO:" in "".join(cells[5:6]) for cells in first_rows(source))
    )


def read(source: Source) -> Iterator[Annotation]:
    references = References()
    for cells in go_rows(source, "GPAD", _WIDTH, code=3, evidence=5):
        if ":" in cells[0]:  # Version 2, whatever the header says.
            gene, qualifier = cells[0], cells[1]
        else:
            gene, qualifier = f"{cells[0]}:{cells[1]}", cells[2]
        yield Annotation(cells[3], references[cells[4]], from_eco(cells[5]), is_negated(qualifier), gene=gene)
