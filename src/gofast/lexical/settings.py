"""The matcher's and the ranker's settings, and the names of the usual ones."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar, get_args

import msgspec

from gofast.core.errors import InputError
from gofast.features.weighting import check_scheme
from gofast.io.saving import replacing
from gofast.vocabulary.term import Scope

SCOPES: tuple[Scope, ...] = get_args(Scope)
MAX_INSERTIONS = 4
MAX_COST = 100

Settings = TypeVar("Settings")


class MatchSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What counts as a mention of a term. docs/ranker.md has an example of each."""

    scopes: tuple[Scope, ...] = ("EXACT", "NARROW", "RELATED")  # The synonyms that are matched, beside the names.
    # An inexact synonym goes to the closest or most general of the codes that have it, and to none if it is very short.
    settle_synonyms: bool = True
    window: int = 0  # The most words that a mention may span; 0 for any number.
    insertions: int = 2  # Words that may come between the term's, at a cost of 1 each.
    deletions: bool = True  # Instead, one may be missing from a term of three content words or more, at a cost of 2.
    guard_deletions: bool = True  # Delete only an inner word that is no number, no negation and not the rarest.
    character_edits: bool = True  # One typo in a word of more than eight letters, at a cost of 1.
    variants: bool = True  # Plurals, British spellings, Greek letters, dashes, word order; acronyms need their case.
    derivations: bool = True  # With variants, a verb or an adjective matches its noun, at a cost of 1.
    abbreviations: bool = True  # An abbreviation that the text defines matches as its long form does.
    max_cost: int = 2
    overlaps: bool = False  # Also give the mentions that a longer or cheaper one overrules.

    def __post_init__(self) -> None:
        for name, most in (("window", 2**31 - 1), ("insertions", MAX_INSERTIONS), ("max_cost", MAX_COST)):
            if not (isinstance(value := getattr(self, name), int) and 0 <= value <= most):
                raise InputError(f"{name} must be a whole number from 0 to {most:,}; got {value!r}")
        if not set(self.scopes) <= set(SCOPES):
            raise InputError(f"scopes must be some of {', '.join(SCOPES)}; got {self.scopes!r}")


_LITERAL = MatchSettings(
    scopes=SCOPES,
    settle_synonyms=False,
    insertions=0,
    deletions=False,
    guard_deletions=False,
    character_edits=False,
    variants=False,
    derivations=False,
    abbreviations=False,
    max_cost=MAX_COST,
    overlaps=True,
)

MATCHERS = {
    "default": MatchSettings(),
    "paper": msgspec.structs.replace(_LITERAL, window=5, insertions=2, deletions=True, character_edits=True),
    "exact": _LITERAL,
}


class Weights(msgspec.Struct, frozen=True):
    """The default ranker's linear model, and the logistic regression that turns its sums into probabilities.

    A candidate's sum is that of its features times their factors. Its log-odds of being right are
    `slope * sum + best_slope * (the highest sum in the document) + intercept`.
    """

    factors: dict[str, float]  # By the name of a signal or of an entry's feature. A missing one is 0.
    slope: float
    best_slope: float = msgspec.field(name="rivalry")  # Saved rankers and models hold it under that name.
    intercept: float
    threshold: float


class RankerSettings(msgspec.Struct, frozen=True, kw_only=True, tag="weighted", forbid_unknown_fields=True):
    """The default ranker, which weighs many signals from the matcher and the vector space."""

    matching: MatchSettings = MatchSettings(scopes=SCOPES, overlaps=True)
    weighting: str = "ltc.atn"  # SMART triplets for the terms and for the documents.
    cues: bool = True  # Also match the words that imply a MeSH check tag or a common GO term: "patients" for Humans.
    weights: Weights | None = None  # None takes those that ship: for GO, for MeSH, or for any other vocabulary.

    def __post_init__(self) -> None:
        _check_weighting(self.weighting)


class FusionSettings(msgspec.Struct, frozen=True, kw_only=True, tag="fusion", forbid_unknown_fields=True):
    """Ruch's ranker. Without synonyms, `matching.scopes` is empty."""

    matching: MatchSettings = MATCHERS["paper"]
    weighting: str = "ltc.atn"
    modules: Literal["both", "matcher", "space"] = "both"
    k: float = 1e8  # Of equation 1, where it is under a logarithm. On MeSH, no larger value gains much.
    noun_phrases: bool = True  # Equation 2. It needs gofast[phrases].
    assigned: int = 15  # The scores have no scale, so this many of each document's best codes are assigned.

    def __post_init__(self) -> None:
        _check_weighting(self.weighting)
        if self.modules not in ("both", "matcher", "space"):
            raise InputError(f"modules must be both, matcher or space; got {self.modules!r}")
        if not 1 <= self.k < math.inf:
            raise InputError(f"k must be 1 or more, or a match could lower a score; got {self.k}")
        if self.assigned < 0:
            raise InputError(f"assigned must not be negative; got {self.assigned}")


def _check_weighting(weighting: str) -> None:
    if weighting.count(".") != 1:
        raise InputError(f"weighting must be two SMART triplets, such as ltc.atn; got {weighting!r}")
    for scheme in weighting.split("."):
        check_scheme(scheme)


AnyRankerSettings = RankerSettings | FusionSettings

RANKERS: dict[str, AnyRankerSettings] = {
    "default": RankerSettings(),
    "paper": FusionSettings(),
    "paper-fusion": FusionSettings(noun_phrases=False),
    "paper-matcher": FusionSettings(modules="matcher", noun_phrases=False),
    "paper-space": FusionSettings(modules="space", noun_phrases=False),
}


def named(settings: str | Settings, presets: Mapping[str, Settings]) -> Settings:
    """The settings themselves, or the preset with that name."""
    if isinstance(settings, str) and settings in presets:
        return presets[settings]
    if isinstance(settings, str) or type(settings) not in map(type, presets.values()):
        raise InputError(f"there are no settings {settings!r}; the named ones are {', '.join(presets)}")
    return settings


def ranker_settings(settings: str | os.PathLike[str] | AnyRankerSettings) -> AnyRankerSettings:
    """As `named`, and also the settings in a file that `save_settings` wrote."""
    if isinstance(settings, os.PathLike) or (
        isinstance(settings, str) and settings not in RANKERS and Path(settings).is_file()
    ):
        try:
            return msgspec.json.decode(Path(settings).read_text("utf-8-sig", "replace"), type=AnyRankerSettings)
        except msgspec.DecodeError as error:
            raise InputError.at(settings, None, f"not a ranker's settings: {error}") from None
    return named(settings, RANKERS)


def save_settings(settings: AnyRankerSettings, path: str | os.PathLike[str]) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(settings)) + b"\n")
