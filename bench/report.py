"""Results as Markdown, for the terminal and for docs/benchmarks.md."""

import inspect
from collections import defaultdict
from itertools import groupby
from operator import attrgetter

from bench.results import Result, suite
from bench.table import Row, Table, duration, significant

INTRODUCTION = """\
# Benchmarks

![How many times as fast as its fastest peer gofast is, on real data](headlines.svg)

**Time** is the median wall time, on one thread unless a row says otherwise. **Peak** is the process's resident memory,
with its interpreter and its input. **Ratio** is a row's time over gofast's, or the first row's; a peer that is faster
is in bold. Long jobs run once, on a virtual machine where a ratio can move by half between two runs."""


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 10 else significant(value)
    return f"{value:,}" if isinstance(value, int) else str(value)


def _ratio(table: Table, row: Row) -> str:
    ratio = table.ratio(row)
    return f"**{significant(ratio)}×**" if row.is_peer and ratio < 1 else f"{significant(ratio)}×"


def _cells(table: Table, row: Row) -> dict[str, str]:
    cells = {table.title: row.name}
    if row.seconds:
        cells[f"Time per {table.per}" if table.per else "Time"] = duration(row.seconds)
        cells["Ratio"] = _ratio(table, row) if table.ratio(row) else ""
    if row.measurement.peak:
        cells["Peak"] = f"{row.measurement.peak / 1e6:,.0f} MB"
    return cells | {name: _figure(value) for name, value in row.measurement.figures.items()}


def _brief_cells(table: Table) -> dict[str, str]:
    """A figure that both contenders have is given as "gofast's / the peer's"."""
    ours, peer = table.rows[0], table.fastest_peer()
    cells = {"Case": table.title, "gofast": duration(ours.seconds), "Fastest peer": peer.name}
    cells |= {"Its time": duration(peer.seconds), "Ratio": _ratio(table, peer)}
    both = ours.measurement.figures, peer.measurement.figures
    return cells | {name: " / ".join(_figure(own[name]) for own in both if name in own) for name in both[0] | both[1]}


def _grid(rows: list[dict[str, str]]) -> str:
    """A table whose columns are padded, so that it also reads as plain text."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    grid = [names, *([row.get(name, "") for name in names] for row in rows)]
    first, *widths = (max(3, *map(len, column)) for column in zip(*grid, strict=True))
    grid.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(f"| {' | '.join([name.ljust(first), *map(str.rjust, cells, widths)])} |" for name, *cells in grid)


def tables_text(tables: list[Table]) -> str:
    grids = []
    for brief, group in groupby(tables, attrgetter("brief")):
        if brief:
            grids.append(_grid([_brief_cells(table) for table in group]))
        else:
            grids += [_grid([_cells(table, row) for row in table.rows]) for table in group]
    return "\n\n".join(grids)


def _section(result: Result) -> str:
    title, _, method = inspect.getdoc(suite(result.suite)).partition("\n\n")
    return f"## {title.rstrip('.')}\n\n{method}\n\n{tables_text(result.tables)}"


def _runs(results: list[Result]) -> str:
    """Each machine, version and date is said once, with the suites that share it."""
    machines = defaultdict(lambda: defaultdict(list))
    for result in results:
        machines[result.machine][f"{result.date}, {result.software}"].append(f"`{result.suite}`")
    rows = (row for result in results for table in result.tables for row in table.rows)
    versions = sorted({f"{name} {version}" for row in rows for name, version in row.measurement.versions.items()})
    parts = [
        "## Machine and versions",
        "`python -m bench SUITE --write` runs a suite and writes this page: see [bench/README.md](../bench/README.md).",
    ]
    for machine, runs in machines.items():
        parts += [f"On {machine}:", "\n".join(f"- {run}: {', '.join(suites)}" for run, suites in runs.items())]
    return "\n\n".join([*parts, f"Peers: {', '.join(versions)}."])


def page(results: list[Result]) -> str:
    return "\n\n".join([INTRODUCTION, *map(_section, results), _runs(results)]) + "\n"
