"""Annif, trained on the standard split: Omikuji Bonsai, MLLM, and their ensemble weighted 3:1.

Its training and its pass over the test part take minutes, so each is done once and kept with its measured time.
"""

import gzip
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from bench import Environment, Measurement, data, measure, shared
from bench.peers import run

ANNIF = Environment("annif", ("annif[omikuji]",))
MESH = "http://id.nlm.nih.gov/mesh/"
_COMMON = "language=en\nvocab=mesh\nanalyzer=snowball(english)\nlimit=100\n"
_PROJECTS = {
    "omikuji": "backend=omikuji\ncluster_balanced=False\ncluster_k=100\nmax_depth=3",
    "mllm": "backend=mllm",
    "ensemble": "backend=ensemble\nsources=omikuji:3,mllm:1",
}
_MLLM_DOCUMENTS = 3000  # It learns only how to weigh matches, for which a few thousand are enough.


def variables(folder: str | Path, projects: str = "projects.cfg") -> dict[str, str]:
    """The environment variables with which Annif finds the projects in the folder."""
    places = {"ANNIF_PROJECTS": projects, "ANNIF_DATADIR": "data", "NLTK_DATA": "nltk"}
    return {name: str(Path(folder, place)) for name, place in places.items()}


def trained() -> Path:
    """The folder of the trained projects."""

    def make(folder: Path) -> None:
        folder.mkdir()
        _write_inputs(folder)
        measure(_prepare, folder, environment=ANNIF)
        _keep(folder / "train.json", measure(_train, folder, environment=ANNIF, repeats=1))
        _keep(folder / "suggest.json", measure(_suggest, folder, environment=ANNIF, repeats=1))

    return data.made("annif", make)


def kept(step: str) -> Measurement:
    """The measurement of "train" or "suggest". Both use one thread, so their CPU time stands for their wall time."""
    measurement = Measurement(**json.loads((trained() / f"{step}.json").read_text()))
    measurement.wall = measurement.cpu
    return measurement


def suggestions() -> list[dict[str, float]]:
    """The ensemble's scores by code, for each citation of the test part."""
    return json.loads((trained() / "suggestions.json").read_text())


def _keep(path: Path, measurement: Measurement) -> None:
    path.write_text(json.dumps(asdict(measurement)))


def _write_inputs(folder: Path) -> None:
    sections = {name: f"[{name}]\nname={name}\n{_COMMON}{settings}\n" for name, settings in _PROJECTS.items()}
    (folder / "projects.cfg").write_text("\n".join(sections.values()))
    (folder / "served.cfg").write_text(sections["omikuji"])
    with gzip.open(shared("data/mesh/descriptors.tsv.gz"), "rt") as table, (folder / "mesh.ttl").open("w") as skos:
        skos.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        descriptors = [line.rstrip("\n").split("\t") for line in table][1:]
        places = {number: code for code, *_, numbers in descriptors for number in numbers.split("|") if number}
        for code, name, entry_terms, numbers in descriptors:
            parents = {places.get(number.rpartition(".")[0]) for number in numbers.split("|")} - {None}
            facts = ["a skos:Concept", f"skos:prefLabel {json.dumps(name)}@en"]
            facts += [f"skos:altLabel {json.dumps(term)}@en" for term in entry_terms.split("|") if term]
            facts += [f"skos:broader <{MESH}{parent}>" for parent in sorted(parents)]
            skos.write(f"<{MESH}{code}> {' ; '.join(facts)} .\n")
    with (folder / "train.tsv").open("w") as corpus:
        for citation in data.citations("train"):
            uris = " ".join(f"<{MESH}{code}>" for code in data.headings(citation))
            corpus.write(f"{' '.join(data.text(citation).split())}\t{uris}\n")


def _annif(folder: str, *words: object) -> None:
    run(Path(sys.executable).with_name("annif"), *words, cwd=folder, env=os.environ | variables(folder))


def _prepare(clock, folder):
    """Annif splits sentences with NLTK's Punkt, which learns from plain text: that saves downloading its tables."""
    tables = Path(folder, "nltk/tokenizers/punkt_tab/english")
    tables.parent.mkdir(parents=True)
    os.environ.update(variables(folder))  # NLTK writes only inside its data folder.
    from nltk.tokenize.punkt import PunktTrainer, save_punkt_params

    text = " ".join(citation["abstract"] for citation in data.citations("train")[:2000])
    save_punkt_params(PunktTrainer(text).get_params(), dir=str(tables))
    _annif(folder, "load-vocab", "mesh", "mesh.ttl")


def _train(clock, folder):
    for _ in clock:
        _annif(folder, "train", "--jobs", 1, "omikuji", "train.tsv")
        _annif(folder, "train", "--jobs", 1, "--docs-limit", _MLLM_DOCUMENTS, "mllm", "train.tsv")


def _suggest(clock, folder):
    os.environ.update(variables(folder))
    texts = [data.text(citation) for citation in data.citations("test")]
    for _ in clock:
        from annif.corpus import Document
        from annif.registry import AnnifRegistry

        project = AnnifRegistry(f"{folder}/projects.cfg", f"{folder}/data", False).get_project("ensemble")
        found = [
            {project.subjects[hit.subject_id].uri.removeprefix(MESH): float(hit.score) for hit in hits}
            for start in range(0, len(texts), 32)
            for hits in project.suggest([Document(text) for text in texts[start : start + 32]])
        ]
    Path(folder, "suggestions.json").write_text(json.dumps(found))
