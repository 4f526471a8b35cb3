"""Codes from their names alone: the term matcher, and the ranker that is built on it."""

from gofast.lexical.matcher.matcher import Match, Matcher
from gofast.lexical.ranker.learned_ranker import Signals
from gofast.lexical.ranker.ranker import Ranker
from gofast.lexical.ranker.tuning import tune
from gofast.lexical.settings import MATCHERS, RANKERS, FusionSettings, MatchSettings, RankerSettings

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
