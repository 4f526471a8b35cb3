"""Tuning either ranker on a small labelled set."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.scores import Scores
from gofast.lexical.matcher.entries import Entries, as_names
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.ranker.fitting import Examples, calibrate, fit_factors
from gofast.lexical.ranker.fusion import Fusion
from gofast.lexical.ranker.learned_ranker import shipped_weights
from gofast.lexical.settings import AnyRankerSettings, FusionSettings, RankerSettings, ranker_settings
from gofast.vocabulary import Vocabulary

WEIGHTINGS = tuple(map(".".join, product(("ltc", "atc", "lnc", "ltn"), ("atn", "ltn", "lnn", "ann"))))
K_CHOICES = (1.0, 10.0, 1e2, 1e4, 1e8, 1e16)  # k is under a logarithm.
TOP = 15


class Trial(NamedTuple):
    settings: FusionSettings
    quality: float


def tune(
    vocabulary: Vocabulary,
    documents: Iterable[Document],
    settings: str | AnyRankerSettings = "default",
    *,
    within: Iterable[str] = (),
    threads: int | None = None,
) -> AnyRankerSettings:
    """Settings that suit these labelled documents, of which a few hundred are enough.

    The default ranker gets new weights and a new threshold. The paper's gets the weighting and k with the best MAP@15.
    """
    from gofast.corpus.labelled import labelled
    from gofast.evaluation.metrics import Judged

    chosen, names = ranker_settings(settings), as_names(within)
    resolved = labelled(documents, vocabulary=vocabulary, keep_unlabelled=True)
    usable = with_codes_among(resolved, vocabulary, names)
    if not usable:
        raise InputError("no document has a code of the vocabulary to tune on")
    if isinstance(chosen, RankerSettings):
        examples = Examples.of(vocabulary, usable, chosen, names, threads)
        known = (chosen.weights or shipped_weights(vocabulary)).factors
        factors = fit_factors([examples], {name: known.get(name, 0.0) for name in examples.values})
        return replace(chosen, weights=calibrate([examples], factors))

    def quality(scores: Scores) -> float:
        return float(Judged.of(scores, [document.codes for document in usable]).ranking([TOP])[f"MAP@{TOP}"].mean())

    entries = Entries.of(vocabulary, chosen.matching, names)
    trials = search(entries, Matcher.of_entries(entries, chosen.matching), chosen, usable, quality, TOP, threads)
    return max(trials, key=lambda trial: trial.quality).settings


def search(
    entries: Entries,
    matcher: Matcher,
    settings: FusionSettings,
    documents: Sequence[Document],
    quality: Callable[[Scores], float],
    top: int,
    threads: int | None,
) -> Iterator[Trial]:
    """Try every weighting with every k."""
    mentions = matcher.mentions(documents, threads)
    for weighting in WEIGHTINGS:
        fusion = Fusion.of_entries(entries, matcher, replace(settings, weighting=weighting))
        rankings = fusion.scores_for_each_k(documents, mentions, top, K_CHOICES, threads)
        for k, scores in zip(K_CHOICES, rankings, strict=True):
            yield Trial(replace(fusion.settings, k=k), quality(scores))


def with_codes_among(documents: Iterable[Document], vocabulary: Vocabulary, within: Sequence[str]) -> list[Document]:
    """The documents that have a code in these parts of the vocabulary, or in all of it, each with no others."""
    codes = vocabulary.select(within) if within else vocabulary
    narrowed = (replace(each, codes=tuple(code for code in each.codes if code in codes)) for each in documents)
    return [document for document in narrowed if document.codes]
