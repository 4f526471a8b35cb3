"""Writing a scorer's suggestions as they are made."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import Scorer
from gofast.core.scores import Scores
from gofast.output.formats import SUGGESTION_FORMATS, Destination, choose_format, open_output
from gofast.output.rows import Column, Indexed
from gofast.output.tables import open_lists
from gofast.output.trec import write_run

FIELDS = ("code", "name", "rank", "score", "assigned")


def write_suggestions(
    scorer: Scorer,
    texts: Iterable[str | Document],
    path: Destination = None,
    format: str | None = None,
    *,
    top: int | None = None,
    assigned_only: bool = False,
    explain: bool = False,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> None:
    """Suggest codes for any number of texts or documents, and write them in order, holding only a few batches.

    `format` is tsv, csv, xlsx, jsonl or trec; by default the path's suffix decides. No path is standard output.
    """
    format = choose_format(path, format, SUGGESTION_FORMATS)
    documents = scorer.noting_trained_on(texts, progress)
    batches = _counted(scorer.stream(documents, top, explain=explain, threads=threads), progress)
    if assigned_only:
        batches = ((batch, scores.keep(scores.assigned)) for batch, scores in batches)
    if format == "trec":
        with open_output(path) as file:
            write_run(file, (([document.id for document in batch], scores) for batch, scores in batches))
        return
    first = next(batches, None)  # Its details complete the header.
    with open_lists(path, "suggestions", [*FIELDS, *(first[1].details if first else ())], format) as write:
        for batch, scores in chain([first] if first else [], batches):
            write(batch, scores.starts, _columns(scores, scorer.names))


def _counted(
    batches: Iterable[tuple[list[Document], Scores]], progress: Progress
) -> Iterator[tuple[list[Document], Scores]]:
    documents = assigned = empty = 0
    with progress.step("Suggesting") as advance:
        for batch, scores in batches:
            yield batch, scores
            documents += len(batch)
            assigned += int(scores.assigned.sum())
            empty += int((np.diff(scores.starts) == 0).sum())
            advance(documents)
    progress.note(
        f"documents: {documents:,}; codes assigned: {assigned:,}"
        + (f"; documents with nothing to suggest: {empty:,}" if empty else "")
    )


def _columns(scores: Scores, names: Sequence[str]) -> list[Column]:
    def shown(detail: NDArray[Any]) -> Column:
        """An offset of -1 is an empty cell."""
        if detail.dtype.kind != "i":
            return detail
        return Indexed(detail, np.where(detail < 0, -1, np.arange(len(detail))))

    codes, named = Indexed(scores.codes, scores.columns), Indexed(names, scores.columns)
    return [codes, named, scores.ranks, scores.values, scores.assigned, *map(shown, scores.details.values())]
