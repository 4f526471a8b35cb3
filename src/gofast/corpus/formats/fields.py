"""A document from named fields, as tables and JSON give them."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gofast.corpus.dates import parse_date
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context, Count
from gofast.errors import GofastWarning, InputError
from gofast.reading import Source, as_pmid, clean_id, unless_missing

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

_CODE_KEYS = ("ui", "id", "code", "uri", "name", "label")
_YES = (True, "Y")
_ID = re.compile(r"<\S+>|\w+://\S+|[A-Za-z]+[:_]?\d[\w.]*|\d+")


def documents_from(
    records: Iterable[tuple[int | None, Sequence[Any]]], source: Source, context: Context
) -> Iterator[Document]:
    """Each record is its line, and its values in the order of FIELDS: None where the file has no such field."""
    unnamed = []
    for number, (line, values) in enumerate(records, 1):
        pmid, other_id, title, abstract, text, year, date, journal, codes, major, chemicals = values
        try:
            name = clean_id(_text(pmid, "pmid") or _text(other_id, "id"))
            if not name and pmid is None and other_id is None:
                name = f"{context.id_prefix}{number}"
            elif not name:  # A bare number could be taken for one of the others' ids.
                name = f"{context.id_prefix}row{line or number}"
                unnamed.append((line, name))
            labels, flagged = _codes(codes)
            year, date = _published(_text(year, "year"), _text(date, "date"), context)
            yield Document(
                name,
                _text(title, "title"),
                _text(abstract, "abstract") or _text(text, "text"),
                year,
                labels,
                date,
                _text(journal, "journal") or None,
                tuple(code for code in _codes(major)[0] if code in labels) if major else flagged,
                _chemicals(chemicals) if chemicals else (),
            )
        except InputError as error:
            raise source.error(line, str(error) if line else f"record {number}: {error}") from None
    if unnamed:
        line, name = unnamed[0]
        more = f", as are {len(unnamed) - 1:,} more like it" if unnamed[1:] else ""
        warnings.warn(str(source.error(line, f"the id is empty; kept as {name!r}{more}")), GofastWarning, stacklevel=2)


def split_codes(cell: str) -> list[str]:
    """Split `A; B`, `A|B`, `GO:1, GO:2`, `<uri> <uri>` or `['A', 'B']`. The comma of "Lymphoma, B-Cell" is kept."""
    if cell.startswith("[") and cell.endswith("]"):
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", cell)
        return [single or double for single, double in quoted] if quoted else split_codes(cell[1:-1].strip("[] "))
    tokens = [token for token in re.split(r"[\s,;|]+", cell) if token]
    if all(map(_ID.fullmatch, tokens)):
        return [token.strip("<>") for token in tokens]
    separators = r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),(?! [A-Z0-9])"
    return [code.strip() for code in re.split(separators, cell) if code.strip()]


def _text(value: object, field: str) -> str:
    if isinstance(value, str):
        return unless_missing(value.strip())
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if field in TEXT_FIELDS and isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value).strip()
    raise InputError(f"{field} must be text, not {str(value)[:40]}")


def _published(year_text: str, date_text: str, context: Context) -> tuple[int | None, str | None]:
    year, date = parse_date(as_pmid(year_text) or year_text) if year_text else (None, None)  # 1979.0, 1,979
    if date_text:
        dated_year, dated = parse_date(date_text)
        year, date = year or dated_year, dated or date
    if (year_text and year is None) or (date is None and date_text and date_text != str(year)):
        context.counts[Count.UNDATED] += 1
    return year, date


def _codes(value: object) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The distinct codes, and those of them that are marked as major."""
    if not isinstance(value, list):
        cell = _text(value, "codes")
        return tuple(dict.fromkeys(split_codes(cell))) if cell else (), ()
    codes = [item.strip() if type(item) is str else _code(item) for item in value]
    major = [code for code, item in zip(codes, value, strict=True) if type(item) is dict and item.get("major") in _YES]
    return tuple(dict.fromkeys(filter(None, codes))), tuple(dict.fromkeys(major)) if major else ()


def _code(item: Any) -> str:
    if type(item) is dict:
        item = item.get("ui") or next(filter(None, map(item.get, _CODE_KEYS)), item)
    return item.strip() if type(item) is str else _text(item, "a code")


def _chemicals(value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else re.split(r"[;|]", _text(value, "chemicals"))
    found = (_text(name.get("name") if isinstance(name, dict) else name, "a chemical") for name in names)
    return tuple(filter(None, found))
