import numpy as np
from numpy.typing import NDArray

def count_documents(
    columns: NDArray[np.int32], counts: NDArray[np.float32], frequencies: NDArray[np.int64]
) -> None: ...
def weigh(
    starts: NDArray[np.int64],
    columns: NDArray[np.int32],
    counts: NDArray[np.float32],
    term: int,
    idf: NDArray[np.float32],
    normalisation: int,
    pivot: float,
    sizes: NDArray[np.float64] | None,
    weights: NDArray[np.float32],
) -> None: ...
