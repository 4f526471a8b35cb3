from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gofast.core.sparse import Rows

_Object = TypeVar("_Object")

def compile(terms: Sequence[str], codes: NDArray[np.int32], settings: object) -> dict[str, NDArray[Any]]: ...
def as_objects(
    kind: type[_Object],
    starts: NDArray[np.int64],
    mentions: NDArray[np.int32],
    labels: list[tuple[str, str, str] | None],
    label: Callable[[int, int], tuple[str, str, str]],
) -> list[list[_Object]]: ...
def products(terms: Rows, texts: Rows, numbers: NDArray[np.int32], rows: NDArray[np.int32]) -> NDArray[np.float32]: ...
def contradicted(terms: Sequence[str], texts: Sequence[str]) -> NDArray[np.uint8]: ...
def sentences(texts: Sequence[str]) -> NDArray[np.int32]: ...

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
