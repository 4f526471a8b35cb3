"""The server.

Models of the standard split answer its test abstracts, one to a request. Each server is one Uvicorn process, and shares
the machine with its clients. Annif serves Omikuji Bonsai alone.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Table, annif_projects, measure
from bench.annif_projects import ANNIF
from bench.load import PORT, load, serving
from bench.suites.blend import train

CLIENTS = 32


def run():
    table = Table(f"Serving {CLIENTS} clients", per="request")
    with TemporaryDirectory() as folder:
        for method, name, requests in (("blend", "gofast, the blend", 4000), ("svm", "gofast, SVMs alone", 8000)):
            train(method, model := Path(folder, f"{method}.gofast"))
            table.add(name, measure(load, serving(model), {}, "gofast", requests, CLIENTS, repeats=1), items=requests)
    uvicorn = ANNIF.python(), "-m", "uvicorn", "--factory", "annif:create_app", "--no-access-log", "--port", PORT
    variables = annif_projects.variables(annif_projects.trained(), "served.cfg")
    taken = measure(load, uvicorn, variables, "omikuji", 400, CLIENTS, environment=ANNIF, repeats=1)
    table.add_peer("Annif", taken, items=400)
    yield table
