from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

def compile(terms: Sequence[str], codes: NDArray[np.int32], settings: object) -> dict[str, NDArray[Any]]: ...
def is_function_word(word: str) -> bool: ...

class Automaton:
    def __init__(
        self,
        words: NDArray[np.uint8],
        near: NDArray[np.int32],
        states: NDArray[np.int32],
        endings: NDArray[np.int32],
        settings: object,
    ) -> None: ...
    def find(
        self, texts: Sequence[str], keep_overruled: bool, threads: int
    ) -> tuple[NDArray[np.int64], NDArray[np.int32]]: ...
