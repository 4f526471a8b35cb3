"""Every route of the server."""

import json
import time
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from bench import Table, data
from bench.errors import BenchError
from bench.load import running, serving
from bench.report import duration
from bench.survey.inputs import ONE, SET, SIZES, TENFOLD, documents_file

PROJECT = "/v1/projects/{project_id}"
BATCH = 32
SAMPLE = 512  # Documents sent, of a set.

# For each route that takes documents: how many to a request, and that request's body.
POSTS = {
    f"{PROJECT}/suggest": (1, lambda each: urlencode({"text": data.text(each[0])})),
    f"{PROJECT}/suggest-batch": (BATCH, lambda each: json.dumps({"documents": [{"text": data.text(c)} for c in each]})),
    "/explain": (1, lambda each: json.dumps({"title": each[0]["title"], "abstract": each[0]["abstract"]})),
}
GETS = [PROJECT, "/v1/projects", "/v1/vocabs", "/v1/", "/v1/openapi.json", "/health", "/"]

NOTE = f"""\
Wall time for one client that keeps its connection, against `gofast serve` with the blend on one thread. The first
column is one request. The server keeps nothing between requests, so a set's time is estimated from its first {SAMPLE}
documents, sent {BATCH} to a request where the route takes a batch."""


def missing() -> set[str]:
    from gofast import Ranker, Term, Vocabulary
    from gofast.server import create_app

    return {route.path for route in create_app(Ranker(Vocabulary([Term("1", "cell")]))).routes} - {*POSTS, *GETS}


def table(folder: Path) -> Table:
    found, started = Table("Every route", NOTE, chart=False), time.perf_counter()
    blank = dict.fromkeys(SIZES, "–")
    with running(serving(folder / "blend.gofast"), {"GOFAST_CACHE": str(folder / "cache")}) as (_, port):
        connection = HTTPConnection("127.0.0.1", port)
        _seconds(connection, "/health", None)
        found.add("`serve`, until it answers", figures=blank | {ONE: duration(time.perf_counter() - started)})
        for route, (size, body) in POSTS.items():
            one = body(data.read_lines(documents_file(ONE)))
            cells = {ONE: duration(median(_seconds(connection, route, one) for _ in range(25)))}
            for column, n_documents in ((SET, 14_832), (TENFOLD, 148_320)):
                sample = list(islice(data.stream_lines(documents_file(column)), SAMPLE))
                bodies = [body(sample[first : first + size]) for first in range(0, SAMPLE, size)]
                cells[column] = duration(sum(_seconds(connection, route, b) for b in bodies) * n_documents / SAMPLE)
            found.add(f"`POST {route}`", figures=cells)
        for route in GETS:
            seconds = median(_seconds(connection, route, None) for _ in range(25))
            found.add(f"`GET {route}`", figures=blank | {ONE: duration(seconds)})
        connection.close()
    return found


def _seconds(connection: HTTPConnection, route: str, body: str | None) -> float:
    started = time.perf_counter()
    connection.request("GET" if body is None else "POST", route.format(project_id="gofast"), body)
    reply = connection.getresponse()
    content = reply.read()
    if reply.status != 200:
        raise BenchError(f"{route} answered {reply.status}: {content[:200]}")
    return time.perf_counter() - started
