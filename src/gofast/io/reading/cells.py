"""The text of a table's cell: missing values, spaces, and the apostrophe that keeps it text in a spreadsheet."""

import re

# What R, pandas, spreadsheets and NCBI write where there is no value.
MISSING = frozenset(["-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"])
LONGEST_MISSING = max(map(len, MISSING))  # A longer cell need not be hashed.

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Genes such as SEPT2 would become dates, and clones such as 2310009E13 numbers.
_CONVERTED = rf"(?i:{_MONTH}[-/ ]?\d{{1,4}}|\d{{1,2}}[-/ ]?{_MONTH}|\d+e\d+)$"
# An apostrophe is guarded as well, so that the guard can be undone. A label such as -1 is shown as it is written.
_FORMULA = r"(?!-[1-9][0-9]{0,8}\Z) *[=+\-@']"

_AT_RISK = re.compile(f"{_FORMULA}|{_CONVERTED}")


def unless_missing(cell: str) -> str:
    """The cell, or the empty string if it only marks a missing value."""
    return "" if len(cell) <= LONGEST_MISSING and cell in MISSING else cell


def tidy(text: str) -> str:
    """Trim the text and make each run of spaces, tabs and line ends one space. No-break and thin spaces are content."""
    text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").strip(" ")
    return " ".join(filter(None, text.split(" "))) if "  " in text else text


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula, a date or a number."""
    return f"'{text}" if _AT_RISK.match(text) else text


def unguarded(cell: str) -> str:
    """The text of a cell that gofast's writers may have guarded."""
    return cell[1:] if cell.startswith("'") and _AT_RISK.match(cell, 1) else cell
