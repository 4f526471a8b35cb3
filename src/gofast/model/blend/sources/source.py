"""What the blend asks of each source, and what it gives them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index
from gofast.core.pairs import Pairs, places
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part

if TYPE_CHECKING:
    from gofast.lexical import Ranker
    from gofast.model.prepared import Prepared
    from gofast.svm.rejections import Rejections
    from gofast.svm.running import Resources

Signals = dict[str, NDArray[Any]]  # The network's inputs, by name. Their values are of the order of 1.


class Examples(NamedTuple):
    """All that a source may learn from."""

    documents: list[Document]  # The sample of the training documents, and then those that have only rejections.
    X: Rows  # Documents by words.
    codes: list[str]  # Those that have an SVM, and then the vocabulary's others.
    labels: Rows  # Documents by codes.
    rejections: Rejections
    weights: Index  # Of the model's own SVMs.
    intercepts: NDArray[np.float32]
    ranker: Ranker | None  # None unless there is a vocabulary with names.
    prepared: Prepared
    resources: Resources


class Subset(NamedTuple):
    """The examples whose labels a source may see in one fit."""

    fold: int | None  # The fold that is left out, from 1. None in the last fit, which the model keeps.
    chosen: NDArray[np.int64]  # Their numbers, in ascending order.
    rows: NDArray[np.int64]  # The same, without those that have only rejections.
    labels: Rows  # Of those rows.


class Batch(NamedTuple):
    """Documents to be scored."""

    documents: Sequence[Document]
    X: Rows
    threads: int | None


class Source(ABC):
    """Only `name`, `fitter` and `signals` are required. A pair is a row of the batch and a column of the codes."""

    name: ClassVar[str]  # A model lists its sources by name.

    @classmethod
    @abstractmethod
    def fitter(cls, examples: Examples) -> Callable[[Subset], Source]:
        """Do once the work that needs no labels. The result is called for each fold, and then for all the examples."""

    def search(self, batch: Batch) -> Any:
        """Do the work that the next three methods share. They get its result as `found`."""
        return None

    def propose(self, found: Any) -> Pairs:
        """The pairs that should be candidates."""
        return np.zeros(0, np.int64)

    @abstractmethod
    def signals(self, batch: Batch, found: Any, candidates: Pairs) -> Signals:
        """A value for each of the sorted candidates, whichever source proposed it.

        A signal named "guess" is the log odds by a fixed rule. The highest guess serves when there is too little to
        learn from. No other name may be used by two sources.
        """

    def document_signals(self, batch: Batch, found: Any) -> Signals:
        """A value for each document, which all its candidates share."""
        return {}

    def reasons(self, batch: Batch, pairs: Pairs) -> dict[str, NDArray[Any]]:
        """Evidence to show the user, with a value for each of these pairs."""
        return {}

    def parts(self) -> dict[str, Part]:
        """What the model's file must hold, under names that no other source uses."""
        return {}

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        """The source that wrote these parts."""
        return cls()


class Placement:
    """Turns values for a source's own pairs into a signal for all the candidates."""

    def __init__(self, pairs: Pairs, candidates: Pairs) -> None:
        self._own, self._where = places(pairs, candidates)
        self._size = len(candidates)

    def signal(self, values: NDArray[np.number], absent: float = 0) -> NDArray[np.float32]:
        signal = np.full(self._size, absent, np.float32)
        signal[self._where] = values[self._own]
        return signal
