from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context
from gofast.reading import Source

def documents_from(
    records: Iterable[tuple[int | None, Sequence[Any]]], source: Source, context: Context
) -> Iterator[Document]: ...
