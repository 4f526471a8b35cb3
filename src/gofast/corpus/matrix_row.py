"""A row of a matrix file, which travels as a document."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from gofast.core.document import Document
from gofast.core.errors import InputError


class MatrixRow(Document, frozen=True, gc=False):
    """Its text is its id:value pairs, and its codes are its labels' numbers. With none it is a negative for all."""

    first_feature: int | None = None  # The id of the first feature, where the file shows it or the user says.
    header_width: int | None = None  # The number of features, if the file has a header.


def require_text(documents: Iterable[Document]) -> None:
    """The numbers of a matrix must not be taken for words."""
    if MatrixRow in map(type, documents):
        raise InputError("these are the rows of a matrix, not text: only a model trained on a matrix takes them")


def numbered_from(documents: Iterable[Document], first_feature: int) -> Iterator[Document]:
    """Say where the features of the files without a header start."""
    for row in documents:
        if not isinstance(row, MatrixRow):
            raise InputError("--first-feature is for matrix files, but these are documents")
        if row.header_width is None and row.first_feature not in (None, first_feature):
            raise InputError("--first-feature is 1, but the file has feature 0")
        yield replace(row, first_feature=first_feature) if row.first_feature is None else row
