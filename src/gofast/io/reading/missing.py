"""What R, pandas, spreadsheets and NCBI write where there is no value."""

MISSING = frozenset(["-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"])
LONGEST_MISSING = max(map(len, MISSING))  # A longer cell need not be hashed.


def unless_missing(cell: str) -> str:
    """The cell, or the empty string if it only marks a missing value."""
    return "" if len(cell) <= LONGEST_MISSING and cell in MISSING else cell
