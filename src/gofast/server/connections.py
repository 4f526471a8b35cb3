"""Limits on what a connection may hold before its request is whole, which Uvicorn does not set.

It times out only between requests, bounds headers only with its slow parser, and when it is full turns away the
newcomer rather than the idler.
"""

import asyncio
import resource
from http import HTTPStatus
from typing import Any

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from gofast.server.messages import Problem

MAX_HEADER_BYTES = 65_536
HEADER_SECONDS = 10
BODY_SECONDS = 60  # To send a request's body, or to take a reply.
MAX_CONNECTIONS = 4096
_SPARE_FILES = 64  # For the rest of the process.


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._header_bytes = 0
        self._allow(HEADER_SECONDS)
        self._watch()
        most_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if len(self.connections) > min(MAX_CONNECTIONS, most_files - _SPARE_FILES):
            everyone: set[Any] = self.connections
            waiting = (other for other in everyone if not other._being_answered() and not other.transport.is_closing())
            min(waiting, key=lambda other: other._waiting_since, default=self).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watcher.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        """Feed the parser no more than the headers may still take. Whatever is not a header resets the count."""
        while data and not self.transport.is_closing():
            room = MAX_HEADER_BYTES - self._header_bytes
            piece, data = data[:room], data[room:]
            self._header_bytes += len(piece)
            super().data_received(piece)
            if self._header_bytes >= MAX_HEADER_BYTES:
                self._refuse_headers()

    def on_message_begin(self) -> None:
        self._allow(HEADER_SECONDS)
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        self._allow(BODY_SECONDS)
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def _allow(self, seconds: float) -> None:
        self._waiting_since, self._allowed_seconds = self.loop.time(), seconds

    def _being_answered(self) -> bool:
        """Whether the client waits for the server, and not the server for the client."""
        cycle = self.cycle
        return cycle is not None and not (cycle.more_body or cycle.response_complete or self.flow.write_paused)

    def _watch(self) -> None:
        self._watcher = self.loop.call_later(1, self._watch)
        if self._being_answered():
            self._allow(BODY_SECONDS)
        elif self.loop.time() > self._waiting_since + self._allowed_seconds:
            self.transport.abort()

    def _refuse_headers(self) -> None:
        status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
        body = msgspec.json.encode(Problem.of(status, f"a request's headers may have up to {MAX_HEADER_BYTES:,} bytes"))
        headers = f"content-type: {Problem.MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\nconnection: close"
        self.transport.write(f"HTTP/1.1 {status.value} {status.phrase}\r\n{headers}\r\n\r\n".encode() + body)
        self.transport.close()
