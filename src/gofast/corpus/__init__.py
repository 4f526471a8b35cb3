"""Documents and their labels."""

from gofast.corpus.document import Document

__all__ = ["Document"]
