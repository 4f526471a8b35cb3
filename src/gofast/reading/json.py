"""JSON, as one value or as one on each line."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from gofast.reading.source import Source

_NAN = re.compile(r'(?<=[^\\]":)\s*NaN(?=\s*[,}])')  # Not JSON, but what Python writes for pandas' empty cells.


def decode_json(source: Source, shape: Any = Any) -> Any:
    """Read the whole source as the msgspec type `shape`."""
    text = source.text().rstrip()
    try:
        return _decode(msgspec.json.Decoder(shape), text)
    except (msgspec.DecodeError, RecursionError) as error:
        place = re.search(r"\(byte (\d+)\)$", str(error))
        line = place and text.encode().count(b"\n", 0, int(place[1])) + 1
        raise source.error(line, _problem(error)) from None


def json_values(source: Source) -> Iterator[tuple[int | None, Any]]:
    """Yield the line and value of each line of JSON Lines, or else the one value of the file, with no line."""
    first = source.head.lstrip().partition("\n")[0].rstrip()
    if first.startswith("[") or (first.endswith(("{", "[", ",")) and first != source.head.strip()):
        yield None, decode_json(source)
        return
    decoder = msgspec.json.Decoder()
    for number, line in enumerate(source.lines(), 1):
        if line and not line.isspace():
            try:
                yield number, _decode(decoder, line.lstrip("\ufeff"))  # Joined files keep their byte-order marks.
            except (msgspec.DecodeError, RecursionError) as error:
                raise source.error(number, _problem(error)) from None


def _decode(decoder: "msgspec.json.Decoder[Any]", text: str) -> Any:
    try:
        return decoder.decode(text)
    except msgspec.DecodeError:
        if not _NAN.search(text):
            raise
        return decoder.decode(_NAN.sub("null", text))


def _problem(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, msgspec.ValidationError):
        return f"unexpected JSON: {error}"
    return "the JSON is cut off" if "truncated" in str(error) else str(error)
