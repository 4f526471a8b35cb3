"""Tuning either ranker on a small labelled set."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.scores import Scores
from gofast.lexical.matcher.entries import Entries, as_names, codes_within
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.ranker.fitting import Examples, calibrate, fit_factors
from gofast.lexical.ranker.fusion import Fusion
from gofast.lexical.ranker.learned_ranker import shipped_weights
from gofast.lexical.settings import AnyRankerSettings, FusionSettings, RankerSettings, ranker_settings
from gofast.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gofast.evaluation.metrics import Judged

WEIGHTINGS = tuple(map(".".join, product(("ltc", "atc", "lnc", "ltn"), ("atn", "ltn", "lnn", "ann"))))
K_CHOICES = (1.0, 10.0, 1e2, 1e4, 1e8, 1e16)  # The steps are wide because k is under a logarithm.
TOP = 15


class Trial(NamedTuple):
    settings: FusionSettings
    mean_average_precision: float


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

    chosen, names = ranker_settings(settings), as_names(within)
    resolved = labelled(documents, vocabulary=vocabulary, keep_unlabelled=True)
    usable = with_codes_among(resolved, codes_within(vocabulary, names))
    if not usable:
        raise InputError("no document has a code of the vocabulary to tune on")
    if isinstance(chosen, RankerSettings):
        examples = Examples.of(vocabulary, usable, chosen, names, threads)
        known = (chosen.weights or shipped_weights(vocabulary)).factors
        factors = fit_factors([examples], {name: known.get(name, 0.0) for name in examples.values})
        return replace(chosen, weights=calibrate([examples], factors))

    entries = Entries.of(vocabulary, chosen.matching, names)
    return best_of(search(entries, Matcher.of_entries(entries, chosen.matching), chosen, usable, threads))


def search(
    entries: Entries,
    matcher: Matcher,
    settings: FusionSettings,
    documents: Sequence[Document],
    threads: int | None,
    limits: Sequence[int] = (TOP,),
) -> Iterator[Trial]:
    """Try every weighting with every k. `limits` is how many codes count: one number, or one for each document."""
    mentions, top = matcher.mentions(documents, threads), max(TOP, *limits)
    for weighting in WEIGHTINGS:
        fusion = Fusion.of_entries(entries, matcher, replace(settings, weighting=weighting))
        rankings = fusion.scores_for_each_k(documents, mentions, top, K_CHOICES, threads)
        for k, scores in zip(K_CHOICES, rankings, strict=True):
            precisions = judge(scores, documents, limits).ranking([top])[f"MAP@{top}"]
            yield Trial(replace(fusion.settings, k=k), float(precisions.mean()))


def best_of(trials: Iterable[Trial]) -> FusionSettings:
    return max(trials, key=lambda trial: trial.mean_average_precision).settings


def judge(scores: Scores, documents: Sequence[Document], limits: Sequence[int]) -> Judged:
    """Set each document's best codes, as many as its limit, beside its labels."""
    from gofast.evaluation.metrics import Judged

    kept = scores.ranks <= np.broadcast_to(limits, len(documents))[scores.rows]
    return Judged.of(scores.keep(kept), [document.codes for document in documents])


def with_codes_among(documents: Iterable[Document], codes: Container[str]) -> list[Document]:
    """The documents that have one of these codes, less their other codes."""
    narrowed = (replace(each, codes=tuple(code for code in each.codes if code in codes)) for each in documents)
    return [document for document in narrowed if document.codes]
