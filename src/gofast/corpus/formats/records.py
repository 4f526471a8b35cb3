"""A document from named fields, as tables and JSON give them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from sys import intern
from typing import Any

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.corpus.citation_text import own_text
from gofast.corpus.dates import parse_date
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.formats.fields import TEXT_FIELDS, Heading
from gofast.io.reading import Source, as_doi, as_pmid
from gofast.io.reading.cells import LONGEST_MISSING, MISSING

Record = tuple[int | None, Sequence[Any]]  # Its line, and its values in the order of FIELDS: None for those it lacks.

CODE_KEYS = ("ui", "id", "code", "uri", "name", "label")
_ID = re.compile(r"<\S+>|\w+://\S+|[A-Za-z]+[:_]?\d[\w.]*|\d+")
_IDS_AS_WRITTEN = re.compile(r"[A-Z]++:?[0-9]++(?:; [A-Z]++:?[0-9]++)*+")  # By `convert`. They are quicker to split.
_SAYS_PMID = re.compile("pmid|pubmed", re.IGNORECASE)  # As the id "PMID: 123" does, or a link.
_NO_NAME = MISSING | {""}
_YES = frozenset(["true", "yes", "y", "1"])


def documents_from(records: Iterable[Record], source: Source, context: Context) -> Iterator[Document]:
    """This loop is most of the time of reading, so it makes no call for a field that the record lacks."""
    for number, (line, values) in enumerate(records, 1):
        pmid, other_id, title, abstract, text, year, date, journal, codes, major, chemicals, doi, *marks = values
        rejected, machine_indexed, retracted = marks
        try:
            given = (given_pmid := "" if pmid is None else _text(pmid, "pmid")) or _text(other_id, "id")
            digits = as_pmid(given)
            name = digits or given
            is_pmid = given_pmid or (name != given and _SAYS_PMID.search(given))
            if not name and pmid is None and other_id is None:
                name = f"{context.id_prefix}{number}"
            elif not name:
                name = f"{context.id_prefix}row{line or number}"
                source.pass_over("the id is empty in {count} record(s), kept as", name, line)
            labels, flagged = _codes(codes) if codes or codes == 0 else ((), ())
            if major:
                flagged = tuple(filter(labels.__contains__, _codes(major)[0]))
            year = year if type(year) is int else _text(year, "year")
            year, date, is_clear = _published(year, "" if date is None else _text(date, "date"))
            if not is_clear:
                context.counts[Count.UNDATED] += 1
            title, abstract = own_text(_text(title, "title"), _text(abstract, "abstract"))
            if text and not abstract:
                title, abstract = own_text(title, _text(text, "text"))
            document = Document(
                name,
                title,
                abstract,
                year,
                labels,
                date,
                _text(journal, "journal") or None,
                flagged,
                _chemicals(chemicals) if chemicals else (),
                as_doi(doi) if type(doi := doi or other_id) is str and "10." in doi else None,
                _codes(rejected)[0] if rejected else (),
                _is_yes(machine_indexed) if machine_indexed else False,
                _is_yes(retracted) if retracted else False,
                digits if is_pmid else None,
            )
        except InputError as error:
            raise source.error(line, str(error) if line else f"record {number}: {error}") from None
        if not (machine_indexed or retracted):
            yield document
        elif kept := context.filtered(document):
            yield kept


def _text(value: Any, field: str) -> str:
    if type(value) is str:
        value = value.strip()
        return "" if len(value) <= LONGEST_MISSING and value in MISSING else value
    if value is None:
        return ""
    if type(value) in (int, float):
        return str(value)
    if field in TEXT_FIELDS and isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value).strip()
    raise InputError(f"{field} must be text, not {str(value)[:40]}")


def _is_yes(value: object) -> bool:
    return str(value).lower() in _YES


@lru_cache(maxsize=16384)
def _published(given_year: int | str, date_text: str) -> tuple[int | None, str | None, bool]:
    """The year, the date, and whether all that was given could be read."""
    year_text = str(given_year)
    year, date = parse_date(as_pmid(year_text) or year_text)  # 1979.0, 1,979
    dated_year, dated = parse_date(date_text)
    if year and not dated_year and date_text[:1].isalpha():  # Web of Science gives "JAN 15" or "SPR" beside the year.
        return *parse_date(f"{year} {date_text}"), True
    year, date = year or dated_year, dated or date
    return year, date, not ((year_text and year is None) or (date is None and date_text and date_text != str(year)))


def _codes(value: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The distinct codes of a list or a cell, and those of them that are marked as major."""
    if type(value) is not list:
        return _distinct(split_codes(_text(value, "codes"))), ()
    try:  # Nearly every list holds only strings or only headings, and a test of each item would take as long again.
        if not value or type(value[0]) is str:
            return _distinct(value), ()
        major = [heading.ui for heading in value if heading.major and heading.major in (True, "Y")]
        return _distinct([heading.ui for heading in value]), _distinct(major) if major else ()
    except (AttributeError, TypeError):
        return _codes(list(map(_as_heading, value)))


def _distinct(items: list[str]) -> tuple[str, ...]:
    """Documents share one string for each code, which saves memory and later lookups."""
    codes = tuple(map(intern, map(str.strip, items)))
    distinct = set(codes)
    return codes if len(distinct) == len(codes) and "" not in distinct else tuple(filter(None, dict.fromkeys(codes)))


def _as_heading(item: Any) -> Heading:
    if isinstance(item, Heading):
        return item
    code, major = item, None
    if type(item) is dict:
        code, major = next(filter(None, map(item.get, CODE_KEYS)), item), item.get("major")
    return Heading(code if type(code) is str else _text(code, "a code"), major)


def split_codes(cell: str) -> list[str]:
    """Split `A; B`, `A|B`, `GO:1, GO:2`, `<uri> <uri>` or `['A', 'B']`. The comma of "Lymphoma, B-Cell" is kept."""
    if cell.startswith("[") and cell.endswith("]"):
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", cell)
        return [first or second for first, second in quoted] if quoted else split_codes(cell[1:-1].strip("[] "))
    if _IDS_AS_WRITTEN.fullmatch(cell):
        return cell.split("; ")
    codes = list(map(_as_id, cell.replace(",", " ").replace(";", " ").replace("|", " ").split()))
    if all(codes):
        return codes
    return re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),(?! [A-Z0-9])", cell)


@lru_cache(maxsize=1 << 16)
def _as_id(token: str) -> str:
    return token.strip("<>") if _ID.fullmatch(token) else ""


def _chemicals(value: Any) -> tuple[str, ...]:
    names = value if type(value) is list else _text(value, "chemicals").replace("|", ";").split(";")
    try:
        return tuple(filterfalse(_NO_NAME.__contains__, map(str.strip, names)))
    except TypeError:  # They are not all strings.
        return _chemicals([_text(name.get("name") if type(name) is dict else name, "a chemical") for name in names])
