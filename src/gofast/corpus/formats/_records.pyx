# cython: language_level=3
"""A document from named fields, as tables and JSON give them."""

import re
import warnings
from functools import lru_cache

from gofast.corpus.dates import parse_date
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Count
from gofast.corpus.formats.fields import TEXT_FIELDS, Heading
from gofast.errors import GofastWarning, InputError
from gofast.reading import as_pmid, clean_id
from gofast.reading.missing import LONGEST_MISSING, MISSING

cdef frozenset missing = MISSING
cdef Py_ssize_t longest_missing = LONGEST_MISSING
cdef Py_ssize_t MOST_SHARED = 100_000
cdef tuple CODE_KEYS = ("ui", "id", "code", "uri", "name", "label")

_ID = re.compile(r"<\S+>|\w+://\S+|[A-Za-z]+[:_]?\d[\w.]*|\d+")


def documents_from(records, source, context):
    """Each record is its line, and its values in the order of FIELDS: None where the file has no such field."""
    cdef dict seen = {}
    unnamed = []
    for number, (line, values) in enumerate(records, 1):
        pmid, other_id, title, abstract, text, year, date, journal, codes, major, chemicals = values
        if len(seen) > MOST_SHARED:
            seen.clear()
        try:
            name = clean_id(as_text(pmid, "pmid") or as_text(other_id, "id"))
            if not name and pmid is None and other_id is None:
                name = f"{context.id_prefix}{number}"
            elif not name:  # A bare number could be taken for one of the others' ids.
                name = f"{context.id_prefix}row{line or number}"
                unnamed.append((line, name))
            labels, flagged = as_codes(codes, seen)
            year, date, is_clear = _published(as_text(year, "year"), as_text(date, "date"))
            if not is_clear:
                context.counts[Count.UNDATED] += 1
            document = Document(
                name,
                as_text(title, "title"),
                as_text(abstract, "abstract") or as_text(text, "text"),
                year,
                labels,
                date,
                as_text(journal, "journal") or None,
                tuple([code for code in as_codes(major, seen)[0] if code in labels]) if major else flagged,
                as_chemicals(chemicals) if chemicals else (),
            )
        except InputError as error:
            raise source.error(line, str(error) if line else f"record {number}: {error}") from None
        yield document
    if unnamed:
        line, name = unnamed[0]
        more = f", as are {len(unnamed) - 1:,} more like it" if unnamed[1:] else ""
        warnings.warn(str(source.error(line, f"the id is empty; kept as {name!r}{more}")), GofastWarning)


cdef str as_text(value, str field):
    cdef str text
    if value is None:
        return ""
    if isinstance(value, str):
        text = stripped(value)
        return "" if len(text) <= longest_missing and text in missing else text
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return str(value)
    if field in TEXT_FIELDS and isinstance(value, list) and all([isinstance(part, str) for part in value]):
        return " ".join(value).strip()
    raise InputError(f"{field} must be text, not {str(value)[:40]}")


cdef inline str stripped(str text):
    return text.strip() if text and (text[0].isspace() or text[-1].isspace()) else text


@lru_cache(maxsize=16384)
def _published(year_text, date_text):
    """The year, the date, and whether all that was given could be read."""
    year, date = parse_date(as_pmid(year_text) or year_text)  # 1979.0, 1,979
    dated_year, dated = parse_date(date_text)
    year, date = year or dated_year, dated or date
    return year, date, not ((year_text and year is None) or (date is None and date_text and date_text != str(year)))


cdef tuple as_codes(value, dict seen):
    """The distinct codes, and those of them that are marked as major."""
    cdef list codes = [], major = []
    if not isinstance(value, list):
        cell = as_text(value, "codes")
        return distinct(split_codes(cell), seen) if cell else (), ()
    for item in <list>value:
        mark = None
        if type(item) is dict:
            item, mark = next(filter(None, map(item.get, CODE_KEYS)), item), item.get("major")
        elif type(item) is Heading:
            item, mark = item.ui, item.major
        code = stripped(item) if type(item) is str else as_text(item, "a code")
        if code:
            codes.append(code)
            if mark and mark in (True, "Y"):
                major.append(code)
    return distinct(codes, seen), distinct(major, seen)


cdef tuple distinct(list codes, dict seen):
    """Each code once, as the string that has been seen before: that saves memory, and later lookups."""
    cdef Py_ssize_t i, j
    cdef bint may_repeat = len(codes) > 64
    for i in range(len(codes)):
        codes[i] = seen.setdefault(codes[i], codes[i])
        for j in range(min(i, 64)):
            may_repeat |= codes[i] is codes[j]
    return tuple(dict.fromkeys(codes)) if may_repeat else tuple(codes)


cdef list split_codes(str cell):
    """Split `A; B`, `A|B`, `GO:1, GO:2`, `<uri> <uri>` or `['A', 'B']`. The comma of "Lymphoma, B-Cell" is kept."""
    if cell.startswith("[") and cell.endswith("]"):
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", cell)
        return [first or second for first, second in quoted] if quoted else split_codes(cell[1:-1].strip("[] "))
    codes = list(map(_as_id, cell.replace(",", " ").replace(";", " ").replace("|", " ").split()))
    if not any([code is None for code in codes]):
        return codes
    separators = r"[;|\n]" if re.search(r"[;|\n]", cell) else r"(?<!\d),(?! [A-Z0-9])"
    return [code for code in map(str.strip, re.split(separators, cell)) if code]


@lru_cache(maxsize=1 << 16)
def _as_id(token):
    return token.strip("<>") if _ID.fullmatch(token) else None


cdef tuple as_chemicals(value):
    names = value if isinstance(value, list) else as_text(value, "chemicals").replace("|", ";").split(";")
    found = [as_text((<dict>name).get("name") if type(name) is dict else name, "a chemical") for name in names]
    return tuple([name for name in found if name])
