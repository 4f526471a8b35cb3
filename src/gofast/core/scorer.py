"""What every source of suggestions offers: a trained model, or the ranker over a vocabulary."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.document import BATCH_DOCUMENTS, Document, as_documents, batches
from gofast.core.errors import InputError
from gofast.core.progress import Progress
from gofast.core.scores import Scores
from gofast.core.threads import map_ahead

if TYPE_CHECKING:
    from gofast.vocabulary import Vocabulary

DEFAULT_TOP = 10


class Suggestion(msgspec.Struct, frozen=True, gc=False):
    code: str
    name: str
    score: float
    assigned: bool  # At or over the code's threshold.
    details: dict[str, Any]  # The evidence, where the scorer gives any.


class Scorer(ABC):
    """Safe to call from several threads. A document's scores do not depend on the others in its batch."""

    codes: Sequence[str]  # The ids that it can suggest: the columns of its Scores.
    names: Sequence[str]  # Their names, in the same order.
    margins: bool = False  # Whether its scores are SVM margins, which can be negative, rather than from 0 to 1.

    @property
    @abstractmethod
    def vocabulary(self) -> Vocabulary:
        """The whole vocabulary, with its hierarchy. Scoring does not need it, so it may be loaded on first use."""

    @property
    def label_vocabulary(self) -> Vocabulary | None:
        """The vocabulary that labels must be in. A model that was trained without one has only its own bare codes,
        and any other label is one that it misses.
        """
        return self.vocabulary if any(term.name or term.parents for term in self.vocabulary.values()) else None

    @abstractmethod
    def score(
        self,
        documents: Sequence[Document],
        top: int = DEFAULT_TOP,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Scores:
        """Each document's best `top` codes and every other assigned one; with `explain`, their evidence in details."""

    def trained_on(self, documents: Sequence[Document]) -> NDArray[np.bool_]:
        """Which of these documents it learned from: a test on them would flatter it."""
        return np.zeros(len(documents), bool)

    def noting_trained_on(self, texts: Iterable[str | Document], progress: Progress) -> Iterator[Document]:
        """Pass the documents through, and after the last one note how many of them it learned from, if any."""
        total = seen = 0
        for batch in batches(as_documents(texts)):
            total += len(batch)
            seen += int(self.trained_on(batch).sum())
            yield from batch
        if seen:
            progress.note(
                f"the model was trained on {seen:,} of these {total:,} documents, so it will mostly repeat their labels"
            )

    def stream(
        self,
        texts: Iterable[str | Document],
        top: int | None = None,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Iterator[tuple[list[Document], Scores]]:
        """Score any number of texts or documents, a batch at a time and in order. `top` is as in `suggest`."""
        if top is not None and top < 1:
            raise InputError(f"top must be 1 or more; got {top}")

        def scored(batch: list[Document]) -> tuple[list[Document], Scores]:
            scores = self.score(batch, top or DEFAULT_TOP, explain=explain, threads=threads)
            return batch, scores if top is None else scores.top(top)

        # Ctrl-C waits for the batch in hand, and evidence takes several times as long as scores.
        size = BATCH_DOCUMENTS // 4 if explain else BATCH_DOCUMENTS
        yield from map_ahead(scored, batches(as_documents(texts), size), threads)

    def suggest(
        self,
        texts: Iterable[str | Document],
        top: int | None = None,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> list[list[Suggestion]]:
        """For each text or document, its best `top` codes; by default the best ten and every other assigned one."""
        found: list[list[Suggestion]] = []
        for _, scores in self.stream(texts, top, explain=explain, threads=threads):
            columns = scores.columns.tolist()
            evidence = [zip(repeat(name), detail.tolist()) for name, detail in scores.evidence().items()]
            flat = list(
                map(
                    Suggestion,
                    map(self.codes.__getitem__, columns),
                    map(self.names.__getitem__, columns),
                    scores.values.tolist(),
                    scores.assigned.tolist(),
                    map(dict, zip(*evidence, strict=True)) if evidence else [{} for _ in columns],
                )
            )
            found.extend(flat[start:end] for start, end in pairwise(scores.starts.tolist()))
        return found
