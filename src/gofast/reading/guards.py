"""The apostrophe that keeps a table's cell from being taken for a formula or a date by a spreadsheet."""

import re

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Genes such as SEPT2 would become dates, and clones such as 2310009E13 numbers.
CONVERTED = rf"(?i:{_MONTH}[-/ ]?\d{{1,4}}|\d{{1,2}}[-/ ]?{_MONTH}|\d+e\d+)$"
FORMULA = r" *[=+\-@']"  # An apostrophe is guarded as well, so that the guard can be undone.

_GUARD = re.compile(f"'(?={FORMULA}|{CONVERTED})")


def unguarded(cell: str) -> str:
    """The text of a cell that gofast's writers may have guarded."""
    return cell[1:] if _GUARD.match(cell) else cell
