"""What R, pandas, spreadsheets and NCBI write where there is no value."""

MISSING = frozenset(["-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"])
LONGEST_MISSING = max(map(len, MISSING))  # A longer cell need not be hashed.


def unless_missing(cell: str) -> str:
    """The cell, or the empty string if it only marks a missing value."""
    return "" if len(cell) <= LONGEST_MISSING and cell in MISSING else cell


def tidy(text: str) -> str:
    """Trim the text and make each run of spaces, tabs and line ends one space. No-break and thin spaces are content."""
    text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").strip(" ")
    return " ".join(filter(None, text.split(" "))) if "  " in text else text
