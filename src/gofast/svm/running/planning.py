"""Cutting the codes into blocks or shards. A code's model does not depend on the cut, but the time does."""

import math

import numpy as np

from gofast.core.sparse import Rows
from gofast.svm.running.blocks import Codes
from gofast.svm.solver import TEAM

# The solver's lanes run part empty at the end of a block, so a smaller one wastes more; a larger one risks more work.
BLOCK_CODES = 1024
_LAST_PARTS = 4


def deal(codes: Codes, positives: Rows, hands: int) -> list[Codes]:
    """Deal the codes out like cards, the commonest first, so that every hand is about the same work.

    They go a team at a time, unless that would leave a hand empty, since the solver takes common codes together.
    Codes with the same first document go side by side, since it solves equal ones once.
    """
    first_documents = np.append(positives.columns, np.int32(0))[positives.starts[codes]]
    order = codes[np.lexsort((first_documents, -np.diff(positives.starts)[codes]))]
    owners = np.arange(len(order)) // np.clip(len(order) // hands, 1, TEAM) % hands
    return [order[owners == hand] for hand in range(hands)]


def plan(codes: Codes, positives: Rows, workers: int) -> list[Codes]:
    """Blocks of equal work, the same number for every worker.

    Workers differ in speed, so the last round is cut finer: those that are ahead then take more of it.
    """
    blocks = deal(codes, positives, min(len(codes), workers * math.ceil(len(codes) / (workers * BLOCK_CODES))))
    if workers == 1:
        return blocks
    last = np.concatenate(blocks[-workers:])
    parts = math.ceil(_LAST_PARTS * len(last) / (workers * BLOCK_CODES))
    return blocks[:-workers] + deal(last, positives, min(len(last), workers * parts))
