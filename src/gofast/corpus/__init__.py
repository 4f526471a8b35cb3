"""Documents and their labels. The readers are imported on first use, so that scoring a string need not wait."""

from typing import TYPE_CHECKING

from gofast.core.document import Document

if TYPE_CHECKING:
    from gofast.corpus.documents import read_documents

__all__ = ["Document", "read_documents"]


def __getattr__(name: str) -> object:
    if name != "read_documents":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gofast.corpus.documents import read_documents

    return read_documents
