"""Runs and relevance judgements for trec_eval: a document is a query, and its codes are what was retrieved."""

import io
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from gofast.core.scores import Scores
from gofast.output.rows import Indexed, RowFormatter, text_cells

_SPACE = re.compile(r"\s")


def _field(name: str) -> str:
    return _SPACE.sub(lambda space: f"%{ord(space[0]):02X}", name)  # Fields are split at any white space.


def _untied(scores: Scores) -> NDArray[np.float32]:
    """Lower each tied score by the smallest step. trec_eval ignores ranks, and would break ties in another order."""
    bits = scores.values.view(np.int32).astype(np.int64)
    steps = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)  # Integers in the order of the floats, one apart.
    shift = scores.ranks - (scores.rows << 33)  # The second term restarts the running minimum at each document.
    steps = np.minimum.accumulate(steps + shift) - shift
    return np.where(steps < 0, -steps | 0x80000000, steps).astype(np.uint32).view(np.float32)


def write_run(file: io.BufferedIOBase, batches: Iterable[tuple[Sequence[str], Scores]]) -> None:
    """A batch is ids and scores. A document with nothing to suggest has no line: `trec_eval -c` counts it as 0."""
    lines = RowFormatter("%s Q0 %s %s %s gofast\n", text_cells(_field))
    for ids, scores in batches:
        untied = (b"%.9g " * len(scores.values) % tuple(_untied(scores).tolist())).split()
        file.write(lines.rows([Indexed(ids, scores.rows), Indexed(scores.codes, scores.columns), scores.ranks, untied]))


def write_qrels(file: io.BufferedIOBase, labels: Iterable[tuple[str, str]]) -> None:
    """Each label is a document's id and a code."""
    file.writelines(f"{_field(name)} 0 {_field(code)} 1\n".encode(errors="replace") for name, code in labels)
