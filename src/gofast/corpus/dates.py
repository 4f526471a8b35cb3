"""Publication dates, from the spellings of PubMed, reference managers and spreadsheets."""

import re
from functools import lru_cache

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR = r"(?<!\d)(?P<year>(?:1[5-9]|2[01])\d\d)"
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)"
_GAP = r"[-/., ]+"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)$",
        rf"^{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        rf"^{_YEAR}{_GAP}(?P<month>\d\d?)(?!\d)(?:{_GAP}{_DAY})?",
        rf"^(?:{_DAY}{_GAP})?{_NAME}{_GAP}{_YEAR}(?!\d)",
        rf"^{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}(?!\d)",
        rf"^(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}(?!\d)",
        rf"^(?P<day>1[3-9]|[23]\d)[-/](?P<month>\d\d?)[-/]{_YEAR}(?!\d)",
        rf"^(?P<month>\d\d?)[-/](?P<day>1[3-9]|[23]\d|(?P=month))[-/]{_YEAR}(?!\d)",
        rf"^(?P<month>\d\d?)[-/]{_YEAR}(?!\d)",
        rf"{_YEAR}(?!\d)",
    )
]


@lru_cache(maxsize=16384)
def parse_date(text: str) -> tuple[int | None, str | None]:
    """Return the year, and YYYY-MM or YYYY-MM-DD if that is certain: 01/02/2024 gives only its year.

    A range, such as "1998 Dec-1999 Jan", gives its start.
    """
    found = next(filter(None, (spelling.search(text.strip().lower()) for spelling in _SPELLINGS)), None)
    if found is None:
        return None, None
    year, month, day = map(found.groupdict().get, ("year", "month", "day"))
    month_number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month or 0)
    if not 1 <= month_number <= 12:
        return int(found["year"]), None
    return int(found["year"]), f"{year}-{month_number:02}" + (f"-{int(day):02}" if day and 0 < int(day) < 32 else "")
