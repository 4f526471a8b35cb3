"""Commands, calls and routes.

One run each, with the vocabulary compiled, on inputs that speed was not tuned to: 1,000 recent abstracts with MeSH, and
TIB-SID's 19,949 development records with its subjects. Commands are whole processes. `fetch` asks a stand-in on
loopback for as many PMIDs, at NCBI's pace. A route's time is for one client, scaled up from the first 512 documents.
"""

import json
import os
import time
from collections import defaultdict
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from bench import Table, data, gofast_command, measure, peers, shared
from bench.errors import BenchError
from bench.load import running, serving
from bench.measuring import ONE_THREAD
from bench.publishers import publishers
from bench.ranker_sets import MESH
from bench.table import duration

# Each column's documents and vocabulary.
SMALL, LARGE = "1,000 abstracts", "19,949 records"
INPUTS = {
    SMALL: ("data/mesh/citations-recent.jsonl.gz", MESH),
    LARGE: ("data/benchmarks/tib-sid/dev.jsonl.gz", "data/benchmarks/tib-sid/vocabulary.tsv.gz"),
}

# Each row's command line. Rows run in order, in one folder, and use what earlier ones wrote.
COMMANDS = {
    "train": "train DOCS --vocabulary TERMS -o blend.gofast",
    "train --method svm --shard 1/1": "train DOCS --vocabulary TERMS --method svm --shard 1/1 -o part",
    "merge": "merge part -o svm.gofast",
    "suggest --model": "suggest DOCS --model blend.gofast -o run.tsv",
    "suggest --vocabulary": "suggest DOCS --vocabulary TERMS -o ranked.tsv",
    "evaluate --suggestions": "evaluate DOCS --suggestions run.tsv",
    "match": "match DOCS --vocabulary TERMS -o matches.tsv",
    "review": "review DOCS --model blend.gofast -o review.html",
    "genes": "genes DOCS --links links.tsv --model blend.gofast -o genes.tsv",
    "convert": "convert DOCS -o converted.csv",
    "fetch": "fetch pmids.txt -o fetched.jsonl",
    "info": "info blend.gofast",
}
# These need a hierarchy, which TIB-SID lacks, or take no documents.
SMALL_ONLY = {
    "experiment svm --table 2": "experiment svm DOCS --vocabulary TERMS --hierarchy C --table 2 -o svm",
    "experiment ranker --table 5": "experiment ranker DOCS --vocabulary TERMS --hierarchy C --table 5 -o ranker",
    "download go": "download go",
    "demo": "demo",
}
UNTHREADED = {"fetch", "download", "info", "demo"}

PROJECT = "/v1/projects/gofast"
SAMPLE = 512  # Documents sent to a route.
# For each route: the documents to a request, and that request's body.
ROUTES = {
    f"{PROJECT}/suggest": (1, lambda each: urlencode({"text": data.text(each[0])})),
    f"{PROJECT}/suggest-batch": (32, lambda each: json.dumps({"documents": [{"text": data.text(d)} for d in each]})),
    "/explain": (1, lambda each: json.dumps({"title": each[0]["title"], "abstract": each[0]["abstract"]})),
}


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def write_inputs(folder, records):
    """Links that give each five documents to one gene, and as many of the stand-in's PMIDs as there are records."""
    ids = (record.get("pmid") or record["id"] for record in records)
    (folder / "links.tsv").write_text("gene\tpmid\n" + "".join(f"gene{n // 5}\t{key}\n" for n, key in enumerate(ids)))
    (folder / "pmids.txt").write_text("\n".join(list(data.pubmed_records())[: len(records)]))


def commands(lines, files, folder, variables):
    def run_line(line):
        command, *words = (files.get(word, word) for word in line.split())
        threads = () if command in UNTHREADED else ("--threads", 1)
        peers.run(*gofast_command(command, *words, *threads), cwd=folder, env=os.environ | ONE_THREAD | variables)

    (folder / "one.txt").write_text("A cell.")
    for command in ("suggest", "match"):  # Each compiles the vocabulary for itself.
        run_line(f"{command} one.txt --vocabulary TERMS")
    return {f"`gofast {name}`": seconds_of(partial(run_line, line)) for name, line in lines.items()}


def calls(clock, path, terms, folder, variables):
    os.environ.update(variables)
    from sklearn.preprocessing import MultiLabelBinarizer

    from gofast import Matcher, Model, Ranker, Vectorizer, evaluate, read_documents, train_svms

    documents, model = list(read_documents(path)), Model.load(f"{folder}/blend.gofast")
    ranker, matcher = Ranker.load(terms), Matcher.load(terms)
    X = Vectorizer().fit_transform(documents)
    Y = MultiLabelBinarizer(sparse_output=True).fit_transform(each.codes for each in documents)
    work = {
        "read_documents": lambda: list(read_documents(path, threads=1)),
        "Vectorizer.fit_transform": lambda: Vectorizer(threads=1).fit_transform(documents),
        "train_svms": lambda: train_svms(X, Y, threads=1, prune=0.05),
        "Model.load": lambda: Model.load(f"{folder}/blend.gofast"),
        "Model.suggest": lambda: model.suggest(documents, threads=1),
        "Ranker.suggest": lambda: ranker.suggest(documents, threads=1),
        "Matcher.find_all": lambda: matcher.find_all(documents, threads=1),
        "evaluate(ranker)": lambda: evaluate(ranker, documents, threads=1),
    }
    return {f"`{name}`": seconds_of(call) for name, call in work.items()}


def routes(records, folder, variables):
    def post(route, bodies):
        for body in bodies:
            connection.request("POST", route, body)
            reply = connection.getresponse()
            content = reply.read()
            if reply.status != 200:
                raise BenchError(f"{route} answered {reply.status}: {content[:200]}")

    times, sample = {}, records[:SAMPLE]
    with running(serving(folder / "blend.gofast"), variables) as (_, port):
        connection = HTTPConnection("127.0.0.1", port)
        for route, (size, body) in ROUTES.items():
            bodies = [body(sample[first : first + size]) for first in range(0, len(sample), size)]
            seconds = seconds_of(partial(post, route, bodies))
            times[f"`POST {route.replace(PROJECT, '…')}`"] = seconds * len(records) / len(sample)
        connection.close()
    return times


def run():
    cells = defaultdict(dict)
    for column, names in INPUTS.items():
        documents, terms = map(shared, names)
        with TemporaryDirectory() as name, publishers() as addresses:
            folder, records = Path(name), data.read_lines(documents)
            variables = addresses | {"GOFAST_CACHE": str(folder / "cache")}
            write_inputs(folder, records)
            lines = COMMANDS | SMALL_ONLY if column == SMALL else COMMANDS
            times = commands(lines, {"DOCS": documents, "TERMS": terms}, folder, variables)
            times |= measure(calls, documents, terms, folder, variables).figures
            times |= routes(records, folder, variables)
        for row, seconds in times.items():
            cells[row][column] = duration(seconds)
    table = Table("Time")
    for row, figures in cells.items():
        table.add(row, figures=figures)
    yield table
