"""The fields of a document, and the names that tables and JSON give them, best first."""

from typing import Annotated, Any

import msgspec

FIELDS = {
    "pmid": ("pmid", "pubmed id", "pubmed", "pmids", "pubmed ids", "medline pmid"),
    "id": ("id", "document", "document id", "doc id", "identifier", "paper id", "article id", "pmcid", "doi"),
    "title": ("title", "article title", "document title", "paper title", "primary title"),
    "abstract": ("abstract", "abstract text", "abstract note", "summary"),
    "text": ("text", "full text", "body", "content", "contents"),
    "year": ("year", "publication year", "pub year"),
    "date": ("date", "publication date", "pub date", "date of publication"),
    "journal": ("journal", "journal/book", "source title", "publication title"),
    "codes": (
        *("codes", "code", "mesh", "mesh ids", "mesh terms", "mesh headings", "mesh major"),
        *("go", "go ids", "go id", "go terms", "labels", "label", "subject uris", "subjects"),
    ),
    "major": ("major",),
    "chemicals": ("chemicals",),
}
TEXT_FIELDS = ("title", "abstract", "text")


class Heading(msgspec.Struct, gc=False):
    """The usual object for a code, which is quicker to decode than a dictionary."""

    ui: Annotated[str, msgspec.Meta(min_length=1)]
    major: Any = None
