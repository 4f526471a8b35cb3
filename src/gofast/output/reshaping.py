"""Moving suggestions along the hierarchy: to the most specific codes, up to all ancestors, or onto a slim."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.pairs import among, distinct, expand, pack, unpack
from gofast.core.scorer import DEFAULT_TOP, Scorer
from gofast.core.scores import Scores
from gofast.vocabulary import Vocabulary, go


class Reshaped(Scorer):
    """Another scorer's suggestions, reshaped after they are cut to `top`: a list can come out shorter or longer.

    slim: a subset's name, a vocabulary, or a list of these and of codes. Each suggestion is replaced by the nearest of
        their codes, itself or above it.
    ancestors: add every code above a suggested one; with a slim, every one that is in it.
    most_specific: keep no code together with a descendant. An assigned code never gives way to an unassigned one.
        MeSH's check tags stay, as indexers keep Adult beside Middle Aged.

    A code that stands for others has the best of their scores, and is assigned if any of them is. The detail `via`
    names the one whose score and evidence it has.
    """

    def __init__(
        self,
        scorer: Scorer,
        *,
        slim: str | Vocabulary | Iterable[str | Vocabulary] | None = None,
        ancestors: bool = False,
        most_specific: bool = False,
    ) -> None:
        vocabulary = scorer.vocabulary
        if ancestors and most_specific:
            raise InputError("ancestors cannot be added when only the most specific codes are kept")
        if not vocabulary.children:
            raise InputError("these codes have no hierarchy: give a vocabulary that has one")
        self._scorer, self._slim = scorer, None if slim is None else _members(slim, vocabulary)
        self._ancestors, self._most_specific = ancestors, most_specific
        self.margins = scorer.margins
        self.codes = list(dict.fromkeys([*scorer.codes, *vocabulary]))  # The scorer's columns keep their numbers.
        self.names = [*scorer.names, *map(vocabulary.name, self.codes[len(scorer.codes) :])]
        self._columns = {code: column for column, code in enumerate(self.codes)}
        self._check_tags = [self._columns[code] for code in vocabulary.check_tags]
        self._above = cache(self._find_above)
        self._displaced = cache(lambda column: [c for c in self._above(column) if c not in self._check_tags])
        self._targets = cache(self._find_targets)

    @property
    def vocabulary(self) -> Vocabulary:
        return self._scorer.vocabulary

    def trained_on(self, documents: Sequence[Document]) -> NDArray[np.bool_]:
        return self._scorer.trained_on(documents)

    def score(
        self,
        documents: Sequence[Document],
        top: int = DEFAULT_TOP,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Scores:
        return self._reshape(self._scorer.score(documents, top, explain=explain, threads=threads))

    def stream(
        self,
        texts: Iterable[str | Document],
        top: int | None = None,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Iterator[tuple[list[Document], Scores]]:
        for batch, scores in self._scorer.stream(texts, top, explain=explain, threads=threads):
            yield batch, self._reshape(scores)

    def _reshape(self, scores: Scores) -> Scores:
        scores = replace(scores, codes=self.codes)
        if self._ancestors or self._slim is not None:
            scores = _moved(scores, self._targets)
        if not self._most_specific:
            return scores
        return scores.keep(_most_specific(scores, self._displaced) | np.isin(scores.columns, self._check_tags))

    def _find_above(self, column: int) -> list[int]:
        distances = self.vocabulary.ancestors(self.codes[column])
        staying = (code for code in distances if go.OBSOLETION_CANDIDATE not in self.vocabulary[code].subsets)
        return [self._columns[code] for code in sorted(staying, key=distances.__getitem__)]

    def _find_targets(self, column: int) -> list[int]:
        targets = [c for c in (column, *self._above(column)) if self._slim is None or self.codes[c] in self._slim]
        implied = () if self._ancestors else {above for target in targets for above in self._above(target)}
        return [target for target in targets if target not in implied]


def _members(slim: str | Vocabulary | Iterable[str | Vocabulary], vocabulary: Vocabulary) -> set[str]:
    members: set[str] = set()
    for part in [slim] if isinstance(slim, str | Vocabulary) else slim:
        if isinstance(part, Vocabulary):
            found = set(filter(None, map(vocabulary.resolve, part)))
        elif code := vocabulary.resolve(part):
            found = {code}
        else:
            found = {term.code for term in vocabulary.values() if part.casefold() in map(str.casefold, term.subsets)}
        if not found:
            subsets = ", ".join(sorted({name for term in vocabulary.values() for name in term.subsets})) or "none"
            raise InputError(f"the slim {part!r} has no code of the vocabulary, whose subsets are: {subsets}")
        members |= found
    return members - set(go.ROOTS)  # Slim files hold them, but they say nothing about a paper.


def _moved(scores: Scores, targets: Callable[[int], list[int]]) -> Scores:
    """Put its targets in the place of each entry. They come out in rank order, so a target's first is its best."""
    sources, pairs = expand(pack(scores.rows, scores.columns), targets)
    first = np.sort(np.unique(pairs, return_index=True)[1])
    assigned = among(pairs[first], distinct(pairs[scores.assigned[sources]]))
    sources, (rows, columns) = sources[first], unpack(pairs[first])
    origins = np.where(columns == scores.columns[sources], -1, scores.columns[sources])
    return Scores(
        scores.codes,
        np.searchsorted(rows, np.arange(len(scores) + 1)),
        columns.astype(np.int32),
        scores.values[sources],
        assigned,
        {"via": np.array([*scores.codes, ""], object)[origins]}
        | {name: detail[sources] for name, detail in scores.details.items()},
    )


def _most_specific(scores: Scores, above: Callable[[int], list[int]]) -> NDArray[np.bool_]:
    pairs = pack(scores.rows, scores.columns)
    sources, ancestors = expand(pairs, above)
    kept = ~among(pairs, distinct(ancestors[scores.assigned[sources]]))
    # An assigned code that is still here outweighs the unassigned ones below it.
    kept[sources[among(ancestors, distinct(pairs[kept & scores.assigned]))]] = False
    return kept & ~among(pairs, distinct(ancestors[kept[sources]]))
