"""From labelled documents to the paper's Tables 2 to 5."""

from __future__ import annotations

import random
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.evaluation.splits import k_folds
from gofast.experiments.plots import Plot, Series
from gofast.experiments.ranker.systems import DEFAULT, REFITTED, Measures, Part
from gofast.experiments.report import Cell, Report, Table
from gofast.lexical.matcher.entries import codes_within
from gofast.lexical.ranker.tuning import K_CHOICES, TOP, WEIGHTINGS, with_codes_among
from gofast.vocabulary import Vocabulary
from gofast.vocabulary.go import ASPECTS

PAPER = "Ruch (2006), Bioinformatics 22(6)"
FEWEST = 5  # The fewest documents for tuning, and for testing.

_PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
_MODULES = ("REx", "VS ltc.atn", "VS ltc.lnn", "VS tuned")
_TABLES = {
    "2": ("Each module alone", _MODULES),
    "3": ("Each module alone, averaged over GO's aspects", _MODULES),
    "4": ("The fusion of the two modules", ("VS + REx ltc.atn", "VS + REx ltc.lnn")),
    "5": (
        "Synonyms and noun phrases",
        ("Baseline", "Baseline + T", "Baseline + NP", "Baseline + T + NP", REFITTED, DEFAULT),
    ),
}
_COMPARISONS = (
    ("REx", "VS tuned"),
    ("Baseline", "REx"),
    ("Baseline", "VS tuned"),
    ("Baseline + T", "Baseline"),
    ("Baseline + NP", "Baseline"),
    ("Baseline + T + NP", "Baseline + T"),
    (DEFAULT, "Baseline + T"),
    (DEFAULT, "Baseline + T + NP"),
)
_INTRODUCTION = (
    "REx is the term matcher and VS the vector space, with SMART weightings for the terms and for the documents. The "
    "baseline is their fusion on the terms' names, T adds synonyms, and NP lowers the terms that are not a whole noun "
    "phrase. The weighting and k are chosen on the tuning documents, and every figure comes from the test documents."
)

Results = Mapping[str, Sequence[Measures]]  # For each system, its measures on each part.


@dataclass(frozen=True)
class Settings:
    hierarchies: tuple[str, ...] = ()  # All, if empty.
    tables: tuple[str, ...] = ()  # Those that suit the vocabulary, if empty.
    tuning_documents: int = 500  # At most, and never more than half of all.
    test_documents: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        if unknown := set(self.tables) - set(_TABLES):
            raise InputError(f"the study has tables {', '.join(_TABLES)}; got {min(unknown)}")
        if min(self.tuning_documents, self.test_documents) < FEWEST:
            raise InputError(f"tuning and testing each need {FEWEST} documents or more")


