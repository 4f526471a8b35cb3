"""The server under a long load.

The blend answers 100,000 requests from 32 clients. Growth is that of its resident memory, from a warm start to the end.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Table, measure, split_models
from bench.load import load, serving

REQUESTS, CLIENTS = 100_000, 32


def run():
    table = Table("100,000 requests", "The targets are no error and flat memory.", per="request")
    with TemporaryDirectory() as folder:
        split_models.train("blend", model := Path(folder, "blend.gofast"))
        taken = measure(load, serving(model), {}, "gofast", REQUESTS, CLIENTS, repeats=1)
    table.add("gofast, the blend", taken, items=REQUESTS)
    yield table
