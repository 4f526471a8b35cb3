"""Writing a matcher's matches as they are found."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar, cast

import numpy as np

from gofast.corpus.document import Document, as_documents, batches
from gofast.lexical.matcher import Matcher
from gofast.lexical.mentions import Mentions
from gofast.output.columns import Column, Repeated
from gofast.output.formats import MATCH_FORMATS, Destination, choose_format, open_output
from gofast.output.standoff import Matched, write_bioc_json, write_bioc_xml, write_pubtator
from gofast.output.tables import open_table, write_json_lines
from gofast.progress import SILENT, Progress

FIELDS = ("code", "name", "synonym", "text", "start", "end", "cost")

Found = TypeVar("Found")


def _write_records(file: io.BufferedIOBase, found: Matched) -> None:
    for document, matches in found:
        text = document.text
        rows = ((m.code, m.name, m.synonym, text[m.start : m.end], m.start, m.end, m.cost) for m in matches)
        write_json_lines(
            file, [{"document": document.id, "matches": [dict(zip(FIELDS, row, strict=True)) for row in rows]}]
        )


_RECORDS = {"jsonl": _write_records, "bioc": write_bioc_xml, "bioc-json": write_bioc_json, "pubtator": write_pubtator}


def write_matches(
    matcher: Matcher,
    texts: Iterable[str | Document],
    path: Destination = None,
    format: str | None = None,
    *,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> None:
    """Match any number of texts or documents, and write them in order, holding only one batch.

    `format` is tsv, csv, xlsx, jsonl, bioc, bioc-json or pubtator; by default the path's suffix decides.
    """
    format = choose_format(path, format, MATCH_FORMATS)
    if format in _RECORDS:
        with open_output(path) as file:
            batched = _counted(
                texts, lambda batch: matcher.find_all(batch, threads), lambda found: sum(map(len, found)), progress
            )
            _RECORDS[format](file, (pair for batch, found in batched for pair in zip(batch, found, strict=True)))
        return
    with open_table(path, ["document", *FIELDS], format) as table:
        for batch, mentions in _counted(
            texts, lambda batch: matcher.mentions(batch, threads), lambda found: len(found.rows), progress
        ):
            table.write(_columns(matcher, batch, mentions))


def _counted(
    texts: Iterable[str | Document],
    find: Callable[[list[Document]], Found],
    count: Callable[[Found], int],
    progress: Progress,
) -> Iterator[tuple[list[Document], Found]]:
    documents = matches = 0
    with progress.step("Matching") as advance:
        for batch in batches(as_documents(texts)):
            found = find(batch)
            yield batch, found
            documents += len(batch)
            matches += count(found)
            advance(documents)
    progress.note(f"documents: {documents:,}; matches: {matches:,}")


def _columns(matcher: Matcher, documents: list[Document], found: Mentions) -> list[Column]:
    """A row for each mention, and one with only the id for a document that has none."""
    texts = [document.text for document in documents]
    places: dict[str, int] = {}
    spans = zip(found.rows.data, found.starts.data, found.ends.data, strict=True)
    written = np.fromiter(
        (places.setdefault(texts[row][start:end], len(places)) for row, start, end in spans), np.int64
    )
    columns = [
        Repeated.of(matcher.codes, found.columns),
        Repeated.of(matcher.names, found.columns),
        Repeated.of(cast(Sequence[str], matcher.synonyms), found.entries),
        Repeated(list(places), written),
        *(Repeated(*np.unique(numbers, return_inverse=True)) for numbers in (found.starts, found.ends, found.costs)),
    ]
    lengths = np.bincount(found.rows, minlength=len(documents))
    gaps = np.cumsum(lengths)[lengths == 0]
    ids = Repeated([each.id for each in documents], np.repeat(np.arange(len(documents)), np.maximum(lengths, 1)))
    return [ids, *(Repeated(values, np.insert(indices, gaps, -1)) for values, indices in columns)]
