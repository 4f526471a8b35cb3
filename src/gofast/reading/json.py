"""A file that is one JSON value."""

import re
from typing import Any

import msgspec

from gofast.reading.source import Source


def decode_json(source: Source, shape: Any = Any) -> Any:
    """Read the whole source as the msgspec type `shape`."""
    text = source.text()
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        place = re.search(r"\(byte (\d+)\)$", str(error))
        line = place and text.encode().count(b"\n", 0, int(place[1])) + 1
        raise source.error(line, json_problem(error)) from None


def json_problem(error: Exception) -> str:
    """Put a decoder's complaint in a user's words."""
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, msgspec.ValidationError):
        return f"unexpected JSON: {error}"
    return "the JSON is cut off" if "truncated" in str(error) else str(error)
