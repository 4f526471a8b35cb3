"""One comparison: gofast's row first, then the rows that it is set against."""

from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

from bench.measuring import Measurement


def significant(number: float) -> str:
    """Three figures, or all those before the point."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-4 else (1e6, "µs")
    return f"{significant(seconds * scale)} {unit}"


@dataclass
class Row:
    name: str
    measurement: Measurement
    items: int  # How many of the table's `per` one run handled. A slow peer may be given a sample.
    is_peer: bool

    @property
    def seconds(self) -> float | None:
        """The median time for one item, or None for a row of figures alone."""
        return median(self.measurement.wall) / self.items if self.measurement.wall else None


@dataclass
class Table:
    title: str  # Short: it heads the first column, and labels the table's bar in the chart.
    per: str | None = None  # Times are for each one of these, such as "code"; None for whole runs.
    chart: bool = True  # Whether its fastest peer gets a bar. Only real data does.
    brief: bool = False  # Shown as one row, gofast beside its fastest peer, in a table with its brief neighbours.
    rows: list[Row] = field(default_factory=list)

    def add(
        self,
        name: str,
        measurement: Measurement | None = None,
        *,
        items: int = 1,
        figures: dict[str, Any] | None = None,
    ) -> None:
        """Add a row of gofast's, or a yardstick that is no rival. The first row is the one that ratios are taken to."""
        measurement = measurement or Measurement()
        measurement = replace(measurement, figures=measurement.figures | (figures or {}))
        self.rows.append(Row(name, measurement, items, is_peer=False))

    def add_peer(self, name: str, measurement: Measurement | None = None, **options: Any) -> None:
        """Add a rival's row, with the options of `add`."""
        self.add(name, measurement, **options)
        self.rows[-1].is_peer = True

    def ratio(self, row: Row) -> float | None:
        """How many times as fast as this row the first row is."""
        first = self.rows[0]
        return row.seconds / first.seconds if first.seconds and row.seconds and row is not first else None

    def fastest_peer(self) -> Row | None:
        return min((row for row in self.rows if row.is_peer and row.seconds), key=self.ratio, default=None)
