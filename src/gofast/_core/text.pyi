from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_RowArrays = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], int]
_WordArrays = tuple[NDArray[np.uint8], NDArray[np.uint32], NDArray[np.int32]]

class WordTable:
    def __init__(self, lines: bytes, /) -> None: ...
    def arrays(self) -> _WordArrays: ...

def tokenize(text: str, /) -> list[tuple[str, int, int]]: ...
def stem(word: str, /) -> str: ...
def hashed_words(words: _WordArrays, /) -> _WordArrays: ...
def digest_letters(titles: Sequence[str], abstracts: Sequence[str], /) -> NDArray[np.uint64]: ...
def count_known(
    texts: Sequence[str], stop_words: _WordArrays, stem: bool, features: _WordArrays, threads: int, /
) -> _RowArrays: ...
def count_all(
    texts: Sequence[str], stop_words: _WordArrays, stem: bool, features: WordTable, threads: int, /
) -> _RowArrays: ...
def spell_features(
    texts: Sequence[str],
    stop_words: _WordArrays,
    stem: bool,
    features: _WordArrays,
    rows: NDArray[np.int32],
    lists: _RowArrays,
    /,
) -> list[str]: ...
def sort_features(
    features: WordTable,
    keep: NDArray[np.bool_],
    starts: NDArray[np.int64],
    columns: NDArray[np.int32],
    values: NDArray[np.float32],
    threads: int,
    /,
) -> None: ...
