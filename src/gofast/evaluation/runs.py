"""Reading suggestions that were saved earlier, by gofast or by another tool."""

import math
import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import compress, islice
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.errors import InputError
from gofast.core.index import spread
from gofast.core.progress import Progress
from gofast.core.scores import Scores
from gofast.io.reading import Source, clean_id, find_table, json_values, open_source, table_rows
from gofast.io.reading.cells import unguarded
from gofast.io.reading.files import PathName
from gofast.io.reading.status_columns import truth_in
from gofast.vocabulary import Vocabulary
from gofast.vocabulary.identifiers import short_id

_COLUMNS = {
    "document": ("document", "document id", "doc id", "doc", "pmid", "pubmed id", "id"),
    "code": ("code", "go id", "mesh id", "ui", "uri", "term id", "term", "label", "heading"),
    "score": ("score", "probability", "confidence"),
    "rank": ("rank",),
    "assigned": ("assigned",),
}
_TREC_LINE = re.compile(r"\s*\S+[ \t]+(?:Q0|0)[ \t]+\S+[ \t]+\d+[ \t]+[-+.\d]\S*[ \t]+\S+[ \t]*(?:\n|$)")
_BATCH_ENTRIES = 512

# A document, a code, its score or NaN, its rank or 0, and whether it is assigned. An empty code is no suggestion.
_Entry = tuple[str, str, float, float, bool]


class Run(NamedTuple):
    """Saved suggestions, by document and then best first."""

    documents: dict[str, int]  # The row of each, even of one with no suggestions.
    codes: list[str]
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    scores: NDArray[np.float64]  # NaN where the file has none.
    assigned: NDArray[np.bool_]  # True unless the file says otherwise.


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


def read_run(path: PathName) -> Run:
    """Each document's suggestions, best first, from a table, JSON Lines or a TREC run.

    The order is by rank where a table has one, else by score, else that of the file. A TREC run is ordered as trec_eval
    does it: by score, then by code, descending.
    """
    with open_source(path) as source:
        is_trec, is_json = bool(_TREC_LINE.match(source.head)), source.head.lstrip().startswith(("{", "["))
        entries = _trec(source) if is_trec else _json(source) if is_json else _table(source)
        unescaped = unquote if is_trec else str if is_json else unguarded
        documents, codes = _Numbering(lambda name: clean_id(unescaped(name))), _Numbering(unescaped)
        nothing, parts = codes[""], []
        while batch := list(islice(entries, _BATCH_ENTRIES)):
            names, labels, *others = zip(*batch, strict=True)
            parts.append([documents.of(names), codes.of(labels), *map(np.array, others)])
    if not parts:
        raise source.error(None, "it holds no suggestions")
    rows, columns, scores, ranks, assigned = map(np.concatenate, zip(*parts, strict=True))
    kept = np.flatnonzero(columns != nothing)
    if len(mixed := np.intersect1d(rows[kept][np.isnan(scores[kept])], rows[kept][~np.isnan(scores[kept])])):
        name = list(documents.distinct)[mixed[0]]
        raise source.error(None, f"only some of the suggestions for {name} have a score, so they have no order")
    ties = -np.array(list(codes.distinct), object).argsort().argsort()[columns[kept]] if is_trec else kept
    kept = kept[np.lexsort((ties, -scores[kept], ranks[kept], rows[kept]))]
    return Run(documents.distinct, list(codes.distinct), rows[kept], columns[kept], scores[kept], assigned[kept])


