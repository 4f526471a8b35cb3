"""The fields of a document, and the names that tables and JSON give them, best first."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec

from gofast.io.reading import Source, column_key, column_series

FIELDS = {
    "pmid": ("pmid", "pubmed id", "pubmed", "pmids", "pubmed ids", "medline pmid"),
    "id": ("id", "document", "document id", "doc id", "identifier", "paper id", "article id", "pmcid", "doi"),
    "title": ("title", "article title", "document title", "paper title", "primary title", "title primary"),
    "abstract": ("abstract", "abstract text", "abstract note", "summary"),
    "text": ("text", "full text", "body", "content", "contents"),
    "year": ("year", "publication year", "pub year", "published year"),
    "date": ("date", "publication date", "pub date", "date of publication", "first publication date"),
    "journal": (
        "journal",
        "journal/book",
        "source title",
        "publication title",
        "journal title",
        "periodical full",
        "container title",
    ),
    "codes": (
        *("codes", "code", "mesh", "mesh ids", "mesh terms", "mesh headings", "mesh major"),
        *("go", "go ids", "go id", "go terms", "labels", "label", "subject uris", "subjects"),
    ),
    "major": ("major",),
    "chemicals": ("chemicals",),
    "doi": ("doi",),
    "rejected": ("rejected codes",),
    "machine_indexed": ("machine indexed",),
    "retracted": ("retracted", "is retracted"),
}
TEXT_FIELDS = ("title", "abstract", "text")
ONE_CODE = ("code", "goid", "label")  # Beside such a column or key, a verdict on the record is one on its code.


class Heading(msgspec.Struct, gc=False):
    """The usual object for a code, which is quicker to decode than a dictionary."""

    ui: Annotated[str, msgspec.Meta(min_length=1)]
    major: Any = None


def name_missing_text(source: Source, has_titles: bool, has_abstracts: bool, advice: str = "") -> None:
    if has_abstracts and not has_titles:
        source.pass_over(f"no titles were found, so only the abstracts are read{advice}")
    if has_titles and not has_abstracts:
        source.pass_over(f"no abstracts were found, so only its titles are read{advice}")


def name_unread_fields(source: Source, names: Sequence[str], fields: Mapping[str, str]) -> None:
    """Say what a table or JSON lacks, and what is left unread. `fields` has the name under which each is read."""
    if "title" in fields or "abstract" in fields:  # A column of text alone may well hold the titles too.
        advice = " (a column or key for them is named `title` or `abstract`)"
        if "pmid" in fields and "title" in fields:
            advice = "; `gofast fetch` gets the abstracts and headings of its PMIDs"
        name_missing_text(source, "title" in fields, "abstract" in fields or "text" in fields, advice)
    if "abstract" in fields and "text" in fields:
        source.pass_over("where there is an abstract, the full text is not read", fields["text"])
    if fields.get("codes") in names:
        read = column_series(names, names.index(fields["codes"]))
        for place, name in enumerate(names):
            if place not in read and column_key(name).rstrip("0123456789") in map(column_key, FIELDS["codes"]):
                source.pass_over(f"the codes are those of {column_key(fields['codes'])!r}, and not of", name)
