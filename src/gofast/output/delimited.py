"""TSV and CSV that scripts can split and spreadsheets can safely open.

A row is always one line. Text that a spreadsheet would run as a formula, or turn into a date as it does the gene
SEPT2, gets a leading apostrophe.
"""

import re

from gofast.io.reading.formula_escapes import guarded
from gofast.output.rows import RowFormatter, Syntax, speller

_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")


def syntax(separator: str) -> Syntax:
    needing_quotes = '"' if separator == "\t" else '",;'

    def cell(text: str) -> str:
        text = guarded(text if text.isprintable() else _BREAKS.sub(" ", text))
        return '"' + text.replace('"', '""') + '"' if any(map(text.__contains__, needing_quotes)) else text

    return Syntax(speller(cell), special=needing_quotes)


def delimited_rows(width: int, separator: str) -> RowFormatter:
    return RowFormatter(["", *[separator] * (width - 1), "\n"], syntax(separator))
