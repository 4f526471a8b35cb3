"""Linear models over the same features, and their scores."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import Index
from gofast.core.sparse import Rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class LinearModels:
    """A model for each code: its scores are `X @ weights.T + intercepts`."""

    rows: Rows  # The weights, codes by features. A row's columns are in no particular order.
    intercepts: NDArray[np.float32]

    def __len__(self) -> int:
        return self.rows.height

    def __repr__(self) -> str:
        return f"<LinearModels: {len(self):,} codes, {self.rows.width:,} features>"

    def __reduce__(self) -> tuple[Any, ...]:
        return LinearModels, (self.rows, self.intercepts)

    @cached_property
    def weights(self) -> csr_array:
        """The weights as a scipy array, codes by features, in float32."""
        return self.rows.to_scipy().sorted_indices()

    @cached_property
    def index(self) -> Index:
        """The weights, laid out for scoring."""
        return Index.of(self.rows)

    def decision_function(self, X: Any, threads: int | None = None) -> NDArray[np.float32]:
        """Every score, as a dense array of documents by codes."""
        return self.index.dense(Rows.of(X), intercepts=self.intercepts, threads=threads)

    def top_k(self, X: Any, k: int, threads: int | None = None) -> csr_array:
        """Each document's best k scores, as a sparse array of documents by codes whose rows are stored best first.

        A document with no feature that any model weighs has an empty row.
        """
        return self.index.top_k(Rows.of(X), k, intercepts=self.intercepts, threads=threads).to_scipy()
