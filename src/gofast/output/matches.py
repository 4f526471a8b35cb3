"""Writing a matcher's matches as they are found."""

from collections.abc import Iterable, Iterator

from gofast.corpus.document import Document, as_documents, batches
from gofast.lexical.matcher import Match, Matcher
from gofast.output.formats import MATCH_FORMATS, Destination, choose_format, open_output
from gofast.output.standoff import write_bioc_json, write_bioc_xml, write_pubtator
from gofast.output.tables import open_table, write_json_lines
from gofast.progress import SILENT, Progress

FIELDS = ("code", "name", "synonym", "text", "start", "end", "cost")
_STANDOFF = {"bioc": write_bioc_xml, "bioc-json": write_bioc_json, "pubtator": write_pubtator}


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
    found = _matched(matcher, texts, threads, progress)
    if format in _STANDOFF:
        with open_output(path) as file:
            _STANDOFF[format](file, found)
    elif format == "jsonl":
        with open_output(path) as file:
            for document, matches in found:
                records = [dict(zip(FIELDS, row, strict=True)) for row in _rows(document, matches)]
                write_json_lines(file, [{"document": document.id, "matches": records}])
    else:
        nothing = [(None,) * len(FIELDS)]
        with open_table(path, ["document", *FIELDS], format) as table:
            table.write_rows((each.id, *row) for each, matches in found for row in _rows(each, matches) or nothing)


def _matched(
    matcher: Matcher, texts: Iterable[str | Document], threads: int | None, progress: Progress
) -> Iterator[tuple[Document, list[Match]]]:
    documents = matches = 0
    with progress.step("Matching") as advance:
        for batch in batches(as_documents(texts)):
            found = matcher.find_all(batch, threads)
            yield from zip(batch, found, strict=True)
            documents += len(batch)
            matches += sum(map(len, found))
            advance(documents)
    progress.note(f"documents: {documents:,}; matches: {matches:,}")


def _rows(document: Document, matches: list[Match]) -> list[tuple[object, ...]]:
    text = document.text
    return [(m.code, m.name, m.synonym, text[m.start : m.end], m.start, m.end, m.cost) for m in matches]
