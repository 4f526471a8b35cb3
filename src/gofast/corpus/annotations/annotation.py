"""One row of an annotation file, the same whatever format it came in."""

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec

from gofast.core.errors import GofastWarning
from gofast.io.reading import Source

_ROWS_NAMED = 3


class Annotation(msgspec.Struct, gc=False):
    """A field that the format lacks is empty. _columns.pyx relies on the order."""

    code: str
    documents: Sequence[str]
    evidence: str = ""  # GO's code, such as IDA; or an ECO id that has none.
    negated: bool = False
    taxon: str = ""  # NCBI's number.
    database: str = ""  # The gene's, unless its id includes that.
    gene: str = ""
    symbol: str = ""
    gene_name: str = ""
    gene_type: str = ""
    accepted: bool | None = None  # A reviewer's decision, which amends other labels.


@lru_cache(maxsize=256)
def is_negated(qualifier: str) -> bool:
    """Whether a qualifier, such as `NOT|enables` or `NOT enables`, holds the word NOT."""
    return "NOT" in re.split(r"[\W_]", qualifier.upper())


def listed(names: Iterable[str | int] | str | int) -> list[str]:
    """A filter's names, which may come alone, in a list, or with commas between."""
    names = [names] if isinstance(names, str | int) else names
    return [part.strip() for name in names for part in str(name).split(",") if part.strip()]


def packaged_table(name: str) -> list[list[str]]:
    """The rows of one of the tables in this folder."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


class BadRows:
    """The rows of one file that cannot be used. A few are named in a warning; a file of mostly such is refused."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._first: list[tuple[int, str]] = []
        self._count = 0
        self._last_line = 0

    def add(self, line: int, problem: str) -> None:
        self._count += 1
        self._last_line = line
        if self._count <= _ROWS_NAMED:
            self._first.append((line, problem))

    def report(self, n_rows: int, last_line: int) -> None:
        """Call at the end of a file that had `n_rows` rows, bad ones included."""
        if not self._count:
            return
        if 2 * self._count > n_rows:
            raise self._source.error(*self._first[0])
        if self._source.ended_in_line and self._last_line == last_line:
            raise self._source.error(last_line, "the last row is incomplete: the file seems to be cut off")
        (line, problem), *others = self._first
        problem += ", so the row is skipped"
        if others:
            lines = ", ".join(str(line) for line, _ in others) + ("..." if self._count > _ROWS_NAMED else "")
            problem += f"; so are {self._count - 1:,} more bad rows (line {lines})"
        warnings.warn(str(self._source.error(line, problem)), GofastWarning, stacklevel=2)
