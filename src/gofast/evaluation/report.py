"""The figures of one evaluation, and how they are printed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gofast.core.errors import InputError
from gofast.core.pairs import unpack
from gofast.core.scores import Scores
from gofast.corpus.labelled import excluded_codes
from gofast.evaluation.metrics import Counts, Judged, bootstrap
from gofast.vocabulary import Vocabulary

RELAXED_LEVELS = range(1, 6)
_SET_MEASURES = {"precision": "P", "recall": "R", "f1": "F1"}
_RANKING_MEASURES = ("P", "R", "MAP", "nDCG")

Figures = dict[str, float]


@dataclass(frozen=True)
class Measures:
    """What to measure. `evaluate` and the other protocols take these as keywords."""

    cutoffs: Sequence[int] = (1, 5, 10, 15, 20)
    exclude: Sequence[str] = ()  # Codes to take out of both the suggestions and the labels.
    within: Sequence[str] = ()  # Take out all but these hierarchies, subsets or subtrees. Give the scorer the same.
    without_check_tags: bool = False  # Also take out MeSH's check tags, such as Humans.
    hierarchical: bool = False
    relaxed: bool = False
    intervals: bool = False

    def __post_init__(self) -> None:
        if not self.cutoffs or min(self.cutoffs) < 1:
            raise InputError(f"each cut-off must be 1 or more; got {list(self.cutoffs)}")

    def check(self, vocabulary: Vocabulary | None) -> None:
        """Refuse, before any long work, what this vocabulary cannot support."""
        if (self.hierarchical or self.relaxed) and not (vocabulary and vocabulary.children):
            raise InputError("hierarchical and relaxed measures need a vocabulary with a hierarchy")
        if self.within and not vocabulary:
            raise InputError("choosing a part of the codes needs their vocabulary")
        if self.without_check_tags and not (vocabulary and vocabulary.check_tags):
            raise InputError("check tags belong to MeSH: give it as the vocabulary, or name the codes to exclude")

    def excluded(self, vocabulary: Vocabulary | None) -> frozenset[str]:
        excluded = excluded_codes(self.exclude, vocabulary)
        if vocabulary is None:
            return frozenset(excluded)
        if self.without_check_tags:
            excluded |= vocabulary.check_tags
        if self.within:
            live = {term.code for term in vocabulary.values() if not term.obsolete}
            excluded |= live - vocabulary.select(self.within)
        return frozenset(excluded)


@dataclass(frozen=True)
class Report:
    """`report["P@5"]` is one of `measures`; `print(report)` shows them all."""

    CODE_COLUMNS: ClassVar = ("code", "name", "labels", "assigned", "right", "precision", "recall", "f1")

    documents: int
    labels: int
    assigned: int
    left_out: dict[str, int]  # Documents, by reason.
    measures: Figures  # micro_f1, macro_f1, P@5, MAP@15 and so on.
    commonest: Figures  # The ranking measures of always answering these documents' commonest codes.
    hierarchies: dict[str, Figures]
    relaxed: dict[int, Figures]  # By the number of levels that an ancestor may be above a known code.
    intervals: dict[str, tuple[float, float]]  # 95%, for those of `measures` that are not macro averages.
    ids: Sequence[str] = field(repr=False)  # The documents of `judged`.
    judged: Judged = field(repr=False)
    vocabulary: Vocabulary | None = field(repr=False)

    @classmethod
    def of(
        cls,
        ids: Sequence[str],
        judged: Judged,
        vocabulary: Vocabulary | None,
        wanted: Measures,
        left_out: dict[str, int],
    ) -> Report:
        by_code, ranking = judged.counts(), judged.ranking(wanted.cutoffs)
        by_document = {"micro": judged.counts("document")}
        measures = _averages(by_code) | _means(ranking)
        hierarchies, relaxed = {}, {}
        if vocabulary is not None:
            hierarchies = _by_hierarchy(by_code, judged.scores.codes, vocabulary)
            if wanted.hierarchical:
                by_document["hierarchical"] = judged.hierarchical(vocabulary)
                measures |= _named("hierarchical", by_document["hierarchical"].micro())
            if wanted.relaxed:
                relaxed = {levels: _averages(judged.relaxed(vocabulary, levels)) for levels in RELAXED_LEVELS}
        commonest = _means(_commonest(judged, by_code.known, max(wanted.cutoffs)).ranking(wanted.cutoffs))
        intervals = bootstrap(ranking, by_document) if wanted.intervals else {}
        totals = len(ids), int(by_code.known.sum()), int(by_code.assigned.sum())
        return cls(*totals, left_out, measures, commonest, hierarchies, relaxed, intervals, ids, judged, vocabulary)

    def __getitem__(self, measure: str) -> float:
        return self.measures[measure]

    def __str__(self) -> str:
        return _as_text(self)

    def as_dict(self) -> dict[str, object]:
        """What `gofast evaluate --json` prints: the counts and measures, then each further table that has rows."""
        counts = {"documents": self.documents, "labels": self.labels, "assigned": self.assigned}
        tables = {name: getattr(self, name) for name in ("commonest", "hierarchies", "relaxed", "intervals")}
        return {**counts, "left_out": self.left_out, **self.measures, **{n: rows for n, rows in tables.items() if rows}}

    def by_code(self) -> Iterator[tuple[Any, ...]]:
        """A row of CODE_COLUMNS for each code that is a label or was assigned, commonest first."""
        counts = self.judged.counts()
        order = np.lexsort((-counts.assigned, -counts.known))[: np.count_nonzero(counts.known + counts.assigned)]
        codes = [self.judged.scores.codes[column] for column in order]
        names = [self.vocabulary.name(code) if self.vocabulary else "" for code in codes]
        columns = counts.known, counts.assigned, counts.right, counts.precision, counts.recall, counts.f1
        return zip(codes, names, *(column[order].round(6).tolist() for column in columns), strict=True)

    def known_codes(self) -> Iterator[tuple[str, str]]:
        """Each label that counted, as a document's id and a code."""
        for row, column in zip(*(side.tolist() for side in unpack(self.judged.known)), strict=True):
            yield self.ids[row], self.judged.scores.codes[column]


