"""JSON, as one value or as one on each line."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from gofast.io.reading.source import NOT_UTF8, Source

UNDECODABLE = (msgspec.DecodeError, RecursionError, UnicodeDecodeError)

_DECODER = msgspec.json.Decoder()
_NAN = re.compile(r'(?<=[^\\]":)\s*NaN(?=\s*[,}])')  # Not JSON, but what Python writes for pandas' empty cells.
_COLLECTION = re.compile(r'"(?:documents|articles|records|results?|PubTator3)"\s*:\s*\[')


def decode_json(source: Source, shape: Any = Any) -> Any:
    """Read the whole source as the msgspec type `shape`."""
    return _decode_whole(source, msgspec.json.Decoder(shape).decode)


def _decode_whole(source: Source, decode: Callable[[str], Any]) -> Any:
    text = source.text().rstrip()
    try:
        return _decode(decode, text)
    except UNDECODABLE as error:
        place = re.search(r"\(byte (\d+)\)$", str(error))
        line = place and text.encode().count(b"\n", 0, int(place[1])) + 1
        raise source.error(line, _problem(error)) from None


def json_values(source: Source) -> Iterator[tuple[int | None, Any]]:
    """Yield the line and value of each line of JSON Lines, or else the values of the file, with no line."""
    if not is_json_lines(source):
        yield from ((None, value) for value in _decode_whole(source, _DECODER.decode_lines))
        return
    for number, line in enumerate(source.utf8_lines(), 1):
        yield from decode_line(source, number, line)


def decode_line(source: Source, number: int, line: bytes) -> list[tuple[int, Any]]:
    """The number and value of a line of JSON Lines: none if it is blank, several if lone carriage returns part it."""
    try:
        texts = [text.lstrip("\ufeff") for text in line.decode().split("\r")]  # Joined files keep their BOMs.
        return [(number, _decode(_DECODER.decode, text)) for text in texts if text and not text.isspace()]
    except UNDECODABLE as error:
        raise source.error(number, _problem(error)) from None


def is_json_lines(source: Source) -> bool:
    first, newline, rest = source.head.lstrip().partition("\n")
    if first.startswith("[") or (not newline and _COLLECTION.search(first)):
        return False
    return not (first.rstrip().endswith(("{", "[", ",", ":")) and rest.strip())


def _decode(decode: Callable[[str], Any], text: str) -> Any:
    try:
        return decode(text)
    except msgspec.DecodeError:
        if not _NAN.search(text):
            raise
        return decode(_NAN.sub("null", text))


def _problem(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return NOT_UTF8 if error.end < len(error.object) else f"the file is cut off within a character, or {NOT_UTF8}"
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, msgspec.ValidationError):
        return f"unexpected JSON: {error}"
    return "the JSON is cut off" if "truncated" in str(error) else str(error)
