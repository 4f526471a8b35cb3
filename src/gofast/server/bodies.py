"""Reading what a request sends: within the limits on size, and only as UTF-8."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import unquote_to_bytes

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

from gofast.core.errors import InputError
from gofast.server.messages import LONG_REQUEST, MAX_REQUEST_BYTES, NOT_UTF8

T = TypeVar("T")

MAX_HELD_BYTES = 200_000_000  # Of all the requests that are being read or answered.
_MAX_FIELDS = 1000
_PIECE = re.compile(rb".{1,16384}[^%]*", re.DOTALL)  # It never ends inside an escape.


class Bodies:
    """Counts the bytes that are held, so that many long requests at once cannot fill the memory."""

    def __init__(self) -> None:
        self._held = 0

    @asynccontextmanager
    async def holding(self, request: Request) -> AsyncIterator[bytearray]:
        body = bytearray()
        _check_size(int(request.headers.get("content-length", 0)))
        try:
            async for chunk in request.stream():
                body += chunk
                self._held += len(chunk)
                _check_size(len(body))
                if len(body) > LONG_REQUEST and self._held > MAX_HELD_BYTES:
                    raise HTTPException(503, "too many long requests are waiting: try again", {"Retry-After": "10"})
            yield body
        finally:
            self._held -= len(body)


def _check_size(size: int) -> None:
    if size > MAX_REQUEST_BYTES:
        raise HTTPException(413, f"a request may have up to {MAX_REQUEST_BYTES:,} bytes")


def from_json(body: bytearray, kind: type[T]) -> T:
    return msgspec.json.decode(_text(body), type=kind)


async def from_form(request: Request, body: bytes | bytearray, kind: type[T]) -> T:
    """The fields of the query string and of the body, which overrides it."""
    sent = request.scope["query_string"] + b"&" + body
    if sent.count(b"&") > _MAX_FIELDS:
        raise InputError(f"a form may have up to {_MAX_FIELDS:,} fields: is its text percent-encoded?")
    pairs = (field.partition(b"=") for field in sent.split(b"&"))
    fields: dict[str, Any] = {await _unquoted(name): await _unquoted(value) for name, _, value in pairs}
    for name, number in (("limit", int), ("threshold", float)):  # As Annif reads them: JSON has no `.1` or `05`.
        with suppress(KeyError, ValueError):
            fields[name] = number(fields[name])
    return msgspec.convert(fields, kind, strict=False)


async def _unquoted(sent: bytes) -> str:
    """In pieces, with pauses for other requests: `parse_qsl` can take 60 times a form's size in memory."""
    unquoted = bytearray()
    for piece in _PIECE.finditer(sent.replace(b"+", b" ")):
        if piece.start():
            await asyncio.sleep(0.001)
        unquoted += unquote_to_bytes(piece[0])
    return _text(unquoted)


def _text(sent: bytes | bytearray) -> str:
    if sent[:4].count(0) > 1:  # How UTF-16 starts if it has no byte-order mark.
        raise InputError(NOT_UTF8)
    return sent.decode("utf-8-sig")
