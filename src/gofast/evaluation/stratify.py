"""Folds in which every code has about the same number of documents.

This is the iterative stratification of Sechidis, Tsoumakas and Vlahavas (2011): the code with the fewest documents
left is dealt out first, since it has the fewest chances to be evened out later.
"""

import heapq
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gofast.product import take, transpose
from gofast.sparse import Rows


def stratified_folds(labels: Rows, n_folds: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Each document's fold, from 0, given a documents-by-codes matrix whose values are ignored."""
    order = random.permutation(labels.height)
    shuffled = take(labels, order)
    codes_of, documents_of = _lists(shuffled), _lists(transpose(shuffled))
    left = [len(documents) for documents in documents_of]
    held = [[0] * n_folds for _ in documents_of]
    sizes, folds = [0] * n_folds, [-1] * labels.height
    queue = sorted((count, code) for code, count in enumerate(left))

    def place(document: int, own: list[int]) -> None:
        # Ties go to the fold that has the smallest share of the document's other codes, then to the smallest fold.
        fewest, codes = min(own), codes_of[document]
        fold = folds[document] = min(
            (fold for fold in range(n_folds) if own[fold] == fewest),
            key=lambda fold: (sum([held[code][fold] / len(documents_of[code]) for code in codes]), sizes[fold]),
        )
        sizes[fold] += 1
        for code in codes:
            held[code][fold] += 1
            left[code] -= 1
            heapq.heappush(queue, (left[code], code))

    while queue:
        count, code = heapq.heappop(queue)
        if count and count == left[code]:
            for document in documents_of[code]:
                if folds[document] < 0:
                    place(document, held[code])
    for document, codes in enumerate(codes_of):
        if not codes:
            place(document, sizes)
    return np.array(folds, np.int64)[np.argsort(order)]


def _lists(matrix: Rows) -> list[list[int]]:
    columns = matrix.columns.tolist()
    return [columns[start:end] for start, end in pairwise(matrix.starts.tolist())]
