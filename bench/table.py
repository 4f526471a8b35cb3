"""One comparison: gofast's row first, then the rows that it is set against."""

from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any, Literal

from bench.measuring import Measurement

Basis = Literal["wall", "cpu"]


@dataclass
class Row:
    name: str
    measurement: Measurement
    items: int  # How many of the table's `per` one run handled. A slow peer may be given a sample.
    target: float | None  # How many times as fast as this row gofast aims to be.
    is_peer: bool

    def seconds(self, basis: Basis) -> float | None:
        """The median time for one item, or None for a row of figures alone."""
        times = getattr(self.measurement, basis)
        return median(times) / self.items if times else None


@dataclass
class Table:
    title: str  # Short: it also labels the table's bar in the chart.
    note: str = ""  # The data and the settings, in Markdown.
    per: str | None = None  # Times are for each one of these, such as "code"; None for whole runs.
    chart: bool = True  # Whether its fastest peer gets a bar.
    rows: list[Row] = field(default_factory=list)
    basis: Basis | None = None  # The only clock that makes sense here, whichever the report uses.

    def add(
        self,
        name: str,
        measurement: Measurement | None = None,
        *,
        items: int = 1,
        target: float | None = None,
        figures: dict[str, Any] | None = None,
    ) -> None:
        """Add a row of gofast's, or a yardstick that is no rival. The first row is the one that ratios are taken to."""
        measurement = measurement or Measurement()
        measurement = replace(measurement, figures=measurement.figures | (figures or {}))
        self.rows.append(Row(name, measurement, items, target, is_peer=False))

    def add_peer(self, name: str, measurement: Measurement | None = None, **options: Any) -> None:
        """Add a rival's row, with the options of `add`."""
        self.add(name, measurement, **options)
        self.rows[-1].is_peer = True

    def ratio(self, row: Row, basis: Basis) -> float | None:
        """How many times as fast as this row the first row is."""
        basis = self.basis or basis
        ours, theirs = self.rows[0].seconds(basis), row.seconds(basis)
        return theirs / ours if ours and theirs and row is not self.rows[0] else None
