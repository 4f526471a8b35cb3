"""The requests and replies of the API. They check what comes in, and the OpenAPI description is made from them."""

from http import HTTPStatus
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta, Struct

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.corpus.citation_text import own_text

MAX_REQUEST_BYTES = 10_000_000
LONG_REQUEST = 100_000  # Bytes or characters. Work on a longer request is kept out of the others' way.
MAX_BATCH = 32  # As in Annif.
NOT_UTF8 = "the text is not UTF-8: it may be Windows-1252 or UTF-16. Convert it to UTF-8, and send it again"
_LONGEST_TITLE = 400


class Options(Struct, kw_only=True):
    limit: Annotated[int, Meta(ge=0, description="The most results for a document; at most 1,000 are given")] = 10
    threshold: Annotated[float, Meta(ge=0, le=1, description="The lowest score to give")] = 0.0
    language: Annotated[Literal["en"], Meta(description="The language of the labels")] = "en"


class Form(Options):
    """One text. A first line of up to 400 characters is taken as its title, unless metadata_title is given."""

    text: str
    metadata_title: str = ""

    def document(self) -> Document:
        return _document(self.text, self.metadata_title)


class Text(Struct):
    """One text of a batch. Of its metadata, only the title is used."""

    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}

    def document(self) -> Document:
        return _document(self.text, self.metadata.get("title", ""))


def _document(text: str, title: str) -> Document:
    first, _, rest = text.strip().partition("\n")
    if title:
        text = text.strip().removeprefix(title)
    elif rest and len(first) <= _LONGEST_TITLE:
        title, text = first, rest
    title, text = title.strip(), text.strip()
    if len(title) + len(text) <= LONG_REQUEST:  # A longer text is no citation, and cleaning it would hold up others.
        title, text = own_text(title, text)
    return Paper(title, text).document()


class Batch(Struct):
    documents: Annotated[list[Text], Meta(max_length=MAX_BATCH)]


class Paper(Struct):
    title: str = ""
    abstract: str = ""

    def document(self) -> Document:
        # Text from a PDF can have a stray NUL. In UTF-16 that is read as UTF-8, every other character is one.
        if any(text.count("\0") > 1 + len(text) // 4 for text in (self.title, self.abstract)):
            raise InputError(NOT_UTF8)
        return Document("", self.title, self.abstract)


class Result(Struct, gc=False):
    uri: str
    label: str
    notation: Annotated[str, Meta(description="The code, such as GO:0006915")]
    score: Annotated[float, Meta(gt=0, le=1)]
    assigned: Annotated[bool, Meta(description="Whether the score is at or over the model's own threshold")]


class Results(Struct):
    results: list[Result]


class BatchResults(Results):
    document_id: str | None


class VocabularyInfo(Struct):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class Vocabularies(Struct):
    vocabs: list[VocabularyInfo]


class Project(Struct):
    project_id: str
    name: str
    language: str
    backend: dict[str, Any]
    vocab: VocabularyInfo
    vocab_language: str
    is_trained: bool
    modification_time: str | None


class Projects(Struct):
    projects: list[Project]


class About(Struct):
    title: str
    version: str


class Health(Struct):
    status: Literal["ok"]


class Problem(Struct):
    MEDIA_TYPE: ClassVar[str] = "application/problem+json"

    type: str
    title: str
    status: int
    detail: str

    @classmethod
    def of(cls, status: int, detail: str) -> Self:
        return cls("about:blank", HTTPStatus(status).phrase, status, detail)
