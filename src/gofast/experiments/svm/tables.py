"""The rows and the plots of the paper's tables. tables.toml has their titles, columns, notes and published figures."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.evaluation import Counts
from gofast.evaluation.thresholds import GRID, scored
from gofast.experiments.plots import Plot, Series
from gofast.experiments.report import Cell, Report, Table
from gofast.experiments.svm.hierarchy import NO_LEVEL, HierarchyStudy
from gofast.experiments.svm.selection import METHODS
from gofast.experiments.svm.temporal import EARLY, KEPT

MEASURES = ("recall", "precision", "f1")
SIGNIFICANCE = 0.01
ANCESTOR_LEVELS = range(6)

Row = Sequence[Cell]


class Unsupported(Exception):
    """A hierarchy's data cannot give the table, for this reason."""


class Layout(msgspec.Struct):
    """One table of tables.toml."""

    name: str
    title: str
    note: str
    columns: list[str]
    paper_columns: list[str] = []
    paper: dict[str, dict[str, list[int | float | str]]] = {}

    def beside(self, row: Row, hierarchy: str) -> list[Cell]:
        """The cells to append to a row: the name of the paper's hierarchy and its figures, or None for each."""
        figures = (self.paper.get("all") or self.paper.get(str(row[0]), {})).get(hierarchy, [])
        padding = [None] * (len(self.paper_columns) - len(figures))
        return [hierarchy if figures else None, *figures, *padding] if self.paper else []


LAYOUTS = msgspec.toml.decode(Path(__file__).with_name("tables.toml").read_bytes(), type=dict[str, Layout])


def add_table(report: Report, number: str, studies: Sequence[HierarchyStudy]) -> None:
    """Add a table with every hierarchy's rows, and its plots. A hierarchy that cannot give it is noted as skipped."""
    layout = LAYOUTS[number]
    rows: list[Row] = []
    unsupported: dict[str, list[str]] = {}
    for study in studies:
        try:
            rows += [[study.name, *row, *layout.beside(row, study.paper)] for row in _ROWS[number](study)]
        except Unsupported as reason:
            unsupported.setdefault(str(reason), []).append(study.name)
    for why, names in unsupported.items():
        report.skip(f"{layout.title} ({', '.join(names)})", why)
    published = ["paper", *(f"paper_{column}" for column in layout.paper_columns)] if layout.paper else []
    table = Table(layout.name, layout.title, ["hierarchy", *layout.columns, *published], rows, layout.note)
    report.add(table)
    if number == "2":
        report.items += _curve_plots(studies)
    elif number == "6":
        report.add(_column_plot(table, studies, "F by level", "F"))
    elif number == "7":
        report.add(_column_plot(table, studies, "F by number of positives", "F", list(layout.paper)))
    elif number == "12":
        title = "F on FullTest by positives in training"
        report.add(_column_plot(table, studies, title, "FullTest_F", list(layout.paper)))


def _data(study: HierarchyStudy) -> Iterator[Row]:
    labels = study.data.labels
    yield [labels.height, labels.width, len(labels.columns)]


def _no_threshold(study: HierarchyStudy) -> Iterator[Row]:
    yield _means(outcome.counts["none"].macro() for outcome in study.outcomes())


def _hierarchy_threshold(weighting: str, study: HierarchyStudy) -> Iterator[Row]:
    return _splits_and_mean([[*each.tuned, *_macro(each.counts["hierarchy"])] for each in study.outcomes(weighting)])


def _selection(study: HierarchyStudy) -> Iterator[Row]:
    for method in METHODS:
        plain_sizes, plain_f, sizes, thresholds, f = zip(*(split[method] for split in study.trials), strict=True)
        without_threshold = _commonest(plain_sizes), np.mean(plain_f)
        yield [method, len(study.sample), *without_threshold, _commonest(sizes), np.mean(thresholds), np.mean(f)]


def _code_threshold(study: HierarchyStudy) -> Iterator[Row]:
    splits = [
        [outcome.code_training_f, *_macro(outcome.counts["code"]), outcome.counts["hierarchy"].macro()["f1"]]
        for outcome in study.outcomes()
    ]
    return _splits_and_mean(splits)


def _by_level(study: HierarchyStudy) -> Iterator[Row]:
    measures = [study.by_code(measure) for measure in MEASURES]
    for level, codes in _levels(study):
        yield [level, codes.sum(), *(values[codes].mean() for values in measures)]


def _by_positives(study: HierarchyStudy) -> Iterator[Row]:
    """The ranges are the paper's, whose names are such as "up to 5" and "151+"."""
    names, f = list(LAYOUTS["7"].paper), study.by_code("f1")
    ranges = np.digitize(study.data.sizes, [int(name.partition("–")[0].removesuffix("+")) for name in names[1:]])
    for number in np.unique(ranges):
        yield [names[number], (ranges == number).sum(), f[ranges == number].mean()]


def _correlations(study: HierarchyStudy) -> Iterator[Row]:
    from scipy.stats import pearsonr

    if len(study.data.codes) < 3:
        raise Unsupported("a correlation needs three codes")
    values = {"level": study.levels, "positives": study.data.sizes, "F": study.by_code("f1")}
    for x, y in ("level", "positives"), ("level", "F"), ("positives", "F"):
        if np.ptp(values[x]) and np.ptp(values[y]):
            r, p = pearsonr(values[x].tolist(), values[y].tolist())
            yield [f"{x} and {y}", r, p, "yes" if p < SIGNIFICANCE else "no"]
        else:
            yield [f"{x} and {y}", None, None, None]


