"""Writing a matcher's matches as they are found."""

from collections.abc import Iterable, Iterator

import numpy as np

from gofast.core.document import Document, as_documents, batches
from gofast.core.progress import SILENT, Progress
from gofast.lexical.matcher.matcher import Matcher
from gofast.lexical.matcher.mentions import Mentions
from gofast.output.formats import MATCH_FORMATS, Destination, choose_format, open_output
from gofast.output.rows import Column, Indexed
from gofast.output.standoff import WRITERS, matched_texts
from gofast.output.tables import open_lists

FIELDS = ("code", "name", "synonym", "text", "start", "end", "cost")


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
    batched = _counted(matcher, texts, threads, progress)
    if format in WRITERS:
        with open_output(path) as file:
            WRITERS[format](file, matcher, batched)
        return
    with open_lists(path, "matches", FIELDS, format) as write:
        for batch, found in batched:
            starts = np.searchsorted(found.rows, np.arange(len(batch) + 1))
            write(batch, starts, _columns(matcher, batch, found))


def _counted(
    matcher: Matcher, texts: Iterable[str | Document], threads: int | None, progress: Progress
) -> Iterator[tuple[list[Document], Mentions]]:
    documents = matches = 0
    with progress.step("Matching") as advance:
        for batch in batches(as_documents(texts)):
            found = matcher.mentions(batch, threads)
            yield batch, found
            documents += len(batch)
            matches += len(found.rows)
            advance(documents)
    progress.note(f"documents: {documents:,}; matches: {matches:,}")


def _columns(matcher: Matcher, documents: list[Document], found: Mentions) -> list[Column]:
    return [
        Indexed(matcher.codes, found.columns),
        Indexed(matcher.names, found.columns),
        Indexed(matcher.synonyms, found.entries),
        matched_texts(documents, found),
        found.starts,
        found.ends,
        found.costs,
    ]
