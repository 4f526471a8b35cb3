"""Getting GO, a species' GO annotations, or MeSH, from their publishers."""

import os
import re
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.corpus.annotations import read_annotations
from gofast.corpus.annotations.species import COMMON_NAMES, find_species
from gofast.io.web import Client, NetworkError
from gofast.vocabulary import Vocabulary

GO_URL = "https://current.geneontology.org"
GO_ARCHIVE_URL = "https://release.geneontology.org"
MESH_URL = "https://nlmpubs.nlm.nih.gov/projects/mesh"


class Download(NamedTuple):
    places: list[tuple[str, str]]  # Addresses to try while the server has no such file, each with the name to save as.
    describe: Callable[[Path], str]  # Reads the file, and raises InputError unless it is what it should be.


def plan_download(name: str, release: str | None = None) -> Download:
    """Where to find `go`, `mesh` or a species' annotations. `release` is GO's date or MeSH's year; else the latest."""
    if name.lower() == "mesh":
        return Download(_mesh_places(release), _describe_vocabulary)
    if release and not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", release):
        raise InputError(f"a release of GO is a date, such as 2025-07-22; got {release!r}")
    mirror = os.environ.get("GOFAST_GO_URL", "").rstrip("/")
    folder = f"{mirror or GO_ARCHIVE_URL}/{release}" if release else mirror or GO_URL
    suffix = f"-{release}" if release else ""
    if name.lower() == "go":
        return Download([(f"{folder}/ontology/go-basic.obo", f"go-basic{suffix}.obo")], _describe_vocabulary)
    species = find_species(name)
    if species is None:
        raise InputError(f"cannot download {name!r}: give go, mesh, or one of the species {COMMON_NAMES}")
    # GO's `-mod` files succeed those of the model organisms' databases, so every release has the same kind of gene id.
    ids = "uniprot" if species.former_file.startswith("goa_") else "mod"
    files = [f"gaf/{species.mnemonic}-{ids}.gaf.gz", f"{species.former_file}.gaf.gz"]
    saved = f"{species.names[0]}{suffix}.gaf.gz"
    return Download([(f"{folder}/annotations/{file}", saved) for file in files], _describe_annotations)


def _mesh_places(release: str | None) -> list[tuple[str, str]]:
    """NLM keeps one edition as current, and swaps it around the turn of the year; the others are filed by year."""
    if release and not re.fullmatch(r"[0-9]{4}", release):
        raise InputError(f"a release of MeSH is a year, such as 2025; got {release!r}")
    base = os.environ.get("GOFAST_MESH_URL", "").rstrip("/") or MESH_URL
    now = date.today().year
    editions = [("MESH_FILES", str(year)) for year in (now, now + 1, now - 1)]
    if release:
        editions = [(release, release), ("MESH_FILES", release)]
    return [(f"{base}/{folder}/xmlmesh/desc{year}.gz", f"mesh-{year}.xml.gz") for folder, year in editions]


def _describe_vocabulary(path: Path) -> str:
    vocabulary = Vocabulary.load(path)
    if not vocabulary.hierarchies:  # Any short message would pass for a table of codes and names.
        raise InputError("it is not the vocabulary")
    return vocabulary.summary()


def _describe_annotations(path: Path) -> str:
    annotations = read_annotations(path, evidence="all")
    if not any(code.startswith("GO:") for codes in annotations.labels.values() for code in codes):
        raise InputError("it has no GO annotations")
    return f"annotations that cite {len(annotations.labels):,} papers"


def download(plan: Download, folder: str | os.PathLike[str] = ".", progress: Progress = SILENT) -> Path:
    """Save the file in `folder`, and return its path. It takes its name only once it has been read through."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    failures = []
    with Client() as client:
        for url, name in plan.places:
            try:
                description = client.download(url, Path(folder, name), partial(_checked, plan, url), progress)
            except NetworkError as error:
                if error.status not in (403, 404, 410):  # A file store may say 403 for a file that it lacks.
                    raise
                failures.append(error)
            else:
                progress.note(f"{Path(folder, name)}: {description}")
                return Path(folder, name)
    others = f"; the {len(failures) - 1} other address(es) lack it too" if failures[1:] else ""
    raise NetworkError(f"{failures[0]}{others}", failures[0].status)


def _checked(plan: Download, url: str, temporary: Path) -> str:
    name = url.rpartition("/")[2]
    with temporary.open("rb") as file:
        if re.search(rb"(?i)<(!doctype )?html", file.read(1024)):  # NLM redirects to one, in place of status 404.
            raise NetworkError(f"the server has no {name}: it sent a web page", 404)
    try:
        return plan.describe(temporary)
    except InputError as error:
        problem = str(error).removeprefix(str(temporary)).lstrip(":, ")
        raise NetworkError(f"the server's {name} was not saved: {problem}") from None
