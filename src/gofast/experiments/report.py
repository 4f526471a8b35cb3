"""An experiment's results: a TSV file for each table, results.json, and one self-contained report.html."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gofast import __version__
from gofast.core.errors import InputError
from gofast.experiments.plots import Plot
from gofast.io.saving import replacing
from gofast.output.tables import open_table

Cell = str | int | float | np.integer | np.floating | None

_LONG_TABLE = 60  # The page folds away a table with more rows than this.


@dataclass
class Table:
    """A column whose name starts with "paper" holds published figures, and one named "p" holds p-values."""

    name: str  # Of its file, and its key in results.json.
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def __post_init__(self) -> None:
        self.rows = [[_plain(cell) for cell in row] for row in self.rows]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]


@dataclass
class Report:
    title: str
    introduction: str
    paper: str  # Where the published figures come from.
    settings: Mapping[str, Any]
    items: list[Table | Plot] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def add(self, item: Table | Plot) -> None:
        """Append a table, or a plot for the table before it. A table with no rows is left out."""
        if isinstance(item, Plot) or item.rows:
            self.items.append(item)

    def skip(self, what: str, reason: str) -> None:
        """Record what the data cannot support."""
        self.skipped.append((what, reason))

    @property
    def tables(self) -> dict[str, Table]:
        return {item.name: item for item in self.items if isinstance(item, Table)}

    def write(self, folder: str | os.PathLike[str]) -> Path:
        """Write every file, making the folder if need be, and return the page's path."""
        folder = Path(folder)
        check_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            with open_table(folder / f"{name}.tsv", table.header) as output:
                output.write_rows(table.rows)
        results = {
            "title": self.title,
            "gofast": __version__,
            "paper": self.paper,
            "settings": self.settings,
            "skipped": [{"what": what, "reason": reason} for what, reason in self.skipped],
            "tables": {name: table.records() for name, table in self.tables.items()},
        }
        with replacing(folder / "results.json") as file:
            file.write(msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n")
        with replacing(folder / "report.html") as file:
            file.write("\n".join(self._page()).encode())
        return folder / "report.html"

    def _page(self) -> Iterator[str]:
        yield '<!doctype html><html lang="en"><meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f"<title>{escape(self.title)}</title>"
        yield f"<style>{files(__package__).joinpath('report.css').read_text()}</style>"
        yield f"<main><h1>{escape(self.title)}</h1><p>{escape(self.introduction)}</p>"
        yield (
            f'<p><span class="paper">Shaded columns</span> and hollow points are the figures of {escape(self.paper)}. '
            "They come from other data: compare the patterns, not the values.</p><nav><ul>"
        )
        yield from (f'<li><a href="#{escape(name)}">{escape(t.title)}</a></li>' for name, t in self.tables.items())
        yield "</ul></nav>"
        if self.skipped:
            yield "<h2>Skipped</h2><ul>"
            yield from (f"<li><b>{escape(what)}</b>: {escape(reason)}</li>" for what, reason in self.skipped)
            yield "</ul>"
        waiting = ""  # A table comes after its plots, which are quicker to take in.
        for item in self.items:
            if isinstance(item, Plot):
                yield item.html()
            else:
                yield waiting + _heading_html(item)
                waiting = _table_html(item)
        yield waiting
        yield "<h2>Settings</h2><dl>"
        for name, value in {"gofast": __version__, **msgspec.to_builtins(self.settings)}.items():
            shown = (
                value if isinstance(value, str) else msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
            )
            yield f"<dt>{escape(name)}</dt><dd>{escape(shown)}</dd>"
        yield "</dl></main></html>\n"


class _Written(msgspec.Struct):
    gofast: str
    tables: dict[str, msgspec.Raw]


def check_folder(folder: Path) -> set[str]:
    """Raise InputError unless a report can go there. Return the names of the tables of one that is there already."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError.at(nearest, None, "not a folder that can be written to")
    results = folder / "results.json"
    try:
        return set(msgspec.json.decode(results.read_bytes(), type=_Written).tables) if results.exists() else set()
    except msgspec.DecodeError:
        raise InputError.at(
            results, None, "gofast did not write it and will not replace it: use another folder"
        ) from None


def _plain(cell: Cell) -> str | int | float | None:
    """A Python value, to six digits. A figure that is not defined becomes an empty cell."""
    value = cell.item() if isinstance(cell, np.generic) else cell
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    return value


def _shown(column: str, cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.2g}" if column == "p" else f"{cell:.3f}"
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else escape(str(cell))


def _heading_html(table: Table) -> str:
    return (
        f'<h2 id="{escape(table.name)}">{escape(table.title)}</h2>'
        f'<p class="note">{escape(table.note)} <code>{escape(table.name)}.tsv</code></p>'
    )


def _table_html(table: Table) -> str:
    classes = [
        "number" * any(isinstance(row[i], int | float) for row in table.rows) + " paper" * name.startswith("paper")
        for i, name in enumerate(table.header)
    ]
    lines = ['<div class="scroll"><table><thead><tr>']
    for name, kind in zip(table.header, classes, strict=True):
        lines.append(f'<th class="{kind}">{escape(name.replace("_", " "))}</th>')
    lines.append("</thead>")
    for _, group in groupby(table.rows, key=lambda row: row[0]):
        lines.append("<tbody>")
        for row in group:
            cells = zip(table.header, classes, row, strict=True)
            lines.append('<tr class="mean">' if "mean" in row[:2] else "<tr>")
            lines.extend(f'<td class="{kind}">{_shown(name, cell)}</td>' for name, kind, cell in cells)
    body = "".join(lines) + "</table></div>"
    if len(table.rows) > _LONG_TABLE:
        return f"<details><summary>Show the {len(table.rows):,} rows</summary>{body}</details>"
    return body
