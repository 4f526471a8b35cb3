"""Idle, slow and large requests end within the stated limits, and do not hold up the others."""

import asyncio
import http.client
import re
import select
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx
import pytest

from gofast import Ranker
from gofast.server import bodies, create_app
from gofast.server.connections import MAX_HEADER_BYTES
from gofast.server.messages import LONG_REQUEST

SUGGEST = "/v1/projects/gofast/suggest"
HEAD = f"POST {SUGGEST} HTTP/1.1\r\nHost: localhost\r\n".encode()
SERVER = """
import resource, sys, time
from gofast import Ranker
from gofast.cli import main
from gofast.server import connections

def suggest(self, documents, *arguments, usual=Ranker.suggest, **options):
    time.sleep(3.5 if documents[0].abstract == "slow" else 0)
    return usual(self, documents, *arguments, **options)

Ranker.suggest = suggest
resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
connections.HEADER_SECONDS = connections.BODY_SECONDS = 1.5
main(["serve", "--port", "0", "--vocabulary", sys.argv[1]])
"""


@pytest.fixture(scope="module")
def port(ontology):
    """Of a server with little patience and few files, which takes longer than its patience over the text "slow"."""
    with subprocess.Popen([sys.executable, "-c", SERVER, ontology], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(int(found[1]) for line in server.stderr if (found := re.search(r":(\d+)/ ", line)))
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


@pytest.fixture
def connect(port):
    with ExitStack() as opened:

        def sending(start=b""):
            connection = opened.enter_context(socket.create_connection(("127.0.0.1", port), timeout=20))
            connection.sendall(start)
            return connection

        yield sending


def form(text):
    return HEAD + f"Content-Length: {len(text) + 5}\r\n\r\ntext={text}".encode()


def status(connection):
    with http.client.HTTPResponse(connection) as reply:
        reply.begin()
        reply.read()
        return reply.status


def test_a_client_that_stalls_or_trickles_is_dropped_but_one_that_waits_is_answered(connect):
    waiting, used = connect(form("slow")), connect(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert status(used) == 200
    used.sendall(HEAD + b"Padding: ")
    trickling = {used, connect(HEAD + b"Padding: "), connect(HEAD + b"Content-Length: 9999\r\n\r\n")}
    still_open, end = {connect(), connect(HEAD), *trickling}, time.monotonic() + 20
    while still_open and time.monotonic() < end:
        time.sleep(0.2)
        still_open -= set(select.select(still_open, [], [], 0)[0])
        for connection in trickling & still_open:
            connection.send(b"a")
    assert not still_open
    assert status(waiting) == 200


@pytest.mark.parametrize("start", [b"", HEAD + b"Content-Length: 9\r\n\r\n"], ids=["silent", "no body"])
def test_more_idle_connections_than_files_lock_nobody_out(connect, start):
    for _ in range(150):
        connect(start)
    assert status(connect(form("nucleus"))) == 200


def test_headers_may_reach_their_limit_and_no_further(connect):
    def padded(size):
        start = b"GET /health HTTP/1.1\r\nHost: localhost\r\nPadding: "
        return start.ljust(size - 4, b"a") + b"\r\n\r\n"

    connection = connect()
    for size, expected in [(MAX_HEADER_BYTES, 200), (MAX_HEADER_BYTES, 200), (MAX_HEADER_BYTES + 1, 431)]:
        connection.sendall(padded(size))
        assert status(connection) == expected
    assert status(connect(b"GET /" + b"a" * MAX_HEADER_BYTES)) == 431
    assert status(connect(form("a+" * MAX_HEADER_BYTES))) == 200


def test_endless_headers_after_a_body_are_cut_off(connect):
    connection = connect(HEAD + b"Transfer-Encoding: chunked\r\n\r\n6\r\ntext=a\r\n0\r\n")
    connection.sendall(b"a: b\r\n" * (MAX_HEADER_BYTES // 3))
    assert status(connection) == 431


def test_a_very_long_request_holds_up_no_shorter_one_and_the_memory_is_bounded(ontology, monkeypatch):
    started, finish, usual = threading.Event(), threading.Event(), Ranker.suggest

    def suggest(self, documents, *arguments, **options):
        if len(documents[0].abstract) > 10 * LONG_REQUEST:
            started.set()
            assert finish.wait(20)
        return usual(self, documents, *arguments, **options)

    async def ask():
        transport = httpx.ASGITransport(create_app(Ranker.load(ontology)))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:

            async def explain(size):
                return (await client.post("/explain", json={"abstract": "nucleus".ljust(size)})).status_code

            very_long = asyncio.create_task(explain(11 * LONG_REQUEST))
            await asyncio.to_thread(started.wait, 20)
            assert [await explain(size) for size in (10, 2 * LONG_REQUEST, 5 * LONG_REQUEST)] == [200, 200, 503]
            assert not very_long.done()
            finish.set()
            assert [await very_long, await explain(5 * LONG_REQUEST)] == [200, 200]

    monkeypatch.setattr(Ranker, "suggest", suggest)
    monkeypatch.setattr(bodies, "MAX_HELD_BYTES", 15 * LONG_REQUEST)
    asyncio.run(ask())
