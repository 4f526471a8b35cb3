"""How small a weight must be for training to drop it, when the user does not say."""

import numpy as np

from gofast.core.index import take
from gofast.core.sparse import Rows

_SAMPLE = 2000


def default_prune(X: Rows, C: float | None) -> float:
    """0.05 for abstracts, less where all weights come out smaller, and 0 unless rows are sparse and of unit length.

    A weight is a sum of terms alpha x, with alpha at most C. So a small C shrinks them all, and so do long documents,
    whose entries are small. In other matrices a small weight may belong to a large feature, or to one of very many.
    """
    rows = take(X, np.arange(0, X.height, -(-X.height // _SAMPLE)))
    squares = np.bincount(rows.entry_rows, np.square(rows.values, dtype=np.float64))
    is_sparse = 0 < 10 * len(rows.values) < rows.height * rows.width
    if not (is_sparse and np.allclose(squares[squares > 0], 1, atol=0.02)):
        return 0.0
    return float(f"{min(C or 1, 1) * min(0.45 * np.median(np.abs(rows.values)), 0.05):.1g}")
