"""Results as Markdown, for the terminal and for docs/benchmarks.md."""

from bench.results import Result
from bench.table import Basis, Row, Table

INTRODUCTION = """\
# Benchmarks

![How many times as fast as its fastest peer gofast is, at each step](benchmarks.svg)

`python -m bench --write` installs the peers, runs them beside gofast and writes this page.
[bench/README.md](../bench/README.md) says what it needs.

- **Time** is the median wall time, on one thread unless a row says otherwise. Each row has a process of its own.
- **Spread** is the slowest run less the fastest, as a share of the median, then the number of runs.
- **Peak** is the resident memory of the row's largest process, with its interpreter and its input.
- **Ratio** is the row's time over the first row's. Under 1×, the first row is the slower.
- A **target** is the ratio that gofast aims for.

Rows are timed one after another. On a virtual machine whose host is shared, as here, a ratio can move by half
between two runs, so one that is near its target may fall on either side.
"""


def significant(number: float) -> str:
    """Three figures, or all those before the point."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-4 else (1e6, "µs")
    return f"{significant(seconds * scale)} {unit}"


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 10 else significant(value)
    return f"{value:,}" if isinstance(value, int) else str(value)


def _cells(table: Table, row: Row, basis: Basis) -> dict[str, str]:
    cells, basis = {"": row.name}, table.basis or basis
    time = "CPU time" if basis == "cpu" else "Time"
    if seconds := row.seconds(basis):
        times = getattr(row.measurement, basis)
        spread = (max(times) - min(times)) / (seconds * row.items)
        cells[f"{time} per {table.per}" if table.per else time] = duration(seconds)
        cells["Spread"] = f"{spread:.0%} of {len(times)}" if len(times) > 1 else "one run"
    if row.measurement.peak:
        cells["Peak"] = f"{row.measurement.peak / 1e6:,.0f} MB"
    if ratio := table.ratio(row, basis):
        cells["Ratio"] = f"{significant(ratio)}×"
        if row.target:
            cells["Target"] = f"{row.target:g}×, {'met' if ratio >= row.target else '**missed**'}"
    return cells | {name: _figure(value) for name, value in row.measurement.figures.items()}


def table_text(table: Table, basis: Basis) -> str:
    """The table with its title and note, its columns padded so that it also reads as plain text."""
    rows = [_cells(table, row, basis) for row in table.rows]
    figures = {name for row in table.rows for name in row.measurement.figures}
    names = sorted(dict.fromkeys(name for row in rows for name in row), key=figures.__contains__)
    grid = [names, *([row.get(name, "") for name in names] for row in rows)]
    first, *widths = (max(3, *map(len, column)) for column in zip(*grid, strict=True))
    grid.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = ["| " + " | ".join([name.ljust(first), *map(str.rjust, cells, widths)]) + " |" for name, *cells in grid]
    return "\n\n".join(filter(None, [f"### {table.title}", table.note, "\n".join(lines)])) + "\n"


def _missed(results: list[Result], basis: Basis) -> str:
    lines = [
        f"- {table.title}: {significant(ratio)}× {row.name}"
        + (f", for a target of {row.target:g}×." if row.target else ".")
        for result in results
        for table in result.tables
        for row in table.rows
        if (ratio := table.ratio(row, basis)) and ratio < (row.target or (1 if row.is_peer else 0))
    ]
    return "## Missed targets and losses in speed\n\n" + "\n".join(lines) + "\n" if lines else ""


def _suite_text(result: Result, basis: Basis) -> str:
    rows = [row for table in result.tables for row in table.rows]
    versions = sorted({f"{name} {version}" for row in rows for name, version in row.measurement.versions.items()})
    provenance = f"`python -m bench {result.suite}`, {result.date}. {result.machine}. {result.software}."
    if versions:
        provenance += f" Peers: {', '.join(versions)}."
    head = "\n\n".join(filter(None, [f"## {result.title}", result.introduction, provenance])) + "\n"
    return "\n".join([head, *(table_text(table, basis) for table in result.tables)])


def page(results: list[Result], basis: Basis) -> str:
    return "\n".join(filter(None, [INTRODUCTION, _missed(results, basis), *(_suite_text(r, basis) for r in results)]))