def scores_of_run(
    run: Run,
    path: PathName,
    ids: Sequence[str],
    labels: Set[str],
    vocabulary: Vocabulary | None,
    threshold: float | None,
    progress: Progress,
) -> Scores:
    """The run's suggestions for these documents, with its codes spelled as the labels are."""
    rows = np.array([run.documents.get(name, -1) for name in ids], np.int64)
    if missing := list(compress(ids, rows < 0)):
        if len(missing) == len(rows):
            problem = f"its documents, such as {next(iter(run.documents))}, are not the labelled ones, such as "
            raise InputError.at(path, None, problem + missing[0])
        progress.note(f"{len(missing):,} documents, such as {missing[0]}, are not in {path}: they count as zero")
    # Row -1 is one past the run's last document, and so empty.
    starts, entries = spread(np.searchsorted(run.rows, np.arange(len(run.documents) + 2)), rows)
    if threshold is not None and np.isnan(run.scores[entries]).any():
        raise InputError.at(path, None, "a threshold needs a score for every suggestion")

    def resolve(code: str) -> str:
        return code if code in labels else (vocabulary and vocabulary.resolve(code)) or short_id(code)

    codes = _Numbering(resolve)
    used, places, uses = np.unique(run.columns[entries], return_inverse=True, return_counts=True)
    numbers, resolved = codes.of([run.codes[column] for column in used.tolist()]), list(codes.distinct)
    example = run.codes[run.columns[entries[0]]] if len(entries) else None
    if vocabulary and 2 * uses[[resolved[number] not in vocabulary for number in numbers]].sum() > len(entries):
        raise InputError.at(path, None, f"most of its codes, such as {example}, are outside the vocabulary")
    if example and labels.isdisjoint(resolved):
        progress.note(f"none of the codes in {path}, such as {example}, is a label, such as {min(labels)}")

    assigned = run.assigned[entries] if threshold is None else run.scores[entries] >= threshold
    owners = np.repeat(np.arange(len(rows)), np.diff(starts))
    values = 1.0 * (starts[owners] - np.arange(len(entries)))  # Minus the rank: a file may have no scores, or ties.
    return Scores.from_entries(resolved, len(rows), owners, numbers[places], values, assigned)


class _Numbering(dict[str, int]):
    """Numbers names from 0 as they come. Those that `clean` makes the same share a number."""

    def __init__(self, clean: Callable[[str], str]) -> None:
        self._clean = clean
        self.distinct: dict[str, int] = {}

    def __missing__(self, name: str) -> int:
        number = self[name] = self.distinct.setdefault(self._clean(name), len(self.distinct))
        return number

    def of(self, names: Sequence[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self.__getitem__, names), np.int64, len(names))


def _number(source: Source, line: int, text: str) -> float:
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise source.error(line, f"expected a number, found {text[:40]!r}")
    return number


def _trec(source: Source) -> Iterator[_Entry]:
    for line, fields in enumerate(map(str.split, source.lines()), 1):
        if len(fields) == 6:
            yield fields[0], fields[2], _number(source, line, fields[4]), 0, True
        elif fields:
            raise source.error(line, f"expected the 6 fields of a TREC run, found {len(fields)}")


def _json(source: Source) -> Iterator[_Entry]:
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
            name = str(ids[0])
            for found in listed or [record]:
                code = found.code or found.uri or found.subject_uri
                if listed and not code:
                    raise source.error(line, 'a suggestion has no "code"')
                yield name, code, math.nan if found.score is None else found.score, 0, found.assigned is not False


def _table(source: Source) -> Iterator[_Entry]:
    table = find_table(source, _COLUMNS, required=["document", "code"])
    if table is None:
        yield from _headerless(source)
        return
    has_score, has_rank, has_assigned = (name in table.fields for name in ("score", "rank", "assigned"))
    for line, (document, code, score, rank, assigned) in table:
        if not document:
            raise source.error(line, "the row names no document")
        is_assigned = truth_in(source, line, "assigned", assigned) if assigned else not has_assigned
        value = _number(source, line, score) if code and has_score else math.nan
        yield document, code, value, _number(source, line, rank) if code and has_rank else 0, is_assigned


def _headerless(source: Source) -> Iterator[_Entry]:
    width = None
    for line, cells in table_rows(source):
        width = width or len(cells)
        if len(cells) != width or width not in (2, 3) or not cells[0]:
            raise source.error(line, "expected a header with document and code, or rows of a document, a code, a score")
        yield cells[0], cells[1], _number(source, line, cells[2]) if width == 3 and cells[1] else math.nan, 0, True
