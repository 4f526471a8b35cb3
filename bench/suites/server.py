"""The server.

Models of the standard split answer its test abstracts, one to a request. Each server is one Uvicorn process, and shares
the machine with its clients. Annif serves Omikuji Bonsai alone, and is sent fewer requests.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Table, annif_projects, data, measure, split_models
from bench.annif_projects import ANNIF, MESH
from bench.load import PORT, load, running, serving

CLIENTS = 32
RELAYED = 100


def through_annif(clock, folder, projects):
    os.environ.update(annif_projects.variables(folder), NO_PROXY="127.0.0.1")
    from annif.corpus import Document
    from annif.registry import AnnifRegistry

    project = AnnifRegistry(projects, f"{folder}/data", False).get_project("relay")
    documents = [Document(data.text(citation)) for citation in data.citations("test")[:RELAYED]]
    found = [[project.subjects[hit.subject_id].uri for hit in hits] for hits in project.suggest(documents)]
    return {"trained": project.is_trained, "uris": found}


def relayed(model):
    from gofast import Document, Model

    with running(serving(model), {}) as (_, port):
        endpoint = f"http://127.0.0.1:{port}/v1/projects/gofast/suggest"
        projects = model.with_name("relay.cfg")
        projects.write_text(f"[relay]\nlanguage=en\nvocab=mesh\nbackend=http\nlimit=10\nendpoint={endpoint}\n")
        answer = measure(through_annif, annif_projects.trained(), projects, environment=ANNIF).figures
    # Annif sends no journal, and the server takes the first line as the title.
    sent = [Document("", each["title"], each["abstract"]) for each in data.citations("test")[:RELAYED]]
    ours = Model.load(model).suggest(sent, 10)
    same = sum(set(uris) == {MESH + each.code for each in own} for uris, own in zip(answer["uris"], ours, strict=True))
    table = Table("Behind Annif", "An Annif project whose `http` back end is `gofast serve`.")
    figures = {
        "Abstracts": RELAYED,
        "With the model's own ten codes": same,
        "Seen as trained": "yes" if answer["trained"] else "no",
    }
    table.add("The blend", figures=figures)
    return table


def run():
    table = Table("Serving 32 clients", per="request")
    with TemporaryDirectory() as folder:
        for method, name, requests in (("blend", "gofast, the blend", 4000), ("svm", "gofast, SVMs alone", 8000)):
            split_models.train(method, model := Path(folder, f"{method}.gofast"))
            table.add(name, measure(load, serving(model), {}, "gofast", requests, CLIENTS, repeats=1), items=requests)
        uvicorn = ANNIF.python(), "-m", "uvicorn", "--factory", "annif:create_app", "--no-access-log", "--port", PORT
        variables = annif_projects.variables(annif_projects.trained(), "served.cfg")
        taken = measure(load, uvicorn, variables, "omikuji", 400, CLIENTS, environment=ANNIF, repeats=1)
        table.add_peer("Annif", taken, items=400, target=5)
        yield table
        yield relayed(Path(folder, "blend.gofast"))
