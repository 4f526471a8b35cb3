"""The paper's tables, with plots, from the hierarchies' results. Each method adds one to the report."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gofast.corpus.annotations import Gene
from gofast.experiments.plots import Plot, Series
from gofast.experiments.report import Cell, Report, Table
from gofast.experiments.svm import published
from gofast.experiments.svm.hierarchy import NO_LEVEL, HierarchyStudy
from gofast.experiments.svm.selection import METHODS, SIZES
from gofast.experiments.svm.temporal import EARLY, KEPT
from gofast.svm.curves import GRID, scored

MEASURES = ("recall", "precision", "f1")
SIGNIFICANCE = 0.01
ANCESTOR_LEVELS = range(6)

Row = Sequence[Cell]


class Unsupported(Exception):
    """A hierarchy's data cannot give the table, for this reason."""


@dataclass
class Tables:
    report: Report
    studies: Sequence[HierarchyStudy]
    genes: Mapping[str, Gene]

    def by_number(self) -> dict[str, Callable[[], None]]:
        return {
            "1": self.no_threshold,
            "2": lambda: self.hierarchy_threshold(2, "atc"),
            "3": lambda: self.hierarchy_threshold(3, "ltc"),
            "4": self.selection,
            "5": self.code_threshold,
            "6": self.levels,
            "7": self.positives,
            "8": self.correlations,
            "9": self.level_threshold,
            "10": lambda: self.relaxed(10, "codes"),
            "11": lambda: self.relaxed(11, "decisions"),
            "12": self.temporal,
            "genes": self.gene_scores,
        }

    def data(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            labels = study.data.labels
            yield [labels.height, labels.width, len(labels.columns), *published.SIZES[study.paper]]

        self._add(
            "data",
            "The data",
            "documents codes annotations paper_codes paper_annotations",
            rows,
            "A hierarchy has its codes with enough documents, and the documents with one of those codes. "
            "A code's negatives are the hierarchy's other documents.",
        )

    def no_threshold(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            means = _means(outcome.counts["none"].macro() for outcome in study.outcomes())
            yield [*means, *published.NO_THRESHOLD[study.paper]]

        self._add(
            "table1-no-threshold",
            "Table 1. No threshold",
            "recall precision F paper_recall paper_precision paper_F",
            rows,
            "A score of 0 or more assigns the code. Unless a table says otherwise, weights are atc, and a figure is "
            "the mean over codes and splits of each code's own.",
        )

    def hierarchy_threshold(self, number: int, weighting: str) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            splits = [[*o.tuned, *_means([o.counts["hierarchy"].macro()])] for o in study.outcomes(weighting)]
            yield from ([str(n), *figures, None, None, None, None] for n, figures in enumerate(splits, 1))
            yield ["mean", *np.mean(splits, axis=0), *published.HIERARCHY_THRESHOLD[weighting][study.paper]]

        self._add(
            f"table{number}-hierarchy-threshold-{weighting}",
            f"Table {number}. A threshold for each hierarchy, {weighting} weights",
            "split threshold training_recall training_precision training_F recall precision F "
            "paper_threshold paper_recall paper_precision paper_F",
            rows,
            "The threshold is the mean of the best in each fold of a split's training part. The training figures are "
            "the folds' at their best, and the others are the test part's.",
        )
        if weighting == "atc":
            self._plot_curves()

    def _plot_curves(self) -> None:
        by_threshold, by_recall = [], []
        shown = (GRID >= -1.2) & (GRID <= 0.2)
        for colour, study in enumerate(self.studies):
            curves = [outcome.curves.select(scored(outcome.curves)) for outcome in study.outcomes()]
            recall, precision, f = (np.mean([getattr(c, m).mean(0) for c in curves], axis=0) for m in MEASURES)
            threshold, their_recall, their_precision, their_f = published.HIERARCHY_THRESHOLD["atc"][study.paper]
            plain, paper = published.NO_THRESHOLD[study.paper], f"paper's {study.paper}"
            by_threshold += [
                Series(study.name, GRID[shown].tolist(), f[shown].tolist(), colour=colour),
                Series(paper, [threshold, 0], [their_f, plain[2]], True, False, colour),
            ]
            by_recall += [
                Series(study.name, recall.tolist(), precision.tolist(), colour=colour),
                Series(paper, [their_recall, plain[0]], [their_precision, plain[1]], True, False, colour),
            ]
        self.report.add(Plot("F against the threshold, on the test parts", "threshold", "mean F", by_threshold))
        title = "Precision against recall as the threshold moves (a code that is never assigned has precision 0)"
        self.report.add(Plot(title, "mean recall", "mean precision", by_recall))

    def selection(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            for method in METHODS:
                trials = [split[method] for split in study.trials]
                plain_sizes, plain_f, sizes, thresholds, f = zip(*trials, strict=True)
                yield [
                    *(method, len(study.sample), _commonest(plain_sizes), np.mean(plain_f)),
                    *(_commonest(sizes), np.mean(thresholds), np.mean(f)),
                    published.SELECTION[study.paper][method],
                    published.SELECTION_WITH_THRESHOLD.get((study.paper, method)),
                ]

        self._add(
            "table4-feature-selection",
            "Table 4. Feature selection, ltc weights",
            "method codes words F words_with_threshold threshold F_with_threshold paper_F paper_F_with_threshold",
            rows,
            "On a tenth of the codes. df keeps the words in 0.1% of the training documents. chi2 and z keep each "
            f"code's best {', '.join(map(str, SIZES))} words, as the folds decide; the commonest choice is shown.",
        )

    def code_threshold(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            splits = [
                [o.code_training_f, *_means([o.counts["code"].macro()]), o.counts["hierarchy"].macro()["f1"]]
                for o in study.outcomes()
            ]
            yield from ([str(n), *figures, None, None, None] for n, figures in enumerate(splits, 1))
            theirs = published.HIERARCHY_THRESHOLD["atc"][study.paper][-1]
            yield ["mean", *np.mean(splits, axis=0), *published.CODE_THRESHOLD[study.paper], theirs]

        self._add(
            "table5-code-threshold",
            "Table 5. A threshold for each code",
            "split training_F recall precision F F_by_hierarchy paper_training_F paper_F paper_F_by_hierarchy",
            rows,
            "A code's threshold is the mean of its best in each fold. Where several are equally good, a fold gives "
            "the middle one.",
        )

    def levels(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            measures = [study.by_code(measure) for measure in MEASURES]
            for level, codes in _levels(study):
                means = (values[codes].mean() for values in measures)
                yield [level, codes.sum(), *means, published.LEVELS[study.paper].get(level)]

        note = "With the hierarchy's threshold. A level is the shortest path from the root."
        table = self._add("table6-levels", "Table 6. F by level", "level codes recall precision F paper_F", rows, note)
        self._plot(table, "F by level", "level", "F")

    def positives(self) -> None:
        ranges = {_range_name(low, high): (low, high) for low, high in pairwise([*published.POSITIVES, sys.maxsize])}

        def rows(study: HierarchyStudy) -> Iterator[Row]:
            f, sizes = study.by_code("f1"), np.maximum(study.data.sizes, min(published.POSITIVES))
            for name, (low, high) in ranges.items():
                if (codes := (sizes >= low) & (sizes < high)).any():
                    yield [name, codes.sum(), f[codes].mean(), published.POSITIVES[low].get(study.paper)]

        note = "With the hierarchy's threshold. A code's positives are counted over the whole set."
        table = self._add(
            "table7-positives", "Table 7. F by number of positives", "positives codes F paper_F", rows, note
        )
        self._plot(table, "F by number of positives", "positives", "F", list(ranges))

    def correlations(self) -> None:
        from scipy.stats import pearsonr

        def rows(study: HierarchyStudy) -> Iterator[Row]:
            if len(study.data.codes) < 3:
                raise Unsupported("a correlation needs three codes")
            values = {"level": study.levels, "positives": study.data.sizes, "F": study.by_code("f1")}
            pairs = ("level", "positives"), ("level", "F"), ("positives", "F")
            for pair, (their_r, significant) in zip(pairs, published.CORRELATIONS[study.paper], strict=True):
                ours: Row = [None, None, None]
                if all(np.ptp(values[name]) for name in pair):
                    r, p = pearsonr(values[pair[0]].tolist(), values[pair[1]].tolist())
                    ours = [r, p, _yes(bool(p < SIGNIFICANCE))]
                yield [" and ".join(pair), *ours, their_r, _yes(significant)]

        self._add(
            "table8-correlations",
            "Table 8. Correlations",
            "between r p significant paper_r paper_significant",
            rows,
            f"Pearson's r over codes, with a two-sided test at {SIGNIFICANCE}. It is empty where one side is constant.",
        )

    def level_threshold(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            before, after = study.by_code("f1"), study.by_code("f1", "level")
            thresholds = np.mean([outcome.thresholds["level"] for outcome in study.outcomes()], axis=0)
            for level, codes in _levels(study):
                ours = (values[codes].mean() for values in (thresholds, before, after))
                yield [level, codes.sum(), *ours, *published.LEVEL_THRESHOLD.get((study.paper, level), (None, None))]

        self._add(
            "table9-level-threshold",
            "Table 9. A threshold for each level",
            "level codes threshold F_by_hierarchy F paper_F_by_hierarchy paper_F",
            rows,
            "Chosen as for a hierarchy, from the level's codes alone. The paper tries levels 2 and 3 of MF and BP.",
        )

    def relaxed(self, number: int, over: str) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            _levels(study)
            for steps, theirs in zip(ANCESTOR_LEVELS, published.RELAXED[over][study.paper], strict=True):
                counts = (judged.relaxed(study.vocabulary, steps) for judged in study.judged)
                yield [steps, *_means(own.macro() if over == "codes" else own.micro() for own in counts), theirs]

        self._add(
            f"table{number}-relaxed-{over}",
            f"Table {number}. Relaxed scoring, averaged over {over}",
            "ancestor_levels recall precision F paper_F",
            rows,
            "An ancestor of a known code, up to so many levels above it, is also right. A descendant never is.",
        )

    def temporal(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            stream, theirs = study.stream, published.TEMPORAL[study.paper]
            if len(set(study.data.dates[stream.order])) < 2:
                raise Unsupported("the documents have no dates, or all the same one")
            if not len(stream.testing):
                raise Unsupported(
                    f"ten codes with {2 * EARLY} dated documents are needed for tuning, and more for testing, "
                    f"but there are {len(stream.tuning)}"
                )
            codes = len(stream.tuning), len(stream.testing)
            for kept in KEPT:
                ours = *study.temporal[kept, "full"], *study.temporal[kept, "first_five"]
                yield [str(kept), *codes, *ours, *theirs[kept - 1]]
            yield ["GT4", None, codes[1], None, study.by_code("f1")[stream.testing].mean(), None, None, *theirs[-1]]

        table = self._add(
            "table12-few-positives",
            "Table 12. One to four positives, in order of time",
            "positives tuning_codes codes FullTest_threshold FullTest_F FirstFiveTest_threshold FirstFiveTest_F "
            "paper_FullTest_F paper_FirstFiveTest_F",
            rows,
            "A code trains on the documents up to its fifth positive, keeping one to four of the five, in five ways. "
            "FirstFiveTest runs to its tenth positive, and FullTest to the end. Documents of one date are shuffled. "
            "GT4 is the same codes' F in Table 2.",
        )
        self._plot(table, "F on FullTest by positives in training", "positives", "FullTest_F", [*map(str, KEPT), "GT4"])

    def gene_scores(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            if not self.genes:
                raise Unsupported("the labels name no genes: give a GAF, GPAD or gene2go file with --annotations")
            counts = study.gene_counts(self.genes)
            if not len(counts.known):
                raise Unsupported("no gene is linked to its documents")
            yield [len(counts.known), *_means([counts.micro()]), *published.GENES[study.paper]]

        self._add(
            "genes",
            "Codes for genes",
            "genes recall precision F paper_recall paper_precision paper_F",
            rows,
            "A gene gets each code that is assigned to one of its documents, in the split that tests that document. "
            "Averaged over decisions.",
        )

    def codes(self) -> None:
        def rows(study: HierarchyStudy) -> Iterator[Row]:
            levels = [None if level == NO_LEVEL else level for level in study.levels]
            names, measures = map(study.vocabulary.name, study.data.codes), map(study.by_code, MEASURES)
            return zip(study.data.codes, names, levels, study.data.sizes, *measures, strict=True)

        header = "code name level positives recall precision F"
        self._add("codes", "Every code", header, rows, "With the hierarchy's threshold.")

    def _add(
        self, name: str, title: str, header: str, rows: Callable[[HierarchyStudy], Iterable[Row]], note: str
    ) -> Table:
        """Add each hierarchy's rows under its name, and name the paper's hierarchy before the paper's columns."""
        columns = header.split()
        n_ours = sum(not column.startswith("paper") for column in columns)
        named = n_ours < len(columns)
        found: list[Row] = []
        unsupported: dict[str, list[str]] = {}
        for study in self.studies:
            try:
                for row in rows(study):
                    theirs = row[n_ours:]
                    paper = study.paper if any(cell is not None for cell in theirs) else None
                    found.append([study.name, *row[:n_ours], *[paper] * named, *theirs])
            except Unsupported as reason:
                unsupported.setdefault(str(reason), []).append(study.name)
        for why, names in unsupported.items():
            self.report.skip(f"{title} ({', '.join(names)})", why)
        table = Table(name, title, ["hierarchy", *columns[:n_ours], *["paper"] * named, *columns[n_ours:]], found, note)
        self.report.add(table)
        return table

    def _plot(self, table: Table, title: str, x: str, y: str, ticks: list[str] | None = None) -> None:
        """Plot one column of a table against another, and the paper's beside it."""
        series = []
        for colour, study in enumerate(self.studies):
            for label, column in (study.name, y), (f"paper's {study.paper}", f"paper_{y}"):
                rows = [row for row in table.records() if row["hierarchy"] == study.name and row[column] is not None]
                xs = [ticks.index(row[x]) if ticks else row[x] for row in rows]
                series.append(Series(label, xs, [row[column] for row in rows], column != y, colour=colour))
        self.report.add(Plot(title, x, "mean F", series, ticks))


def _means(splits: Iterable[dict[str, float]]) -> list[float]:
    means: list[float] = np.mean([[split[measure] for measure in MEASURES] for split in splits], axis=0).tolist()
    return means


def _levels(study: HierarchyStudy) -> list[tuple[int, NDArray[np.bool_]]]:
    levels = [(level, study.levels == level) for level in np.unique(study.levels).tolist() if level != NO_LEVEL]
    if not levels:
        raise Unsupported("the vocabulary gives its codes no parents")
    return levels


def _range_name(low: int, high: int) -> str:
    return f"{low}+" if high == sys.maxsize else f"up to {low}" if high == low + 1 else f"{low}–{high - 1}"


def _commonest(sizes: Sequence[int]) -> int | None:
    return max(sorted(sizes), key=sizes.count) or None


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"