def _named(prefix: str, figures: Figures) -> Figures:
    return {f"{prefix}_{name}": value for name, value in figures.items()}


def _averages(by_code: Counts) -> Figures:
    return _named("micro", by_code.micro()) | _named("macro", by_code.macro())


def _means(ranking: dict[str, NDArray[np.float64]]) -> Figures:
    return {name: float(values.mean()) for name, values in ranking.items()}


def _by_hierarchy(counts: Counts, codes: Sequence[str], vocabulary: Vocabulary) -> dict[str, Figures]:
    """A code that is in several hierarchies counts in each."""
    members: dict[str, list[int]] = {name: [] for name in vocabulary.hierarchies}
    for column in np.flatnonzero(counts.known + counts.assigned).tolist():
        for name in vocabulary[codes[column]].hierarchies if codes[column] in vocabulary else ():
            members[name].append(column)
    parts = {name: counts.select(np.array(columns)) for name, columns in members.items() if columns}
    return {name: {"labels": int(part.known.sum()), **_averages(part)} for name, part in parts.items()}


def _commonest(judged: Judged, frequencies: NDArray[np.number], depth: int) -> Judged:
    """The baseline that gives every document the commonest codes."""
    best, n_documents = np.argsort(-frequencies, kind="stable")[:depth], len(judged.scores)
    columns = np.tile(best.astype(np.int32), n_documents)
    starts, values = np.arange(n_documents + 1) * len(best), frequencies[columns].astype(np.float32)
    return Judged(Scores(judged.scores.codes, starts, columns, values, np.zeros(len(columns), bool)), judged.known)


def _as_text(report: Report) -> str:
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
        sections.append(_averages_table("Hierarchy", report.hierarchies))
    if report.relaxed:
        sections.append(_averages_table("Relaxed, levels up", report.relaxed))
    return "\n\n".join(sections)


def _averages_table(title: str, rows: Mapping[Any, Figures]) -> str:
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
