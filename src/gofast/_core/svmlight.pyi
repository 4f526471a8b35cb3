from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gofast.core.sparse import Rows

class Confusion:
    true_positives: int
    false_negatives: int
    true_negatives: int
    false_positives: int

class TrainingSet:
    def __init__(self, blocks: Iterator[bytes], name: object, size: int, /) -> None: ...
    def __len__(self) -> int: ...

class Learned:
    C: float
    converged: bool
    one_vector: bool
    misclassified: int
    support_vectors: int
    at_bound: int
    dropped: int
    violation: float
    loss: float
    weight_norm: float
    longest_row: float
    longest_support_vector: float
    xi_alpha: Confusion
    leave_one_out: Confusion | None
    held_out: int

class Model:
    support_vectors: int
    def __init__(self, blocks: Iterator[bytes], name: object, /) -> None: ...
    def classify(
        self, blocks: Iterator[bytes], name: object, both_classes: bool, /
    ) -> tuple[bytes, Confusion | None]: ...

class MatrixReader:
    header_width: int | None
    def __init__(self, blocks: Iterator[bytes], /) -> None: ...
    def read(self, name: object, most: int, /) -> list[tuple[list[int], str, bytes, bytes]]: ...

def learn(
    examples: TrainingSet,
    name: object,
    C: float,
    cost_factor: float,
    bias: bool,
    tolerance: float,
    retraining: int,
    rho: float,
    leave_one_out: bool,
    threads: int,
) -> Learned: ...
def print_model(
    examples: TrainingSet, learned: Learned, d: int, g: float, s: float, r: float, u: bytes, /
) -> bytes: ...
def print_alphas(learned: Learned, /) -> bytes: ...
def read_pairs(
    blocks: Iterator[bytes], name: object, /
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], int]: ...
def print_matrix_rows(features: Rows, labels: Rows, begin: int, end: int, first_id: int, /) -> bytes: ...