def run_study(
    documents: Iterable[Document],
    vocabulary: Vocabulary,
    settings: Settings,
    *,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Report:
    """Repeat the study. For GO, each aspect has its own index, and a system gives as many codes as a document has."""
    is_go = bool(vocabulary.hierarchies) and set(vocabulary.hierarchies) <= ASPECTS.keys()
    report = Report("Ranking codes by their names", _INTRODUCTION, PAPER, asdict(settings))
    parts = list(_parts(documents, vocabulary, settings, is_go, threads, report))
    tables = _chosen_tables(settings, is_go, report)
    if not parts:
        return report
    systems = list(dict.fromkeys(system for _, named in tables.values() for system in named))
    if not find_spec("textblob") and "5" in tables:
        report.skip("noun phrases", "they need a tagger: pip install 'gofast[phrases]'")
        systems = [system for system in systems if "NP" not in system]
    results: dict[str, list[Measures]] = {}
    with progress.step("Tuning and testing", len(systems)) as advance:
        for system in systems:
            try:
                results[system] = [part.measure(system) for part in parts]
            except InputError as error:
                report.skip(system, str(error))
            advance(len(results))

    figures = _PUBLISHED["go"] if is_go else _PUBLISHED["mesh"] if vocabulary.check_tags else {}
    report.add(_data_table(parts))
    for number, (title, named) in tables.items():
        report.add(
            _results_table(number, title, [system for system in named if system in results], results, figures, is_go)
        )
    if "5" in tables and not is_go:
        report.add(_precision_plot(results))
    report.add(_sign_tests(results))
    if tables.keys() & {"4", "5"} and results:
        report.add(_tuning_table(parts))
        report.settings = {
            **report.settings,
            "tuned": {part.name: f"{part.tuned.weighting}, k = {part.tuned.k:g}" for part in parts},
        }
    return report


def split(
    documents: Iterable[Document], vocabulary: Vocabulary, settings: Settings
) -> tuple[list[Document], list[Document]]:
    """Draw the tuning and the test documents from those with a code in the chosen hierarchies.

    The two sets share no text, and do not depend on the order in which the documents came.
    """
    documents = with_codes_among(documents, codes_within(vocabulary, _chosen_hierarchies(vocabulary, settings)))
    if len({document.text for document in documents}) < 2 * FEWEST:
        raise InputError(f"the study needs {2 * FEWEST} labelled documents or more; got {len(documents)}")
    tuning, test = next(k_folds(sorted(documents, key=lambda each: (each.id, each.text)), 2, settings.seed))
    for half in (tuning, test):
        random.Random(settings.seed).shuffle(half)
    return tuning[: settings.tuning_documents], test[: settings.test_documents]


def _chosen_hierarchies(vocabulary: Vocabulary, settings: Settings) -> list[str]:
    return list(dict.fromkeys(map(vocabulary.find_hierarchy, settings.hierarchies)))


def _parts(
    documents: Iterable[Document],
    vocabulary: Vocabulary,
    settings: Settings,
    is_go: bool,
    threads: int | None,
    report: Report,
) -> Iterator[Part]:
    chosen, halves = _chosen_hierarchies(vocabulary, settings), split(documents, vocabulary, settings)
    for within in [[name] for name in chosen or vocabulary.hierarchies] if is_go else [chosen]:
        name = " + ".join(within) or "all"
        tuning, test = (with_codes_among(half, codes_within(vocabulary, within)) for half in halves)
        if min(len(tuning), len(test)) < FEWEST:
            report.skip(name, f"it has {len(tuning)} tuning and {len(test)} test documents, and needs {FEWEST} of each")
        else:
            yield Part(name, vocabulary, within, tuning, test, is_go, threads)


def _chosen_tables(settings: Settings, is_go: bool, report: Report) -> dict[str, tuple[str, tuple[str, ...]]]:
    unsuited, reason = ("2", "for GO the paper's table is 3") if is_go else ("3", "it is for GO: see table 2")
    if unsuited in settings.tables or not settings.tables:
        report.skip(f"Table {unsuited}", reason)
    return {n: table for n, table in _TABLES.items() if n in (settings.tables or _TABLES) and n != unsuited}


def _mean(parts: Sequence[Measures], measure: str) -> float:
    return float(np.mean([part[measure].mean() for part in parts]))


def _data_table(parts: Sequence[Part]) -> Table:
    rows: list[list[Cell]] = [
        [part.name, len(part.tuning), len(part.test), sum(len(each.codes) for each in part.test)] for part in parts
    ]
    return Table("data", "The data", ["hierarchy", "tuning_documents", "test_documents", "relevant_codes"], rows)


def _results_table(
    number: str, title: str, systems: Sequence[str], results: Results, figures: Mapping[str, list[Cell]], is_go: bool
) -> Table:
    header = ["system", "relevant_retrieved", "P0", "P@1", "MAP"]
    rows: list[list[Cell]] = [
        [
            system,
            int(sum(part["found"].sum() for part in results[system])),
            *(_mean(results[system], measure) for measure in header[2:]),
        ]
        for system in systems
    ]
    if figures.keys() & set(systems):
        header += ["paper_relevant_retrieved", "paper_P0", "paper_MAP"]
        for system, row in zip(systems, rows, strict=True):
            row += figures.get(system, (None, None, None))
    note = "Each system gives " + ("as many codes as a document has in an aspect." if is_go else f"{TOP} codes.")
    note += " P0 is the interpolated precision at recall 0: the best precision at any rank."
    if DEFAULT in systems:
        note += (
            " The default's weights ship with gofast, and were fitted on 500 MeSH citations and 133 GO abstracts,"
            " which your test documents could include. The row above it refits them on the tuning documents."
        )
    return Table(f"table{number}", f"Table {number}. {title}", header, rows, note)


def _precision_plot(results: Results) -> Plot:
    def curve(system: str, letter: str) -> list[float]:
        return [_mean(results[system], f"{letter}@{k}") for k in range(1, TOP + 1)]

    series = [
        Series(system, curve(system, "R"), curve(system, "P"))
        for system in ("REx", "VS tuned", "Baseline", "Baseline + T + NP", DEFAULT)
        if system in results
    ]
    return Plot(f"Precision against recall, for the best 1 to {TOP} codes", "Recall", "Precision", series)


def _sign_tests(results: Results) -> Table:
    from scipy.stats import binomtest

    rows: list[list[Cell]] = []
    for system, other in _COMPARISONS:
        if system in results and other in results:
            gains = np.concatenate([a["MAP"] - b["MAP"] for a, b in zip(results[system], results[other], strict=True)])
            better, worse = int((gains > 1e-9).sum()), int((gains < -1e-9).sum())
            p = binomtest(better, better + worse).pvalue if better + worse else 1.0
            rows.append([system, other, better, worse, len(gains) - better - worse, p])
    note = "Two-sided, on each test document's average precision."
    return Table("sign_tests", "Sign tests", ["system", "against", "better", "worse", "equal", "p"], rows, note)


def _tuning_table(parts: Sequence[Part]) -> Table:
    rows: list[list[Cell]] = [
        [
            part.name,
            weighting,
            *(trial.mean_average_precision for trial in part.trials if trial.settings.weighting == weighting),
        ]
        for part in parts
        for weighting in WEIGHTINGS
    ]
    header = ["hierarchy", "weighting", *(f"k={k:g}" for k in K_CHOICES)]
    return Table(
        "tuning", "The search for the weighting and k", header, rows, "The baseline's MAP on the tuning documents."
    )
