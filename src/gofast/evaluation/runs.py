"""Reading suggestions that were saved earlier, by gofast or by another tool."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

import msgspec

from gofast.reading import Source, clean_id, find_table, json_values, open_source, table_rows
from gofast.reading.files import PathName
from gofast.reading.guards import unguarded

_COLUMNS = {
    "document": ("document", "document id", "doc id", "doc", "pmid", "pubmed id", "id"),
    "code": ("code", "go id", "mesh id", "ui", "uri", "term id", "term", "label", "heading"),
    "score": ("score", "probability", "confidence"),
    "rank": ("rank",),
    "assigned": ("assigned",),
}
_TRUTH = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0", ""), False)
_TREC_LINE = re.compile(r"\s*\S+[ \t]+(?:Q0|0)[ \t]+\S+[ \t]+\d+[ \t]+[-+.\d]\S*[ \t]+\S+[ \t]*(?:\n|$)")


class Entry(NamedTuple):
    code: str
    score: float | None = None
    rank: float | None = None
    assigned: bool | None = None


class _Suggestion(msgspec.Struct):
    code: str = ""
    uri: str = ""
    subject_uri: str = ""
    score: float | None = None
    assigned: bool | None = None


class _Record(_Suggestion):
    """A document with its list, as gofast and Annif write it, or with one code."""

    document: str | int | None = None
    document_id: str | int | None = None
    pmid: str | int | None = None
    id: str | int | None = None
    suggestions: list[_Suggestion] | None = None
    results: list[_Suggestion] | None = None


def read_run(path: PathName) -> dict[str, list[Entry]]:
    """Each document's suggestions, best first, from a table, JSON Lines or a TREC run.

    The order is by rank where a table has one, else by score, else that of the file. A TREC run is ordered as trec_eval
    does it: by score, then by code, descending.
    """
    run: dict[str, list[Entry]] = {}
    with open_source(path) as source:
        is_trec = bool(_TREC_LINE.match(source.head))
        read = _trec if is_trec else _json if source.head.lstrip().startswith(("{", "[")) else _table
        for document, entry in read(source):
            run.setdefault(document, []).append(entry)
        if not run:
            raise source.error(None, "it holds no suggestions")
    cleaned: dict[str, list[Entry]] = {}
    for document, entries in run.items():
        cleaned.setdefault(clean_id(document), []).extend(entry for entry in entries if entry.code)
    for document, entries in cleaned.items():
        if len({entry.score is None for entry in entries}) > 1:
            raise source.error(None, f"only some of the suggestions for {document} have a score, so they have no order")
        if is_trec:
            entries.sort(key=lambda entry: entry.code, reverse=True)
        entries.sort(key=lambda entry: (entry.rank or 0, -(entry.score or 0)))
    return cleaned


def _number(source: Source, line: int, text: str) -> float:
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise source.error(line, f"expected a number, found {text[:40]!r}")
    return number


def _trec(source: Source) -> Iterator[tuple[str, Entry]]:
    for line, text in enumerate(source.lines(), 1):
        if fields := text.split():
            if len(fields) != 6:
                raise source.error(line, f"expected the 6 fields of a TREC run, found {len(fields)}")
            yield unquote(fields[0]), Entry(unquote(fields[2]), _number(source, line, fields[4]))


def _json(source: Source) -> Iterator[tuple[str, Entry]]:
    for line, value in json_values(source):
        try:
            records = msgspec.convert(value if isinstance(value, list) else [value], list[_Record], strict=False)
        except msgspec.ValidationError as error:
            raise source.error(line, f"unexpected JSON: {error}") from None
        for record in records:
            ids = [name for name in (record.document, record.document_id, record.pmid, record.id) if name is not None]
            listed = record.results if record.suggestions is None else record.suggestions
            if not ids or (listed is None and not record.code):
                raise source.error(line, 'expected "document" and a list of "suggestions"')
            for found in listed or [record]:
                code = found.code or found.uri or found.subject_uri
                if listed and not code:
                    raise source.error(line, 'a suggestion has no "code"')
                yield str(ids[0]), Entry(code, found.score, None, found.assigned)


def _table(source: Source) -> Iterator[tuple[str, Entry]]:
    table = find_table(source, _COLUMNS, required=["document", "code"])
    if table is None:
        yield from _headerless(source)
        return
    has_score, has_rank, has_assigned = (name in table.fields for name in ("score", "rank", "assigned"))
    for line, (document, code, score, rank, assigned) in table:
        if not document:
            raise source.error(line, "the row names no document")
        if assigned.lower() not in _TRUTH:
            raise source.error(line, f"expected true or false for assigned, found {assigned[:40]!r}")
        yield (
            unguarded(document),
            Entry(
                unguarded(code),
                _number(source, line, score) if code and has_score else None,
                _number(source, line, rank) if code and has_rank else None,
                _TRUTH[assigned.lower()] if has_assigned else None,
            ),
        )


def _headerless(source: Source) -> Iterator[tuple[str, Entry]]:
    width = None
    for line, cells in table_rows(source):
        width = width or len(cells)
        if len(cells) != width or width not in (2, 3) or not cells[0]:
            raise source.error(line, "expected a header with document and code, or rows of a document, a code, a score")
        yield cells[0], Entry(cells[1], _number(source, line, cells[2]) if width == 3 and cells[1] else None)
