"""Loading a server that answers Annif's routes, from clients that each keep one connection and one request open."""

import asyncio
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import cycle, islice
from urllib.parse import urlencode

from bench import data, gofast_command
from bench.errors import BenchError
from bench.measuring import resident_peak

PORT = "{port}"  # Stands for the port in a server's command.


@contextmanager
def running(command, variables):
    """Start a server on a free port of loopback, and yield its process and the port once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [str(word).replace(PORT, str(port)) for word in command]
    with subprocess.Popen(words, env=os.environ | variables) as server:
        try:
            _await_port(server, port)
            yield server, port
        finally:
            server.terminate()


def load(clock, command, variables, project, requests, clients):
    """Start the server and send it the test part's abstracts. The peak is the server's."""
    messages = [_message(project, data.text(citation)) for citation in data.citations("test")]
    with running(command, variables) as (server, port):
        asyncio.run(_send(port, messages[-max(clients, requests // 30) :], clients))
        for _ in clock:
            latencies, errors = asyncio.run(_send(port, islice(cycle(messages), requests), clients))
        clock.measurement.peak = resident_peak(server.pid)
        return {
            "A second": round(requests / clock.measurement.wall[0]),
            "Median, ms": 1000 * latencies[requests // 2],
            "p99, ms": 1000 * latencies[requests * 99 // 100],
            "Errors": errors,
        }


def serving(model):
    """The command that serves this model with one scoring thread."""
    return gofast_command("serve", "--model", model, "--threads", 1, "--quiet", "--port", PORT)


def _message(project, text):
    form = urlencode({"text": text, "limit": 10})
    return (
        f"POST /v1/projects/{project}/suggest HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(form)}\r\n\r\n{form}"
    ).encode()


async def _send(port, messages, clients):
    """The sorted latencies, and the number of replies that were not a success with results."""
    waiting, latencies, failed = iter(messages), [], []

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for message in waiting:
            started = time.perf_counter()
            writer.write(message)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            latencies.append(time.perf_counter() - started)
            if not head.startswith(b"HTTP/1.1 200") or b'"uri"' not in body:
                failed.append(body)
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return sorted(latencies), len(failed)


def _await_port(server, port):
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.01)
    raise BenchError(f"{server.args[0]} ended with status {server.returncode} before it listened")
