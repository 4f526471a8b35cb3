from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast.output.rows import Syntax, Values

class Cells: ...

class Objects(Cells):
    def __init__(self, values: Values, syntax: Syntax, texts: dict[str, bytes]) -> None: ...

class Integers(Cells):
    def __init__(self, values: NDArray[Any], syntax: Syntax) -> None: ...

class Decimals(Cells):
    def __init__(self, values: NDArray[np.float32], syntax: Syntax) -> None: ...

class Slot:
    def __init__(self, before: bytes, cells: Cells, indices: NDArray[np.integer]) -> None: ...

def join_rows(slots: list[Slot], end: bytes, between: bytes, starts: NDArray[np.int64]) -> list[bytes]: ...
def slices(
    texts: list[str], rows: NDArray[np.int64], starts: NDArray[np.int32], ends: NDArray[np.int32]
) -> list[str]: ...
