"""The requests and replies of the API. They check what comes in, and the OpenAPI description is made from them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from gofast.corpus.document import Document

MAX_REQUEST_BYTES = 10_000_000
MAX_BATCH = 32  # As in Annif.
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
    return Document("", title.strip(), text.strip())


class Batch(Struct):
    documents: Annotated[list[Text], Meta(max_length=MAX_BATCH)]


class Paper(Struct):
    title: str = ""
    abstract: str = ""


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
    type: str
    title: str
    status: int
    detail: str
