"""Which parts of a citation become its words."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from gofast.core.errors import InputError
from gofast.corpus import Document
from gofast.vocabulary import Vocabulary, go

FIELDS = ("title", "abstract", "chemicals", "headings")


def default_fields(vocabulary: Vocabulary) -> tuple[str, ...]:
    """The paper's four for GO. With other labels, what PubMed's indexers added could give the answers away."""
    return FIELDS if go.ASPECTS.keys() & set(vocabulary.hierarchies) else FIELDS[:2]


def with_fields(
    documents: Iterable[Document], fields: Collection[str], vocabulary: Vocabulary, mesh: Vocabulary | None = None
) -> Iterator[Document]:
    """The documents, not yet labelled, with only these fields as their text.

    A heading gives the words of its name in `mesh`, or else its id. One that is a code of `vocabulary` gives nothing.
    """
    if unknown := [field for field in fields if field not in FIELDS]:
        raise InputError(f"a document has no field {unknown[0]!r}; choose among {', '.join(FIELDS)}")

    @cache
    def words_of(heading: str) -> str:
        return "" if vocabulary.resolve(heading) else (mesh and mesh.name(heading)) or heading

    def text_of(document: Document) -> str:
        parts = {
            "title": [document.title],
            "abstract": [document.abstract],
            "chemicals": document.chemicals,
            "headings": map(words_of, document.codes),
        }
        return "\n".join(text for field in FIELDS if field in fields for text in parts[field] if text)

    return (replace(document, title="", abstract=text_of(document)) for document in documents)
