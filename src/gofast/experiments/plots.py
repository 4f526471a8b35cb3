"""Line and point plots, as SVG that a page can hold inline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f")  # Okabe and Ito's.
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 860, 360, 56, 24, 12, 48
_MOST_MARKED = 40  # A line with more points than this is drawn without their markers.


@dataclass(frozen=True)
class Series:
    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    published: bool = False  # The paper's figures, from other data: dashed, with hollow markers.
    line: bool = True
    colour: int | None = None  # Series with the same number share a colour. By default each has its own.


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    ticks: Sequence[str] | None = None  # Names for x = 0, 1, ..., where x is a category.

    def html(self) -> str:
        """A figure with its caption and legend, or nothing if there is no point to draw."""
        series = sorted((one for one in self.series if len(one.xs)), key=lambda one: one.published)
        if not series:
            return ""
        xs, ys = [x for one in series for x in one.xs], [y for one in series for y in one.ys]
        x_ticks = dict(enumerate(self.ticks)) if self.ticks else _round_ticks(min(xs), max(xs), 10)
        y_ticks = _round_ticks(min(0, *ys), max(ys), 6)
        across, up = _Axis(x_ticks, _LEFT, _WIDTH - _RIGHT), _Axis(y_ticks, _HEIGHT - _BOTTOM, _TOP)

        shapes = []
        for y, name in y_ticks.items():
            shapes.append(f'<path class="grid" d="M{_LEFT} {up(y)}H{_WIDTH - _RIGHT}"/>')
            shapes.append(f'<text x="{_LEFT - 10}" y="{up(y) + 4}" text-anchor="end">{name}</text>')
        for x, name in x_ticks.items():
            shapes.append(f'<path class="grid" d="M{across(x)} {_TOP}V{_HEIGHT - _BOTTOM + 4}"/>')
            shapes.append(f'<text x="{across(x)}" y="{_HEIGHT - _BOTTOM + 18}">{escape(name)}</text>')
        shapes.append(f'<text x="{(_LEFT + _WIDTH - _RIGHT) / 2}" y="{_HEIGHT - 8}">{escape(self.x_label)}</text>')
        shapes.append(
            f'<text transform="translate(12 {(_HEIGHT - _BOTTOM) / 2}) rotate(-90)">{escape(self.y_label)}</text>'
        )

        legend = []
        for number, one in enumerate(series):
            colour = COLOURS[(number if one.colour is None else one.colour) % len(COLOURS)]
            group = f'<g class="{"published" if one.published else "ours"}" color="{colour}">'
            label = escape(one.label + (" (other data)" if one.published else ""))
            points = [(across(x), up(y), f"{label}: {y:.3f}") for x, y in zip(one.xs, one.ys, strict=True)]
            marked = not one.line or len(points) <= _MOST_MARKED
            shapes.append(f"{group}{_line(points) * one.line}{_markers(points) * marked}</g>")
            key = _line([(0, 6, ""), (28, 6, "")]) * one.line + _markers([(14, 6, label)]) * marked
            legend.append(f'<li><svg width="28" height="12" aria-hidden="true">{group}{key}</g></svg>{label}</li>')
        title = escape(self.title)
        return (
            f"<figure><figcaption>{title}</figcaption>"
            f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}">'
            f'{"".join(shapes)}</svg><ul class="legend">{"".join(legend)}</ul></figure>'
        )


class _Axis:
    """Places the first and last tick at these two pixels."""

    def __init__(self, ticks: dict[float, str] | dict[int, str], first: float, last: float) -> None:
        self._low, self._first = min(ticks), first
        self._scale = (last - first) / (max(ticks) - self._low or 1)

    def __call__(self, value: float) -> float:
        return round(self._first + (float(value) - self._low) * self._scale, 1)


def _round_ticks(low: float, high: float, most: int) -> dict[float, str]:
    """Multiples of 1, 2 or 5 times a power of ten that enclose the range."""
    high = high if high > low else low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= most)
    multiples = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return {multiple * step: f"{multiple * step:g}" for multiple in multiples}


def _line(points: Sequence[tuple[float, float, str]]) -> str:
    return '<polyline points="{}"/>'.format(" ".join(f"{x},{y}" for x, y, _ in points))


def _markers(points: Sequence[tuple[float, float, str]]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="3.5"><title>{tip}</title></circle>' for x, y, tip in points)
