"""Documents of which nothing is known but some codes that they do not have."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take, transpose
from gofast.core.pairs import Pairs, among, pack, pairs_of, unpack
from gofast.core.sparse import Rows


class Rejections(NamedTuple):
    """A matrix's last rows. Each is a negative for the codes that it rejects, and has no part in the others."""

    n_labelled: int  # The rows before them.
    codes: Rows  # For each of them, the codes that it rejects.

    def of_documents(self, rows: NDArray[np.integer]) -> Self:
        """For the matrix that has only these rows, which ascend."""
        n_labelled = int(np.searchsorted(rows, self.n_labelled))
        return type(self)(n_labelled, take(self.codes, rows[n_labelled:] - self.n_labelled))

    def of_codes(self, codes: NDArray[np.integer]) -> Self:
        return self._replace(codes=transpose(take(transpose(self.codes), codes)))

    def omitted(self) -> Rows | None:
        """Codes by documents, as `Solver.solve` takes it. It is nearly full, so ask for a block of codes at a time."""
        if not self.codes.height:
            return None
        is_omitted = np.ones((self.codes.width, self.codes.height), bool)
        is_omitted[self.codes.columns, self.codes.entry_rows] = False
        rows = np.arange(self.n_labelled, self.n_labelled + self.codes.height, dtype=np.int32)
        columns = np.broadcast_to(rows, is_omitted.shape)[is_omitted]
        starts = np.append(0, np.cumsum(is_omitted.sum(axis=1)))
        return Rows(starts, columns, np.ones(len(columns), np.float32), self.n_labelled + self.codes.height)

    def are_judged(self, pairs: Pairs) -> NDArray[np.bool_]:
        """For which pairs of a document and a code it is known whether the code is right."""
        rows, columns = unpack(pairs)
        return (rows < self.n_labelled) | among(pack(rows - self.n_labelled, columns), pairs_of(self.codes))

    def judged(self, scores: Rows) -> Rows:
        """Those of the scores, codes by documents, that are known to be right or wrong."""
        return scores.keep(self.are_judged(pack(scores.columns, scores.entry_rows))) if self.codes.height else scores
