"""Codes from their names alone: the term matcher, and the ranker that is built on it."""

from gofast.lexical.matcher import Match, Matcher
from gofast.lexical.ranker import Ranker
from gofast.lexical.settings import MATCHERS, RANKERS, FusionSettings, MatchSettings, RankerSettings
from gofast.lexical.tuning import tune
from gofast.lexical.weighted import Signals

__all__ = [
    "MATCHERS",
    "RANKERS",
    "FusionSettings",
    "Match",
    "MatchSettings",
    "Matcher",
    "Ranker",
    "RankerSettings",
    "Signals",
    "tune",
]
