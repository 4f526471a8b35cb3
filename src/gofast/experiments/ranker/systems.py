"""Tuning and testing each of the systems that the paper compares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gofast.core.document import Document, batches
from gofast.core.scores import Scores
from gofast.lexical import MATCHERS, RANKERS, FusionSettings, Matcher, MatchSettings, Ranker
from gofast.lexical.matcher.entries import Entries
from gofast.lexical.ranker.fusion import Fusion
from gofast.lexical.ranker.tuning import TOP, Trial, best_of, judge, search, tune
from gofast.vocabulary import Vocabulary

Measures = dict[str, NDArray[np.float64]]  # Each has a value for each document.

BASELINE = FusionSettings(matching=replace(MATCHERS["paper"], scopes=()), noun_phrases=False)
REFITTED, DEFAULT = "gofast's default, refitted", "gofast's default"


@dataclass
class Part:
    """The share of the study that has one index and one tuning: a GO aspect, or all of another vocabulary."""

    name: str
    vocabulary: Vocabulary
    within: Sequence[str]
    tuning: list[Document]
    test: list[Document]
    knows_counts: bool  # Whether a system gives as many codes as each document has, instead of TOP.
    threads: int | None
    _matchers: dict[MatchSettings, tuple[Entries, Matcher]] = field(default_factory=dict)

    def measure(self, system: str) -> Measures:
        """Test a system, named as in the tables."""
        limits = self._limits(self.test)
        top = max(TOP, *limits)
        judged = judge(Scores.stack([*self._scores(system, top)]), self.test, limits)
        measures = judged.ranking([*range(1, TOP + 1), top])
        found = np.bincount(judged.scores.rows[judged.correct], minlength=len(self.test)).astype(np.float64)
        return measures | {"found": found, "P0": measures[f"IP0@{top}"], "MAP": measures[f"MAP@{top}"]}

    @cached_property
    def trials(self) -> list[Trial]:
        return self._search(BASELINE)

    @property
    def tuned(self) -> FusionSettings:
        return best_of(self.trials)

    def _scores(self, system: str, top: int) -> Iterator[Scores]:
        """The scores of each batch of the test documents."""
        if system in (REFITTED, DEFAULT):
            chosen = RANKERS["default"]
            if system == REFITTED:
                chosen = tune(self.vocabulary, self.tuning, within=self.within, threads=self.threads)
            ranker = Ranker(self.vocabulary, chosen, within=self.within)
            return (ranker.score(batch, top, threads=self.threads) for batch in batches(self.test))
        settings = self._settings(system)
        entries, matcher = self._compiled(settings.matching)
        fusion = Fusion.of_entries(entries, matcher, settings)
        return (
            fusion.score(batch, matcher.mentions(batch, self.threads), top, self.threads)
            for batch in batches(self.test)
        )

    def _settings(self, system: str) -> FusionSettings:
        match system.split():
            case ["REx"]:
                return replace(BASELINE, modules="matcher")
            case ["VS", "tuned"]:
                return best_of(self._search(replace(BASELINE, modules="space")))
            case ["VS", weighting]:
                return replace(BASELINE, modules="space", weighting=weighting)
            case ["VS", "+", "REx", weighting]:
                return best_of(trial for trial in self.trials if trial.settings.weighting == weighting)
            case words:
                matching = MATCHERS["paper"] if "T" in words else BASELINE.matching
                return replace(self.tuned, matching=matching, noun_phrases="NP" in words)

    def _search(self, settings: FusionSettings) -> list[Trial]:
        entries, matcher = self._compiled(settings.matching)
        return list(search(entries, matcher, settings, self.tuning, self.threads, self._limits(self.tuning)))

    def _limits(self, documents: Sequence[Document]) -> list[int]:
        return [len(document.codes) if self.knows_counts else TOP for document in documents]

    def _compiled(self, matching: MatchSettings) -> tuple[Entries, Matcher]:
        if matching not in self._matchers:
            entries = Entries.of(self.vocabulary, matching, self.within)
            self._matchers[matching] = entries, Matcher.of_entries(entries, matching)
        return self._matchers[matching]