def _level_threshold(study: HierarchyStudy) -> Iterator[Row]:
    before, after = study.by_code("f1"), study.by_code("f1", "level")
    thresholds = np.mean([outcome.thresholds["level"] for outcome in study.outcomes()], axis=0)
    for level, codes in _levels(study):
        yield [level, codes.sum(), *(values[codes].mean() for values in (thresholds, before, after))]


def _relaxed(average: Callable[[Counts], dict[str, float]], study: HierarchyStudy) -> Iterator[Row]:
    _levels(study)  # Raises Unsupported for a flat vocabulary.
    for steps in ANCESTOR_LEVELS:
        yield [steps, *_means(average(judged.relaxed(study.vocabulary, steps)) for judged in study.judged)]


def _few_positives(study: HierarchyStudy) -> Iterator[Row]:
    stream = study.stream
    n_tuning, n_testing = len(stream.tuning), len(stream.testing)
    if len(set(study.data.dates[stream.order])) < 2:
        raise Unsupported("the documents have no dates, or all the same one")
    if not n_testing:
        raise Unsupported(
            f"ten codes with {2 * EARLY} dated documents are needed for tuning, and more for testing, "
            f"but there are {n_tuning}"
        )
    for kept in KEPT:
        yield [str(kept), n_tuning, n_testing, *study.temporal[kept, "full"], *study.temporal[kept, "first_five"]]
    yield ["GT4", None, n_testing, None, study.by_code("f1")[stream.testing].mean(), None, None]


def _genes(study: HierarchyStudy) -> Iterator[Row]:
    if not study.genes:
        raise Unsupported("the labels name no genes: give a GAF, GPAD or gene2go file with --annotations")
    counts = study.gene_counts(study.genes)
    if not len(counts.known):
        raise Unsupported("no gene is linked to its documents")
    yield [len(counts.known), *_means([counts.micro()])]


def _codes(study: HierarchyStudy) -> Iterator[Row]:
    levels = [None if level == NO_LEVEL else level for level in study.levels]
    names, measures = map(study.vocabulary.name, study.data.codes), map(study.by_code, MEASURES)
    return zip(study.data.codes, names, levels, study.data.sizes, *measures, strict=True)


_ROWS: dict[str, Callable[[HierarchyStudy], Iterator[Row]]] = {
    "data": _data,
    "1": _no_threshold,
    "2": partial(_hierarchy_threshold, "atc"),
    "3": partial(_hierarchy_threshold, "ltc"),
    "4": _selection,
    "5": _code_threshold,
    "6": _by_level,
    "7": _by_positives,
    "8": _correlations,
    "9": _level_threshold,
    "10": partial(_relaxed, Counts.macro),
    "11": partial(_relaxed, Counts.micro),
    "12": _few_positives,
    "genes": _genes,
    "codes": _codes,
}


def _curve_plots(studies: Sequence[HierarchyStudy]) -> list[Plot]:
    """What moving the threshold does, beside the paper's two points: at its best threshold, and at 0."""
    by_threshold, by_recall = [], []
    shown = (GRID >= -1.2) & (GRID <= 0.2)
    for colour, study in enumerate(studies):
        curves = [outcome.curves.select(scored(outcome.curves)) for outcome in study.outcomes()]
        recall, precision, f = (np.mean([getattr(c, m).mean(0) for c in curves], axis=0) for m in MEASURES)
        points = [LAYOUTS["2"].paper["mean"][study.paper], [0, *LAYOUTS["1"].paper["all"][study.paper]]]
        thresholds, their_recall, their_precision, their_f = np.transpose(points).tolist()
        theirs = partial(Series, f"paper's {study.paper}", published=True, line=False, colour=colour)
        ours = partial(Series, study.name, colour=colour)
        by_threshold += [ours(GRID[shown].tolist(), f[shown].tolist()), theirs(thresholds, their_f)]
        by_recall += [ours(recall.tolist(), precision.tolist()), theirs(their_recall, their_precision)]
    title = "Precision against recall as the threshold moves (a code that is never assigned has precision 0)"
    return [
        Plot("F against the threshold, on the test parts", "threshold", "mean F", by_threshold),
        Plot(title, "mean recall", "mean precision", by_recall),
    ]


def _column_plot(
    table: Table, studies: Sequence[HierarchyStudy], title: str, y: str, ticks: list[str] | None = None
) -> Plot:
    """Plot column `y`, and the paper's beside it, against the column that follows the hierarchy."""
    x, series = table.header[1], []
    for colour, study in enumerate(studies):
        for label, column in (study.name, y), (f"paper's {study.paper}", f"paper_{y}"):
            rows = [row for row in table.records() if row["hierarchy"] == study.name and row[column] is not None]
            xs = [ticks.index(row[x]) if ticks else row[x] for row in rows]
            series.append(Series(label, xs, [row[column] for row in rows], column != y, colour=colour))
    return Plot(title, x, "mean F", series, ticks)


def _splits_and_mean(splits: list[list[float]]) -> Iterator[Row]:
    for number, figures in enumerate(splits, 1):
        yield [str(number), *figures]
    yield ["mean", *np.mean(splits, axis=0)]


def _macro(counts: Counts) -> list[float]:
    return _means([counts.macro()])


def _means(splits: Iterable[dict[str, float]]) -> list[float]:
    """The mean recall, precision and F."""
    means: list[float] = np.mean([[split[measure] for measure in MEASURES] for split in splits], axis=0).tolist()
    return means


def _levels(study: HierarchyStudy) -> list[tuple[int, NDArray[np.bool_]]]:
    """Each level, with a mask of its codes."""
    levels = [(level, study.levels == level) for level in np.unique(study.levels).tolist() if level != NO_LEVEL]
    if not levels:
        raise Unsupported("the vocabulary gives its codes no parents")
    return levels


def _commonest(sizes: Sequence[int]) -> int | None:
    return max(sorted(sizes), key=sizes.count) or None
