"""TSV and CSV that scripts can split and spreadsheets can safely open.

A row is always one line. Text that a spreadsheet would run as a formula, or turn into a date as it does the gene
SEPT2, gets a leading apostrophe.
"""

import io
import re
from collections.abc import Sequence

from gofast.output.columns import Column
from gofast.output.rows import RowFormatter, Syntax
from gofast.reading.guards import guarded

_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")


class DelimitedWriter:
    def __init__(self, file: io.BufferedIOBase, header: Sequence[str], separator: str) -> None:
        self._file = file
        self._needs_quotes = re.compile('"' if separator == "\t" else '[",;]').search
        self._formatter = RowFormatter(Syntax(("", separator, "\n"), ("", ""), ("false", "true"), "", self._cell))
        self.write([[name] for name in header])

    def write(self, columns: Sequence[Column]) -> None:
        self._file.write("".join(self._formatter.pieces(columns)[0]).encode(errors="replace"))

    def _cell(self, text: str) -> str:
        if not text.isprintable():
            text = _BREAKS.sub(" ", text)
        text = guarded(text)
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes(text) else text
