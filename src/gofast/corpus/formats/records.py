"""A document from named fields, as tables and JSON give them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.corpus.citation_text import own_text
from gofast.corpus.dates import parse_date
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.formats.fields import TEXT_FIELDS, Heading
from gofast.io.reading import Source, as_doi, as_pmid
from gofast.io.reading.missing import LONGEST_MISSING, MISSING

Record = tuple[int | None, Sequence[Any]]  # Its line, and its values in the order of FIELDS: None for those it lacks.

_MOST_SHARED = 100_000
CODE_KEYS = ("ui", "id", "code", "uri", "name", "label")
_ID = re.compile(r"<\S+>|\w+://\S+|[A-Za-z]+[:_]?\d[\w.]*|\d+")
_SAYS_PMID = re.compile("pmid|pubmed", re.IGNORECASE)  # As the id "PMID: 123" does, or a link.
_YES = frozenset(["true", "yes", "y", "1"])


def documents_from(records: Iterable[Record], source: Source, context: Context) -> Iterator[Document]:
    known = _KnownCodes()
    for number, (line, values) in enumerate(records, 1):
        pmid, other_id, title, abstract, text, year, date, journal, codes, major, chemicals, doi, *marks = values
        rejected, machine_indexed, retracted = marks
        try:
            given = (given_pmid := _text(pmid, "pmid")) or _text(other_id, "id")
            digits = as_pmid(given)
            name = digits or given
            is_pmid = given_pmid or (name != given and _SAYS_PMID.search(given))
            if not name and pmid is None and other_id is None:
                name = f"{context.id_prefix}{number}"
            elif not name:
                name = f"{context.id_prefix}row{line or number}"
                source.pass_over("the id is empty in {count} record(s), kept as", name, line)
            labels, flagged = known.read(codes) if codes or codes == 0 else ((), ())
            year, date, is_clear = _published(_text(year, "year"), _text(date, "date"))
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
                tuple(filter(labels.__contains__, known.read(major)[0])) if major else flagged,
                _chemicals(chemicals) if chemicals else (),
                as_doi(doi) if type(doi := doi or other_id) is str and "10." in doi else None,
                known.read(rejected)[0] if rejected else (),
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
def _published(year_text: str, date_text: str) -> tuple[int | None, str | None, bool]:
    """The year, the date, and whether all that was given could be read."""
    year, date = parse_date(as_pmid(year_text) or year_text)  # 1979.0, 1,979
    dated_year, dated = parse_date(date_text)
    if year and not dated_year and date_text[:1].isalpha():  # Web of Science gives "JAN 15" or "SPR" beside the year.
        return *parse_date(f"{year} {date_text}"), True
    year, date = year or dated_year, dated or date
    return year, date, not ((year_text and year is None) or (date is None and date_text and date_text != str(year)))


class _KnownCodes(dict[str, str]):
    """Each code as the string that has been seen before: that saves memory, and later lookups."""

    def __missing__(self, item: str) -> str:
        if len(self) > _MOST_SHARED:
            self.clear()
        return self.setdefault(item, item.strip())

    def read(self, value: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The distinct codes of a list or a cell, and those of them that are marked as major."""
        if type(value) is not list:
            return self._distinct(split_codes(_text(value, "codes"))), ()
        try:  # Nearly every list holds only strings or only headings, and a test of each item would take as long again.
            if not value or type(value[0]) is str:
                return self._distinct(value), ()
            major = [heading.ui for heading in value if heading.major and heading.major in (True, "Y")]
            return self._distinct([heading.ui for heading in value]), self._distinct(major)
        except (AttributeError, TypeError):
            return self.read(list(map(_as_heading, value)))

    def _distinct(self, items: list[str]) -> tuple[str, ...]:
        codes = dict.fromkeys(map(self.__getitem__, items))
        codes.pop("", None)
        return tuple(codes)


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
    codes = list(map(_as_id, cell.replace(",", " ").replace(";", " ").replace("|", " ").split()))
    if all(codes):
        return codes
    return re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),(?! [A-Z0-9])", cell)


@lru_cache(maxsize=1 << 16)
def _as_id(token: str) -> str:
    return token.strip("<>") if _ID.fullmatch(token) else ""


def _chemicals(value: Any) -> tuple[str, ...]:
    names = value if type(value) is list else _text(value, "chemicals").replace("|", ";").split(";")
    found = [_text(name.get("name") if type(name) is dict else name, "a chemical") for name in names]
    return tuple(filter(None, found))
