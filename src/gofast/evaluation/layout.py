"""A report as plain text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gofast.evaluation.report import Figures, Report

_SET_MEASURES = {"precision": "P", "recall": "R", "f1": "F1"}
_RANKING_MEASURES = ("P", "R", "MAP", "nDCG")


def as_text(report: Report) -> str:
    def cell(name: str) -> str:
        interval = " [{:.3f}, {:.3f}]".format(*report.intervals[name]) if name in report.intervals else ""
        return f"{report[name]:.3f}{interval}"

    averages = [name for name in ("micro", "macro", "hierarchical") if f"{name}_f1" in report.measures]
    cutoffs = [name.removeprefix("P@") for name in report.measures if name.startswith("P@")]
    last = cutoffs[-1]
    sections = [
        f"{report.documents:,} documents, {report.labels:,} labels, {report.assigned:,} codes assigned",
        _table(
            ["Assigned codes", "Precision", "Recall", "F1"],
            [[average, *(cell(f"{average}_{name}") for name in _SET_MEASURES)] for average in averages],
        ),
        _table(
            ["Ranking", *(f"{name}@k" for name in _RANKING_MEASURES)],
            [[f"k = {k}", *(cell(f"{name}@{k}") for name in _RANKING_MEASURES)] for k in cutoffs],
        ),
        f"Mean reciprocal rank {cell(f'MRR@{last}')}; interpolated precision at recall 0 {cell(f'IP0@{last}')}\n"
        "Always answering the commonest codes: "
        + ", ".join(f"{name} {report.commonest[name]:.3f}" for name in (f"P@{cutoffs[0]}", f"MAP@{last}")),
    ]
    if len(report.hierarchies) > 1:
        sections.append(_averages("Hierarchy", report.hierarchies))
    if report.relaxed:
        sections.append(_averages("Relaxed, levels up", report.relaxed))
    return "\n\n".join(sections)


def _averages(title: str, rows: Mapping[Any, Figures]) -> str:
    columns = {
        f"{mean}_{name}": f"{mean} {short}" for mean in ("micro", "macro") for name, short in _SET_MEASURES.items()
    }
    counts = ["labels"] if all("labels" in row for row in rows.values()) else []
    return _table(
        [title, *counts, *columns.values()],
        [
            [str(key), *(f"{row[name]:,}" for name in counts), *(f"{row[name]:.3f}" for name in columns)]
            for key, row in rows.items()
        ],
    )


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows)]
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)  # Names come from a user's file.
