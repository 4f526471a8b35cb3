"""Folds in which every code has about the same number of documents.

This is the iterative stratification of Sechidis, Tsoumakas and Vlahavas (2011): the code with the fewest documents
left is dealt out first, since it has the fewest chances to be evened out later.
"""

import heapq
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take, transpose
from gofast.core.sparse import Rows


def stratified_folds(labels: Rows, n_folds: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Each document's fold, from 0, given a documents-by-codes matrix whose values are ignored."""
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
