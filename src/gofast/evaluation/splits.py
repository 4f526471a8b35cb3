"""Dividing labelled documents into those to train on and those to test on: by folds, or by date."""

import heapq
import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.core.index import take, transpose
from gofast.core.sparse import Rows
from gofast.corpus.fingerprints import first_copies


class Fold(NamedTuple):
    """The rows to train on and the rows that are held out, each in ascending order."""

    train: NDArray[np.int64]
    held: NDArray[np.int64]


def folds_by_key(keys: ArrayLike, n_folds: int) -> list[Fold]:
    """Hold out each row once. `keys` has one value for each row, and rows with equal keys share a fold.

    The distinct keys are dealt to the folds in ascending order, so hashes or a permutation give random folds. There are
    fewer than `n_folds` if there are fewer distinct keys.
    """
    distinct, ranks = np.unique(keys, return_inverse=True)
    numbers = ranks % n_folds
    return [
        Fold(np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold))
        for fold in range(min(n_folds, len(distinct)))
    ]


def k_folds(
    documents: Sequence[Document], folds: int, seed: int = 0
) -> Iterator[tuple[list[Document], list[Document]]]:
    """Each fold's training and test documents. Copies of a paper share a fold, and their order does not matter."""
    firsts = first_copies(documents)
    hashes: dict[int, bytes] = {}  # For each paper, the smallest hash among the texts of its copies.
    for first, document in zip(firsts, documents, strict=True):
        digest = blake2b(f"{seed} {document.content}".encode(errors="replace"), digest_size=8).digest()
        hashes[first] = min(digest, hashes.get(first, digest))
    n_papers = len(set(hashes.values()))
    if not 2 <= folds <= n_papers:
        raise InputError(f"folds must be from 2 to the number of different documents ({n_papers:,}); got {folds}")
    for train, held in folds_by_key([hashes[first] for first in firsts], folds):
        yield [documents[row] for row in train], [documents[row] for row in held]


def stratified_folds(labels: Rows, n_folds: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Keys for `folds_by_key` that give every fold about the same number of each code's documents.

    `labels` is documents by codes, and each key is a fold's number. This is the iterative stratification of Sechidis,
    Tsoumakas and Vlahavas (2011): the code with the fewest documents left is dealt out first, since it is the hardest
    to even out later.
    """
    order = random.permutation(labels.height)
    shuffled = take(labels, order)
    codes_of, documents_of = _lists(shuffled), _lists(transpose(shuffled))
    left = [len(documents) for documents in documents_of]
    shares = [[0.0] * n_folds for _ in documents_of]  # How much of each code each fold has.
    sizes, folds = [0] * n_folds, [-1] * labels.height
    queue = sorted((count, code) for code, count in enumerate(left))
    while queue:
        count, rarest = heapq.heappop(queue)
        if count != left[rarest]:
            continue
        changed = set()
        for document in documents_of[rarest]:
            if folds[document] >= 0:
                continue
            codes = codes_of[document]
            # Ties go to the fold that has least of the document's other codes, then to the smallest fold.
            overall = map(sum, zip(*[shares[code] for code in codes], strict=True))
            fold = folds[document] = min(zip(shares[rarest], overall, sizes, range(n_folds), strict=True))[-1]
            sizes[fold] += 1
            changed.update(codes)
            for code in codes:
                shares[code][fold] += 1 / len(documents_of[code])
                left[code] -= 1
        for code in changed:
            if left[code]:
                heapq.heappush(queue, (left[code], code))
    for document, codes in enumerate(codes_of):
        if not codes:
            fold = folds[document] = sizes.index(min(sizes))
            sizes[fold] += 1
    return np.array(folds, np.int64)[np.argsort(order)]


def _lists(matrix: Rows) -> list[list[int]]:
    columns = matrix.columns.tolist()
    return [columns[start:end] for start, end in pairwise(matrix.starts.tolist())]


def first_day(text: str) -> tuple[int, int, int]:
    """The first day of a year, month or day that is written year first."""
    found = re.fullmatch(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2])(?:[-/.](0?[1-9]|[12]\d|3[01]))?)?", text.strip())
    if not found:
        raise InputError(f"expected a date as YYYY, YYYY-MM or YYYY-MM-DD; got {text!r}")
    return int(found[1]), int(found[2] or 1), int(found[3] or 1)


def is_later(document: Document, day: tuple[int, int, int]) -> bool | None:
    """Whether it is from this day or later. None if it has no date, or one too vague to tell."""
    if document.year is None and not document.date:
        return None
    parts = [int(part) for part in (document.date or str(document.year)).split("-")]
    earliest, latest = ((*parts, *rest[len(parts) - 1 :]) for rest in ((1, 1), (12, 31)))
    return True if earliest >= day else False if latest < day else None
