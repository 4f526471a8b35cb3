"""A vocabulary as a list of strings to look for. Each name, synonym, variant and cue of a code is one entry."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from gofast.core.errors import InputError
from gofast.lexical.cues import CUES
from gofast.lexical.matcher.term_variants import Variant, variants_of
from gofast.lexical.settings import MatchSettings
from gofast.vocabulary import Term, Vocabulary
from gofast.vocabulary.go import OBSOLETION_CANDIDATE, ROOTS

SOURCES = ("NAME", "EXACT", "NARROW", "RELATED", "BROAD", "CUE")  # The closest to the term's meaning first.
INEXACT, CUE = SOURCES.index("NARROW"), SOURCES.index("CUE")
_SHORTEST_INEXACT = 3  # Characters. GO's E1 and E2 are enzymes of methionine salvage, which texts hardly ever mean.


@dataclass(frozen=True)
class Entries:
    """The entries of one code are together, and those closest to its name come first."""

    terms: list[Term]
    texts: Sequence[str]  # What is looked for.
    synonyms: Sequence[str]  # What the vocabulary itself has.
    columns: NDArray[np.int32]  # Into the terms.
    sources: NDArray[np.uint8]  # Into SOURCES.
    variants: NDArray[np.uint8]  # Values of Variant.

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        settings: MatchSettings,
        within: Iterable[str] = (),
        *,
        suggestible: bool = True,
        cues: bool = False,
    ) -> Entries:
        """The entries of the suggestible terms, or else of all live ones but GO's roots and obsoletion candidates.

        Raises InputError if there are none.
        """
        terms = _chosen_terms(vocabulary, within, suggestible)
        in_capitals = settings.variants and _is_in_capitals(terms)
        owners = _owners(vocabulary) if settings.settle_synonyms else {}
        rows: list[tuple[str, str, int, int, int]] = []
        for column, term in enumerate(terms):
            found = [(Variant.SAME, CUE, cue, cue) for cue in CUES.get(term.code, ()) if cues]
            for source, synonym in _strings(term):
                if not _is_wanted(source, synonym, term.code, settings, owners):
                    continue
                written = synonym.lower() if in_capitals else synonym
                for text, variant in variants_of(written) if settings.variants else [(synonym, Variant.SAME)]:
                    if source < INEXACT or variant == Variant.SAME:
                        found.append((variant, source, text, synonym))
            distinct: dict[str, tuple[str, str, int, int, int]] = {}
            for variant, source, text, synonym in sorted(found, key=itemgetter(0, 1)):
                distinct.setdefault(text, (text, synonym, column, source, variant))
            rows += distinct.values()
        if not any(character.isalnum() for row in rows for character in row[0]):
            raise InputError("the vocabulary's terms have no names to look for: it needs a column of names")
        texts, synonyms, columns, sources, kinds = zip(*rows, strict=True)
        return cls(
            terms, texts, synonyms, np.array(columns, np.int32), np.array(sources, np.uint8), np.array(kinds, np.uint8)
        )


def as_names(within: Iterable[str]) -> list[str]:
    return [within] if isinstance(within, str) else list(within)


def codes_within(vocabulary: Vocabulary, within: Iterable[str]) -> Container[str]:
    """The codes of these parts of the vocabulary, or all of them if no part is named."""
    return vocabulary.select(within) if within else vocabulary


def _chosen_terms(vocabulary: Vocabulary, within: Iterable[str], suggestible: bool) -> list[Term]:
    if not isinstance(vocabulary, Vocabulary):
        raise InputError(f"expected a Vocabulary, got a {type(vocabulary).__name__}: for a file, use load(path)")
    chosen = codes_within(vocabulary, within)
    offered = vocabulary.suggestible if suggestible else vocabulary
    terms = [
        term
        for code, term in offered.items()
        if code in chosen and not term.obsolete and code not in ROOTS and OBSOLETION_CANDIDATE not in term.subsets
    ]
    if not terms:
        raise InputError(f"the {'chosen part of the ' if within else ''}vocabulary has no term that can be suggested")
    return terms


def _strings(term: Term) -> list[tuple[int, str]]:
    name = [(0, term.name)] if term.name else []
    return name + [(SOURCES.index(synonym.scope), synonym.text) for synonym in term.synonyms]


def _is_wanted(source: int, synonym: str, code: str, settings: MatchSettings, owners: dict[str, str]) -> bool:
    if (
        source >= INEXACT
        and settings.settle_synonyms
        and (len(synonym) < _SHORTEST_INEXACT or owners.get(synonym.lower(), code) != code)
    ):
        return False
    return source == 0 or SOURCES[source] in settings.scopes


def _owners(vocabulary: Vocabulary) -> dict[str, str]:
    """For each inexact synonym, the code that has the best claim to it: by scope, then by the fewest ancestors."""
    live = [term for term in vocabulary.values() if not term.obsolete]
    inexact = {synonym.text.lower() for term in live for synonym in term.synonyms if synonym.scope != "EXACT"}
    claims = defaultdict(list)
    for term in live if inexact else ():
        for source, text in _strings(term):
            if text.lower() in inexact:
                claims[text.lower()].append((source, term.code))
    return {
        text: min(claimants, key=lambda claim: (claim[0], len(vocabulary.ancestors(claim[1]))))[1]
        for text, claimants in claims.items()
        if len(claimants) > 1
    }


def _is_in_capitals(terms: list[Term]) -> bool:
    """Whether most names are in capitals, as in some classifications. Capitals then do not mark an acronym."""
    phrases = [term.name.isupper() for term in terms if " " in term.name]
    return sum(phrases) > len(phrases) / 2
