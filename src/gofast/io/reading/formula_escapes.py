"""The apostrophe that keeps a table's cell from being taken for a formula or a date by a spreadsheet."""

import re

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Genes such as SEPT2 would become dates, and clones such as 2310009E13 numbers.
_CONVERTED = rf"(?i:{_MONTH}[-/ ]?\d{{1,4}}|\d{{1,2}}[-/ ]?{_MONTH}|\d+e\d+)$"
# An apostrophe is guarded as well, so that the guard can be undone. A label such as -1 is shown as it is written.
_FORMULA = r"(?!-[1-9][0-9]{0,8}\Z) *[=+\-@']"

_AT_RISK = re.compile(f"{_FORMULA}|{_CONVERTED}")


def guarded(text: str) -> str:
    return f"'{text}" if _AT_RISK.match(text) else text


def unguarded(cell: str) -> str:
    """The text of a cell that gofast's writers may have guarded."""
    return cell[1:] if cell.startswith("'") and _AT_RISK.match(cell, 1) else cell
