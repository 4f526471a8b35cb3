"""The sparse documents-by-codes scores that every scorer returns, and every cut-off, metric and writer takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Scores:
    """Document i's candidates are entries starts[i] to starts[i + 1], best first, ties by column.

    A code without an entry is not a candidate, which is not the same as a score of zero.
    """

    codes: Sequence[str]  # The id that each column stands for.
    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]
    assigned: NDArray[np.bool_]  # Whether each entry is at or over its code's threshold.
    details: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # More values for each entry, such as evidence.

    @classmethod
    def from_entries(
        cls,
        codes: Sequence[str],
        n_documents: int,
        rows: NDArray[np.integer],
        columns: NDArray[np.integer],
        values: NDArray[np.floating],
        assigned: NDArray[np.bool_],
        details: Mapping[str, NDArray[Any]] | None = None,
    ) -> Scores:
        """Rank entries that come in any order. Of a code that a document has twice, the better entry stays."""
        order = np.lexsort((columns, -values, rows))
        _, first = np.unique(rows[order].astype(np.int64) * len(codes) + columns[order], return_index=True)
        order = order[np.sort(first)]
        return cls(
            codes,
            np.searchsorted(rows[order], np.arange(n_documents + 1)).astype(np.int64),
            columns[order].astype(np.int32),
            values[order].astype(np.float32),
            assigned[order],
            {name: detail[order] for name, detail in (details or {}).items()},
        )

    @classmethod
    def stack(cls, parts: Sequence[Scores]) -> Scores:
        """The documents of one or more parts that share their codes, in order."""
        lengths = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(
            parts[0].codes,
            np.cumsum(lengths, dtype=np.int64),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.assigned for part in parts]),
            {name: np.concatenate([part.details[name] for part in parts]) for name in parts[0].details},
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def rows(self) -> NDArray[np.int64]:
        """Each entry's document."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @property
    def ranks(self) -> NDArray[np.int64]:
        """Each entry's place in its document's ranking, from 1."""
        return np.arange(1, len(self.columns) + 1) - np.repeat(self.starts[:-1], np.diff(self.starts))

    def evidence(self) -> dict[str, NDArray[Any]]:
        """The details as a user gets them: None, not -1, for an offset that there is not."""
        return {
            name: np.where(detail < 0, np.array(None), detail) if detail.dtype.kind == "i" else detail
            for name, detail in self.details.items()
        }

    def keep(self, entries: NDArray[np.bool_]) -> Scores:
        """Only the marked entries."""
        return Scores(
            self.codes,
            np.concatenate([[0], np.cumsum(entries, dtype=np.int64)])[self.starts],
            self.columns[entries],
            self.values[entries],
            self.assigned[entries],
            {name: detail[entries] for name, detail in self.details.items()},
        )

    def top(self, k: int) -> Scores:
        """Each document's best k."""
        return self.keep(self.ranks <= k)
