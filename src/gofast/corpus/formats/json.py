"""JSON Lines, which is gofast's own format, and a JSON array of the same records."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context
from gofast.corpus.formats.fields import FIELDS, TEXT_FIELDS, documents_from
from gofast.reading import Source, column_places, json_values

_WRAPPERS = ("documents", "articles", "records", "data")


def recognises(source: Source) -> bool:
    # A file that is JSON but for its first line gets JSON's error, not that of a table with commas.
    return source.is_json or (source.suffix in (".json", ".jsonl", ".ndjson") and '\n{"' in source.head)


def read(source: Source, context: Context) -> Iterator[Document]:
    return documents_from(_records(source), source, context)


def _records(source: Source) -> Iterator[tuple[int | None, list[Any]]]:
    has_text = False  # Later records may lack it, as an empty cell does in a table.
    for line, value in json_values(source):
        if isinstance(value, dict) and not _layout(tuple(value))[1]:
            value = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), value)
        if isinstance(value, list):
            line = None
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise source.error(line, f"expected an object with a title, abstract or text, found {str(record)[:40]}")
            keys, readable = _layout(tuple(record))
            if not readable and (not has_text or not any(keys)):
                found = ", ".join(record)[:200] or "none"
                raise source.error(line, f"no key is named title, abstract or text (found: {found})")
            has_text = True
            yield line, list(map(record.get, keys))


@lru_cache(maxsize=256)
def _layout(keys: tuple[str, ...]) -> tuple[list[str | None], bool]:
    """The key of each of FIELDS, and whether any of them holds text."""
    places = column_places(keys, FIELDS)
    found = [None if place is None else keys[place] for place in places.values()]
    return found, any(places[field] is not None for field in TEXT_FIELDS)
