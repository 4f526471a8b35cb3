from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gofast.core.sparse import Rows

_Entries = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]

MAX_ITERATIONS: int

class Settings:
    def __init__(
        self,
        C: float,
        cost_factor: float,
        tolerance: float,
        bias: bool,
        max_iterations: int,
        prune: float,
        estimate_held_out: bool,
    ) -> None: ...

class Problem:
    def __init__(self, x: Rows, costs: NDArray[np.float32], /) -> None: ...
    def solve(
        self,
        positives: Rows,
        omitted: Rows | None,
        settings: Settings,
        threads: int,
        progress: Callable[[int], None] | None,
        /,
    ) -> tuple[_Entries, _Entries, _Entries, NDArray[np.float64], NDArray[np.uint8]]:
        """The weights, the held-out scores, the signed alphas, the intercepts, and whether each task converged."""
