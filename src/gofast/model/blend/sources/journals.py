"""How much more often than usual each journal's papers have each code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.pairs import Pairs, pack, places, unpack
from gofast.corpus.fingerprints import digest
from gofast.io.archive import Archive, Part, prefixed
from gofast.model.blend.sources.source import Batch, Examples, Signals, Source, Subset

_ORDINARY_PAPERS = 5  # Added to every journal, so that one with few papers says little.


@dataclass(frozen=True)
class Journals(Source):
    name = "journals"

    # By the digest of a journal's name, from 1. Number 0, which has no papers, stands for any other journal or none.
    numbers: dict[int, int]
    sizes: NDArray[np.float32]
    pairs: Pairs  # Of a journal and a code, sorted.
    expected: NDArray[np.float32]  # How many ordinary papers it would take to have the code as often.

    @classmethod
    def fitter(cls, examples: Examples) -> Callable[[Subset], Source]:
        def fit(subset: Subset) -> Source:
            documents, labels = [examples.documents[row] for row in subset.rows], subset.labels
            names = sorted({document.journal for document in documents if document.journal})
            numbers = {digest(name): number for number, name in enumerate(names, 1)}
            journals = _numbered(documents, numbers)
            pairs, counts = np.unique(pack(journals[labels.entry_rows], labels.columns), return_counts=True)
            expected = counts * labels.height / np.bincount(labels.columns)[unpack(pairs)[1]]
            sizes, known = np.bincount(journals[journals > 0], minlength=1), unpack(pairs)[0] > 0
            return cls(numbers, sizes.astype(np.float32), pairs[known], expected[known].astype(np.float32))

        return fit

    def signals(self, batch: Batch, found: None, candidates: Pairs) -> Signals:
        """Both are 0 for a journal that is unknown."""
        rows, columns = unpack(candidates)
        journals = _numbered(batch.documents, self.numbers)[rows]
        expected, sizes = np.zeros(len(rows), np.float32), self.sizes[journals]
        seen, where = places(pack(journals, columns), self.pairs)
        expected[seen] = self.expected[where]
        lift = (expected + _ORDINARY_PAPERS) / (sizes + _ORDINARY_PAPERS)
        return {"journal_lift": np.log(lift), "journal_size": np.log1p(sizes) / 2}

    def parts(self) -> dict[str, Part]:
        return prefixed(self.name, vars(self) | {"numbers": msgspec.msgpack.encode(self.numbers)})

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        own = archive.section(cls.name)
        stored = msgspec.msgpack.decode(own.array("numbers").data, type=dict[int | str, int])
        # Format 1 has the names themselves.
        numbers = {digest(key) if isinstance(key, str) else key: number for key, number in stored.items()}
        return cls(numbers, own.array("sizes"), own.array("pairs"), own.array("expected"))


def _numbered(documents: Sequence[Document], numbers: dict[int, int]) -> NDArray[np.int64]:
    return np.array([numbers.get(digest(each.journal), 0) if each.journal else 0 for each in documents], np.int64)
