"""Tuning and testing every system on one index: a GO aspect, or all of another vocabulary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gofast.core.document import Document, batches
from gofast.core.scores import Scores
from gofast.evaluation.metrics import Judged
from gofast.lexical import MATCHERS, FusionSettings, Matcher, Ranker
from gofast.lexical.matcher.entries import Entries
from gofast.lexical.ranker.fusion import Fusion
from gofast.lexical.ranker.tuning import TOP, Trial, search, tune
from gofast.lexical.settings import SCOPES, AnyRankerSettings
from gofast.vocabulary import Vocabulary

Measures = dict[str, NDArray[np.float64]]  # Each has a value for each document.

BASELINE = FusionSettings(matching=replace(MATCHERS["paper"], scopes=()), noun_phrases=False)
REFITTED, DEFAULT = "gofast's default, refitted", "gofast's default"


@dataclass
class Part:
    name: str
    vocabulary: Vocabulary
    within: Sequence[str]
    tuning: list[Document]
    test: list[Document]
    told: bool  # Whether a system is told how many codes each document has, and gives that many instead of 15.
    threads: int | None

    def measure(self, system: str) -> Measures:
        """Test a system, named as in the tables."""
        top = self._top(self.test)
        scores = Scores.stack(list(self._scores(system, top)))
        judged = self._judge(scores, self.test)
        measures = judged.ranking([*range(1, TOP + 1), top])
        found = np.bincount(judged.scores.rows[judged.correct], minlength=len(self.test)).astype(np.float64)
        return measures | {"found": found, "P0": measures[f"IP0@{top}"], "MAP": measures[f"MAP@{top}"]}

    @cached_property
    def trials(self) -> list[Trial]:
        return self._search(BASELINE)

    @cached_property
    def tuned(self) -> FusionSettings:
        return max(self.trials, key=lambda trial: trial.quality).settings

    @cached_property
    def refitted(self) -> AnyRankerSettings:
        return tune(self.vocabulary, self.tuning, within=self.within, threads=self.threads)

    def _scores(self, system: str, top: int) -> Iterator[Scores]:
        """Of each batch of the test documents."""
        if system in (REFITTED, DEFAULT):
            ranker = Ranker(self.vocabulary, self.refitted if system == REFITTED else "default", within=self.within)
            return (ranker.score(batch, top, threads=self.threads) for batch in batches(self.test))
        settings = self._settings(system)
        entries, matcher = self._synonyms if settings.matching.scopes else self._names
        fusion = Fusion.of_entries(entries, matcher, settings)
        return (
            fusion.score(batch, matcher.mentions(batch, self.threads), top, self.threads)
            for batch in batches(self.test)
        )

    def _settings(self, system: str) -> FusionSettings:
        words = system.split()
        if system == "REx":
            return replace(BASELINE, modules="matcher")
        if system == "VS tuned":
            return max(self._search(replace(BASELINE, modules="space")), key=lambda trial: trial.quality).settings
        if words[:2] == ["VS", "+"]:
            weighted = [trial for trial in self.trials if trial.settings.weighting == words[-1]]
            return max(weighted, key=lambda trial: trial.quality).settings
        if words[0] == "VS":
            return replace(BASELINE, modules="space", weighting=words[-1])
        matching = replace(BASELINE.matching, scopes=SCOPES if "T" in words else ())
        return replace(self.tuned, matching=matching, noun_phrases="NP" in words)

    def _search(self, settings: FusionSettings) -> list[Trial]:
        top = self._top(self.tuning)

        def quality(scores: Scores) -> float:
            return float(self._judge(scores, self.tuning).ranking([top])[f"MAP@{top}"].mean())

        return list(search(*self._names, settings, self.tuning, quality, top, self.threads))

    def _top(self, documents: Sequence[Document]) -> int:
        return max(TOP, *(len(document.codes) for document in documents)) if self.told else TOP

    def _judge(self, scores: Scores, documents: Sequence[Document]) -> Judged:
        limits = np.array([len(document.codes) if self.told else TOP for document in documents])
        return Judged.of(scores.keep(scores.ranks <= limits[scores.rows]), [document.codes for document in documents])

    @cached_property
    def _names(self) -> tuple[Entries, Matcher]:
        entries = Entries.of(self.vocabulary, BASELINE.matching, self.within)
        return entries, Matcher.of_entries(entries, BASELINE.matching)

    @cached_property
    def _synonyms(self) -> tuple[Entries, Matcher]:
        entries = Entries.of(self.vocabulary, MATCHERS["paper"], self.within)
        return entries, Matcher.of_entries(entries, MATCHERS["paper"])
