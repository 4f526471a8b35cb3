"""Suggesting codes from their names alone."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import DEFAULT_TOP, Scorer
from gofast.core.scores import Scores
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical.matcher.entries import as_names
from gofast.lexical.matcher.matcher import Matcher, load_compiled
from gofast.lexical.ranker.evidence import find_evidence
from gofast.lexical.ranker.fusion import Fusion
from gofast.lexical.ranker.learned_ranker import DEPTH, LearnedRanker, Signals
from gofast.lexical.ranker.vector_space import VectorSpace
from gofast.lexical.settings import AnyRankerSettings, FusionSettings, ranker_settings
from gofast.vocabulary import Vocabulary


class Ranker(Scorer):
    """Ranks a vocabulary's suggestible codes for a text, with no training data.

    `settings` is a name in `gofast.lexical.RANKERS`, a RankerSettings, a FusionSettings or a file of either. `within`
    keeps to some hierarchies, subsets or subtrees, as `Vocabulary.select` reads them.
    """

    def __init__(
        self, vocabulary: Vocabulary, settings: str | AnyRankerSettings = "default", *, within: Iterable[str] = ()
    ) -> None:
        chosen = ranker_settings(settings)
        if isinstance(chosen, FusionSettings):
            self._start(chosen, Fusion.of(vocabulary, chosen, as_names(within)), lambda: vocabulary)
        else:
            self._start(chosen, LearnedRanker.of(vocabulary, chosen, as_names(within)), lambda: vocabulary)

    def _start(
        self, settings: AnyRankerSettings, method: Fusion | LearnedRanker, source: Callable[[], Vocabulary]
    ) -> None:
        self.settings, self._method, self._source = settings, method, source
        self.codes, self.names = method.matcher.codes, method.matcher.names

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        settings: str | AnyRankerSettings = "default",
        *,
        within: Iterable[str] = (),
        progress: Progress = SILENT,
    ) -> Self:
        """The ranker for a vocabulary file. It is compiled on first use, and kept in the cache folder."""
        chosen, names = ranker_settings(settings), as_names(within)
        return load_compiled(
            path,
            ("ranker", chosen, names),
            lambda vocabulary: cls(vocabulary, chosen, within=names),
            lambda ranker: {**ranker.parts(), "vocabulary": ranker.vocabulary.to_bytes()},
            cls.from_archive,
            progress,
        )

    def parts(self) -> dict[str, Part]:
        """What `from_archive` needs for scoring."""
        return {
            "settings": msgspec.json.encode(self.settings),
            **prefixed("matcher", self._method.matcher.parts()),
            **prefixed("space", self._method.space.parts()),
            **self._method.parts(),
        }

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        """The ranker whose `parts` the archive holds. Its `vocabulary` is there only if a part has that name."""
        settings = msgspec.json.decode(archive.array("settings").data, type=AnyRankerSettings)
        modules = Matcher.from_archive(archive.section("matcher")), VectorSpace.from_archive(archive.section("space"))
        method = (
            Fusion.from_archive(archive, *modules, settings)
            if isinstance(settings, FusionSettings)
            else LearnedRanker.from_archive(archive, *modules)
        )
        ranker = cls.__new__(cls)
        ranker._start(settings, method, lambda: Vocabulary.from_bytes(archive.array("vocabulary").data))
        return ranker

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self._source()

    @property
    def threshold(self) -> float:
        """The score from which a code is assigned."""
        return self._learned().weights.threshold

    def score(
        self,
        documents: Sequence[Document],
        top: int = DEFAULT_TOP,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Scores:
        mentions = self._method.matcher.mentions(documents, threads)
        scores = self._method.score(documents, mentions, top, threads)
        if not explain:
            return scores
        details = find_evidence(self._method.space, documents, mentions, scores.rows, scores.columns, threads)
        return replace(scores, details=details)

    def signals(self, documents: Sequence[Document], threads: int | None = None) -> Signals:
        """Every candidate with its signals and its score, for a model that learns to rescore them."""
        return self._learned().signals(documents, self._method.matcher.mentions(documents, threads), DEPTH, threads)

    def evidence(
        self, documents: Sequence[Document], rows: ArrayLike, columns: ArrayLike, threads: int | None = None
    ) -> dict[str, NDArray[Any]]:
        """Why document rows[i] may have code columns[i]: `matched`, `start`, `end`, `sentence`, `sentence_start` and
        `sentence_end`. Offsets count in the document's text. Where there is none, as for a column of -1, a string is
        empty and an offset is -1.
        """
        mentions = self._method.matcher.mentions(documents, threads)
        pairs = np.asarray(rows, np.int64), np.asarray(columns, np.int64)
        return find_evidence(self._method.space, documents, mentions, *pairs, threads)

    def _learned(self) -> LearnedRanker:
        if not isinstance(self._method, LearnedRanker):
            raise InputError("the paper's ranker has no signals and no threshold: use the default settings")
        return self._method
