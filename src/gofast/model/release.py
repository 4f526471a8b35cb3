"""Using a model with another release of its vocabulary, without training it again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import DEFAULT_TOP, Scorer
from gofast.core.scores import Scores
from gofast.vocabulary import Vocabulary
from gofast.vocabulary.releases import map_release

if TYPE_CHECKING:
    from gofast.model.model import Model


class OnRelease(Scorer):
    """A model's suggestions, as codes of this vocabulary.

    Merged and replaced codes are mapped, and retired ones dropped. A code that is new is suggested when the ranker
    would assign it, and scores as far over the model's usual threshold as it is over the ranker's.
    """

    def __init__(
        self, model: Model, vocabulary: Vocabulary, *, within: Iterable[str] = (), progress: Progress = SILENT
    ) -> None:
        self.changes = map_release(model.codes, model.load_vocabulary(), vocabulary)
        progress.note(self.changes.summary())
        wanted = vocabulary.select(within) if within else vocabulary
        targets = {old: new for old, new in zip(model.codes, self.changes.targets, strict=True) if new in wanted}
        added = [code for code in self.changes.added if code in wanted]

        self._vocabulary, self._model, self.margins = vocabulary, model.only(targets), model.margins
        self.codes = sorted({*filter(None, targets.values()), *added})
        self.names = list(map(vocabulary.name, self.codes))
        columns = {code: column for column, code in enumerate(self.codes)}
        self._columns = np.array([columns.get(targets.get(code) or "", -1) for code in model.codes])
        self._merged = len(targets) - len(set(targets.values()))
        self._ranker = None
        if added:
            from gofast.lexical import Ranker

            # Over all the terms, so that a new one must compete with the old ones for the words, as it does alone.
            self._ranker = Ranker(vocabulary)
            new_columns = {code: columns[code] for code in added}
            self._new_columns = np.array([new_columns.get(code, -1) for code in self._ranker.codes])

    @property
    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def trained_on(self, documents: Sequence[Document]) -> NDArray[np.bool_]:
        return self._model.trained_on(documents)

    def score(
        self,
        documents: Sequence[Document],
        top: int = DEFAULT_TOP,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Scores:
        known = self._model.score(documents, top + self._merged, explain=explain, threads=threads)
        parts = [(known, self._columns[known.columns], known.values)]
        if self._ranker:
            new = self._ranker.score(documents, 1, explain=explain, threads=threads)
            new = new.keep(new.assigned & (self._new_columns[new.columns] >= 0))
            values = new.values - self._ranker.threshold + self._model.usual_threshold
            parts.append((new, self._new_columns[new.columns], values if self.margins else np.minimum(values, 1)))
        names = dict.fromkeys(name for scores, _, _ in parts for name in scores.details)
        merged = Scores.from_entries(
            self.codes,
            len(documents),
            np.concatenate([scores.rows for scores, _, _ in parts]),
            np.concatenate([columns for _, columns, _ in parts]),
            np.concatenate([values for _, _, values in parts]),
            np.concatenate([scores.assigned for scores, _, _ in parts]),
            {name: _detail(name, [scores for scores, _, _ in parts]) for name in names},
        )
        return merged.keep((merged.ranks <= top) | merged.assigned)


def _detail(name: str, parts: list[Scores]) -> NDArray[Any]:
    """One detail of all the parts' entries. A part that lacks it has an empty text, or an offset of -1."""
    dtype = next(part.details[name].dtype for part in parts if name in part.details)
    blank = "" if dtype.kind == "O" else -1
    return np.concatenate([part.details.get(name, np.full(len(part.values), blank, dtype)) for part in parts])
