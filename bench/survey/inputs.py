"""The survey's columns: one file of labelled citations for each."""

import json
from itertools import islice
from pathlib import Path

from bench import data, shared

ONE, SET, TENFOLD, RECENT, ARTICLES = "One document", "1970s set", "Ten times", "1,000 recent", "97 articles"
SMALL, SIZES = (ONE, SET), (ONE, SET, TENFOLD)
UNTUNED = (RECENT, ARTICLES)
MESH, GO, GAF = "data/mesh/descriptors.tsv.gz", "data/go/go-basic.obo.gz", "data/go/samples/fly-2025.gaf22.gaf.gz"


def documents_file(column: str) -> Path:
    if column == ONE:
        return data.made("survey/one.jsonl", lambda path: _write(path, data.citations("test")[:1]))
    if column == SET:
        return data.citations_file()
    if column == TENFOLD:
        return data.made("survey/tenfold.jsonl", lambda path: _write(path, _tenfold()))
    return shared("data/mesh/citations-recent.jsonl.gz" if column == RECENT else "data/go/craft-go.jsonl.gz")


def links_file(column: str) -> Path:
    """A table that gives each run of five citations to one gene."""

    def write(path: Path) -> None:
        citations = enumerate(data.stream_lines(documents_file(column)))
        path.write_text("gene\tpmid\n" + "".join(f"gene{n // 5}\t{each['pmid']}\n" for n, each in citations))

    return data.made(f"survey/links-{column.replace(' ', '-')}.tsv", write)


def _tenfold():
    """Synthetic citations, with the real headings that their codes are versions of, so that one model serves all."""
    from bench.synthetic import Generator

    real = data.citations()
    for pmid, citation in enumerate(islice(Generator(real).citations(seed=2), 10 * len(real)), 50_000_000):
        headings = [{"ui": heading["ui"].partition("-")[0]} for heading in citation["mesh"]]
        yield {"pmid": str(pmid), "title": citation["title"], "abstract": citation["abstract"], "mesh": headings}


def _write(path: Path, citations) -> None:
    with path.open("w") as file:
        file.writelines(f"{json.dumps(citation)}\n" for citation in citations)
