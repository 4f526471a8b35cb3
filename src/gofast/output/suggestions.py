"""Writing a scorer's suggestions as they are made."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from gofast.corpus.document import Document
from gofast.output.columns import Column, Repeated
from gofast.output.formats import SUGGESTION_FORMATS, Destination, choose_format, open_output
from gofast.output.tables import as_records, open_table, write_json_lines
from gofast.output.trec import write_run
from gofast.progress import SILENT, Progress
from gofast.scorer import Scorer
from gofast.scores import Scores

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
    batches = _counted(scorer.stream(texts, top, explain=explain, threads=threads), progress)
    if assigned_only:
        batches = ((ids, scores.keep(scores.assigned)) for ids, scores in batches)
    if format in ("jsonl", "trec"):
        with open_output(path) as file:
            for ids, scores in batches:
                if format == "trec":
                    write_run(file, ids, scores)
                else:
                    write_json_lines(file, _records(ids, scores, scorer.names))
        return
    first = next(batches, None)  # Its details complete the header.
    with open_table(path, ["document", *FIELDS, *(first[1].details if first else ())], format) as table:
        for ids, scores in chain([first] if first else [], batches):
            table.write(_rows(ids, scores, scorer.names))


def _counted(
    batches: Iterable[tuple[list[Document], Scores]], progress: Progress
) -> Iterator[tuple[list[str], Scores]]:
    documents = assigned = empty = 0
    with progress.step("Suggesting") as advance:
        for batch, scores in batches:
            yield [document.id for document in batch], scores
            documents += len(batch)
            assigned += int(scores.assigned.sum())
            empty += int((np.diff(scores.starts) == 0).sum())
            advance(documents)
    progress.note(
        f"documents: {documents:,}; codes assigned: {assigned:,}"
        + (f"; documents with nothing to suggest: {empty:,}" if empty else "")
    )


def _columns(scores: Scores, names: Sequence[str]) -> list[Column]:
    codes, named = Repeated.of(scores.codes, scores.columns), Repeated.of(names, scores.columns)
    return [codes, named, scores.ranks, scores.values, scores.assigned, *scores.evidence().values()]


def _records(ids: Sequence[str], scores: Scores, names: Sequence[str]) -> list[dict[str, object]]:
    entries = as_records([*FIELDS, *scores.details], _columns(scores, names))
    spans = zip(ids, pairwise(scores.starts.tolist()), strict=True)
    return [{"document": name, "suggestions": entries[start:end]} for name, (start, end) in spans]


def _rows(ids: Sequence[str], scores: Scores, names: Sequence[str]) -> list[Column]:
    """A row for each suggestion, and one with only the id for a document that has none."""
    lengths = np.diff(scores.starts)
    gaps = scores.starts[:-1][lengths == 0]

    def padded(column: Column) -> Column:
        values, indices = column if isinstance(column, Repeated) else (column, np.arange(len(column)))
        return Repeated(values, np.insert(indices, gaps, -1))

    columns = _columns(scores, names)
    documents = Repeated(ids, np.repeat(np.arange(len(ids)), np.maximum(lengths, 1)))
    return [documents, *(map(padded, columns) if len(gaps) else columns)]
