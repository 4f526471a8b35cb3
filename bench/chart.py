"""The chart: for each comparison, how many times as fast as its fastest peer gofast is."""

import math
from html import escape

from bench.results import Result
from bench.table import significant

WIDTH, LEFT, RIGHT, TOP, STEP = 860, 290, 640, 62, 22
WIN, LOSS, GREY = "#1f6feb", "#cf222e", "#59636e"


def _text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def chart(results: list[Result]) -> str:
    """An SVG image. Its scale is logarithmic and its bars start at a tie, so a loss points left."""
    bars = []
    for table in (table for result in results for table in result.tables if table.chart):
        if peer := table.fastest_peer():
            bars.append((table.title, table.ratio(peer), peer.name))
    ratios = [1, 2, *(ratio for _, ratio, _ in bars)]
    low, high, bottom = min(ratios), max(ratios), TOP + STEP * len(bars)

    def place(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(ratio / low) / math.log(high / low)

    machines = "; ".join(dict.fromkeys(result.machine for result in results))
    shapes = [
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        _text(16, 26, "gofast's speed over its fastest peer's, on real data", style='font-size="16" font-weight="600"'),
        _text(16, 45, f"{machines}. Log scale; 1× is a tie.", style=f'fill="{GREY}"'),
    ]
    for tick in (tick for tick in (0.1, 0.5, 1, 2, 5, 10, 30, 100, 300, 1000) if low <= tick <= high):
        shapes.append(f'<path d="M{place(tick):.1f} {TOP - 4}V{bottom}" stroke="{GREY if tick == 1 else "#e1e4e8"}"/>')
        shapes.append(_text(place(tick), bottom + 16, f"{tick:g}×", "middle", f'fill="{GREY}"'))
    for number, (title, ratio, peer) in enumerate(bars):
        y, (start, end) = TOP + STEP * number, sorted([place(1), place(ratio)])
        colour = WIN if ratio >= 1 else LOSS
        shapes.append(_text(LEFT - 10, y + 12, title, "end"))
        shapes.append(f'<rect x="{start:.1f}" y="{y}" width="{end - start:.1f}" height="15" fill="{colour}"/>')
        shapes.append(_text(end + 6, y + 12, f"{significant(ratio)}× {peer}"))
    size = f'width="{WIDTH}" height="{bottom + 28}" viewBox="0 0 {WIDTH} {bottom + 28}"'
    font = 'font-family="system-ui, sans-serif" font-size="12" fill="#1f2328"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {font}>', *shapes, "</svg>\n"])
