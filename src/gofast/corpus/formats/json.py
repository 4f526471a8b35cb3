"""JSON Lines, which is gofast's own format, and a JSON array of the same records."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec

from gofast.core.document import Document
from gofast.corpus.formats.context import Context
from gofast.corpus.formats.fields import FIELDS, ONE_CODE, TEXT_FIELDS, Heading, name_unread_fields
from gofast.corpus.formats.records import CODE_KEYS, Record, documents_from, split_codes
from gofast.io.reading import Source, column_key, column_places, column_series, json_values, unless_missing
from gofast.io.reading.json import UNDECODABLE, decode_line, is_json_lines

if TYPE_CHECKING:
    from gofast.corpus.formats.code_marks import MarkedKeys

_WRAPPERS = ("documents", "articles", "records", "data", "results", "result")
_CODES, _REJECTED = map(list(FIELDS).index, ["codes", "rejected"])
_READ_IN_A_CODE = (*CODE_KEYS, "major")
_MOST_KEYS = 100
_SIMPLE_KEY = re.compile(r'[^"\\\0-\x1f]+')  # One that JSON writes with no escape.


def recognises(source: Source) -> bool:
    # A file that is JSON but for its first line gets JSON's error, not that of a table with commas.
    return source.is_json or (source.suffix in (".json", ".jsonl", ".ndjson") and '\n{"' in source.head)


def read(source: Source, context: Context) -> Iterator[Document]:
    reader = _Reader(source)
    records = reader.lines() if is_json_lines(source) else reader.of(json_values(source))
    yield from documents_from(records, source, context)
    keys = tuple(reader.keys)
    name_unread_fields(source, keys, {field: key for field, key in zip(FIELDS, _layout(keys)[0], strict=True) if key})


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.keys: dict[str, None] = {}  # Those of the records so far.
        self._code_keys: dict[str, None] = {}  # Those of their codes' objects.
        self._marks: set[str] = set()  # Those of either that accept or reject a code.
        self._marked_keys = lru_cache(maxsize=256)(self._find_marks)

    def of(self, values: Iterable[tuple[int | None, Any]]) -> Iterator[Record]:
        """The records in decoded values, of any shape."""
        for line, value in values:
            if isinstance(value, dict) and not _layout(tuple(value))[1]:
                value = value["resultList"] if isinstance(value.get("resultList"), dict) else value  # Europe PMC
                value = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), value)
            if isinstance(value, list):
                yield from ((None, self._fields(None, record)) for record in value)
            else:
                yield line, self._fields(line, value)

    def lines(self) -> Iterator[Record]:
        """The same for each line, but one that is like those before it is decoded straight into its fields."""
        decode, astuple, width = _decoder((), ()), msgspec.structs.astuple, len(FIELDS)
        for number, line in enumerate(self._source.utf8_lines(), 1):
            try:
                yield number, astuple(decode(line))[:width]
            except UNDECODABLE:
                yield from self.of(decode_line(self._source, number, line))
                # A line with a mark is left to be decoded in full.
                decode = _decoder(*(tuple(self._unmarked(keys)) for keys in (self.keys, self._code_keys)))

    def _fields(self, line: int | None, record: Any) -> list[Any]:
        if not isinstance(record, dict):
            problem = f"expected an object with a title, abstract or text, found {str(record)[:40]}"
            raise self._source.error(line, problem)
        keys, has_text = _layout(tuple(record))
        if not has_text and not (self.keys and any(keys)):  # Later records may lack it, as a table's cell may.
            found = ", ".join(record)[:200] or "none"
            raise self._source.error(line, f"no key is named title, abstract or text (found: {found})")
        if len(self.keys) < _MOST_KEYS:
            self.keys |= dict.fromkeys(record)
        values = list(map(record.get, keys))
        if series := _code_series(tuple(record)):
            cells = (record[key] if isinstance(record[key], list) else [record[key]] for key in series)
            values[_CODES] = [code for cell in cells for code in cell]
        holds: bool | None = True
        if column_key(keys[_CODES] or "") in ONE_CODE:
            holds = self._holds(line, record, [key for key in record if key not in keys], in_a_code=False)
        codes = values[_CODES]
        if not holds or (isinstance(codes, list) and dict in map(type, codes)):
            judged = [(code, holds and self._code_holds(line, code)) for code in _listed(codes)]
            values[_CODES] = [code for code, verdict in judged if verdict]
            values[_REJECTED] = _listed(values[_REJECTED]) + [code for code, verdict in judged if verdict is False]
        return values

    def _code_holds(self, line: int | None, code: Any) -> bool | None:
        if not isinstance(code, dict):
            return True
        if len(self._code_keys) < _MOST_KEYS:
            self._code_keys |= dict.fromkeys(code)
        return self._holds(line, code, [key for key in code if key not in _READ_IN_A_CODE], in_a_code=True)

    def _holds(self, line: int | None, item: dict[str, Any], unread: list[str], in_a_code: bool) -> bool | None:
        return self._marked_keys(tuple(unread), in_a_code).holds(line, item) if unread else True

    def _find_marks(self, keys: tuple[str, ...], in_a_code: bool) -> MarkedKeys:
        from gofast.corpus.formats.code_marks import MarkedKeys

        marked = MarkedKeys(self._source, keys, in_a_code)
        self._marks.update(marked.keys)
        return marked

    def _unmarked(self, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if key not in self._marks and _SIMPLE_KEY.fullmatch(key)]


def _listed(codes: Any) -> list[Any]:
    if isinstance(codes, str):
        return split_codes(unless_missing(codes))
    return codes if isinstance(codes, list) else [] if codes is None else [codes]


@lru_cache(maxsize=256)
def _layout(keys: tuple[str, ...]) -> tuple[list[str | None], bool]:
    """The key of each of FIELDS, and whether any of them holds text."""
    places = column_places(keys, FIELDS)
    found = [None if place is None else keys[place] for place in places.values()]
    return found, any(places[field] is not None for field in TEXT_FIELDS)


@lru_cache(maxsize=256)
def _code_series(keys: tuple[str, ...]) -> list[str]:
    """The keys of the codes if there are several, such as "code" and "code 2"."""
    first = column_places(keys, FIELDS)["codes"]
    series = [] if first is None else column_series(keys, first)
    return [keys[place] for place in series] if len(series) > 1 else []


@lru_cache(maxsize=16)
def _decoder(keys: tuple[str, ...], code_keys: tuple[str, ...]) -> Callable[[bytes], Any]:
    """Decodes an object with some of these keys into a Struct that starts with FIELDS, and refuses any other.

    A key is required if its absence would change how the record is read: the one that has the text, and any for whose
    field another key could stand in.
    """
    chosen = dict(zip(FIELDS, _layout(keys)[0], strict=True))
    text = next((field for field in TEXT_FIELDS if chosen[field]), None)
    if text is None or _code_series(keys):
        return _refuse
    unread = _skipped(key for key in code_keys if key not in Heading.__struct_fields__)
    heading: Any = msgspec.defstruct("Heading", unread, bases=(Heading,), forbid_unknown_fields=True)
    fields: list[Any] = []
    for field, key in chosen.items():
        if field == "doi" and key == chosen["id"]:
            key = None  # A key is decoded once, and `documents_from` sees that the id is a DOI.
        known = set(map(column_key, FIELDS[field]))
        is_required = field == text or sum(column_key(each).removesuffix("1") in known for each in keys) > 1
        kind: Any = list[str | heading] | str | None if field == "codes" else Any
        default = msgspec.NODEFAULT if is_required else None
        fields.append((field, kind, msgspec.field(name=key or f"no key for {field}", default=default)))
    fields += _skipped(key for key in keys if key not in chosen.values())
    record = msgspec.defstruct("Record", fields, kw_only=True, forbid_unknown_fields=True, gc=False)
    return msgspec.json.Decoder(record).decode


def _skipped(keys: Iterable[str]) -> list[Any]:
    """A Struct's fields for keys that may come, and are not read."""
    return [(f"other{n}", msgspec.Raw, msgspec.field(name=key, default=None)) for n, key in enumerate(keys)]


def _refuse(line: bytes) -> Any:
    raise msgspec.ValidationError("this line must be decoded in full")
