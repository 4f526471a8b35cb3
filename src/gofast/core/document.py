"""A citation or article, the same whatever format it came in."""

from collections.abc import Iterable, Iterator, Mapping

import msgspec

from gofast.core.errors import InputError
from gofast.core.placeholders import LONGEST_PLACEHOLDER, is_placeholder

BATCH_DOCUMENTS = 2048
BATCH_CHARACTERS = 8_000_000


class Features(msgspec.Struct, frozen=True, gc=False):
    """What a row of a matrix file gives in place of text: features that are weighted already."""

    ids: bytes  # int32, ascending.
    values: bytes  # float32.
    written: str  # The id:value pairs as the file has them. Models recognise their training rows by a hash of this.
    first_id: int | None  # Whether the file numbers its features from 0 or 1, where it shows that or the user says.
    header_width: int | None  # The number of features, if the file has a header.


class Document(msgspec.Struct, frozen=True, gc=False):
    id: str
    title: str = ""
    abstract: str = ""  # Or the full text.
    year: int | None = None
    codes: tuple[str, ...] = ()  # Text with none is unlabelled, and never a negative example.
    date: str | None = None  # YYYY-MM or YYYY-MM-DD, where more than the year is known.
    journal: str | None = None
    major: tuple[str, ...] = ()  # Those of the codes that are major topics.
    chemicals: tuple[str, ...] = ()  # Names of substances.
    doi: str | None = None  # In lower case, with no prefix: 10.1000/abc.
    rejected: tuple[str, ...] = ()  # Codes that a curator rejected.
    machine_indexed: bool = False  # A machine assigned some or all of the codes.
    retracted: bool = False
    pmid: str | None = None  # Only where the source calls it one: an id that is a number may be a private one.
    features: Features | None = None  # Only from a matrix file, which has no text.

    @property
    def text(self) -> str:
        """The title and the abstract, with one newline between. Offsets count its characters."""
        return f"{self.title}\n{self.abstract}" if self.title and self.abstract else self.title or self.abstract

    @property
    def content(self) -> str:
        """What a copy of this document has too: its text, or else its features."""
        return self.features.written if self.features else self.text


def require_text(documents: Iterable[Document]) -> None:
    if any(document.features for document in documents):
        raise InputError("these are the rows of a matrix, not text: only a model trained on a matrix takes them")


def as_documents(texts: Iterable[str | Document]) -> Iterator[Document]:
    """Pass documents through, and wrap each string as one, numbered from 1. A mere placeholder is no text."""
    if isinstance(texts, str | bytes | Document):
        raise InputError("expected a list of texts or documents, got one: wrap it in a list, or use read_documents")
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1:  # Their keys would be taken for the texts.
        raise InputError(f"expected a list of texts or documents, got a {type(texts).__name__}: pass its texts alone")
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str | Document):
            raise InputError(f"text {number} is a {type(text).__name__}; expected a string or a Document")
        document = Document(str(number), abstract=text) if isinstance(text, str) else text
        is_empty = len(document.abstract) <= LONGEST_PLACEHOLDER and is_placeholder(document.text)
        yield msgspec.structs.replace(document, title="", abstract="") if is_empty else document


def batches(documents: Iterable[Document], size: int = BATCH_DOCUMENTS) -> Iterator[list[Document]]:
    """Split a stream into lists that are long enough to share among threads and short enough to bound memory."""
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.content) if document.features else len(document.title) + len(document.abstract)
        if len(batch) == size or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
