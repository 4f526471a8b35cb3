"""The real data, its standard split, and a place for what is made from it."""

import fcntl
import gzip
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from bench.errors import BenchError

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("GOFAST_SHARED") or ROOT.parent / "shared").resolve()
WORK = Path(os.environ.get("GOFAST_BENCH_WORK") or ROOT / "bench/.work").resolve()

Part = Literal["all", "train", "test"]
Citation = dict[str, Any]


def shared(name: str) -> Path:
    """A file of the real data, such as shared("data/mesh/descriptors.tsv.gz")."""
    if not (SHARED / name).exists():
        raise BenchError(f"needs {name}: set GOFAST_SHARED to the folder of real data")
    return SHARED / name


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """Yield WORK / name, while no other run of the benchmarks may make it."""
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f".{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield path


def made(name: str, make: Callable[[Path], object]) -> Path:
    """The file or folder WORK / name. The first time, `make` writes it, at the temporary path that it is given."""
    with locked(name) as path:
        if not path.exists():
            partial = path.with_name(f"partial-{os.getpid()}-{path.name}")
            make(partial)
            partial.rename(path)
    return path


def stream_lines(path: str | Path) -> Iterator[dict[str, Any]]:
    """The records of a JSON Lines file, plain or gzipped."""
    with (gzip.open if Path(path).suffix == ".gz" else open)(path, "rb") as file:
        yield from map(json.loads, file)


def read_lines(path: str | Path) -> list[dict[str, Any]]:
    return list(stream_lines(path))


def is_test(citation: Citation) -> bool:
    """The standard split. Nothing is tuned on these."""
    return int(citation["pmid"]) % 5 == 0


def citations(part: Part = "all") -> list[Citation]:
    """The 1970s set (14,832 citations), or its training (11,853) or test part (2,979)."""
    found = read_lines(shared("data/mesh/citations-1970s.jsonl.gz"))
    return [citation for citation in found if part == "all" or is_test(citation) == (part == "test")]


def citations_file(part: Part = "all") -> Path:
    """The same citations, as an uncompressed JSON Lines file."""
    return made(
        f"data/citations-{part}.jsonl",
        lambda path: path.write_text("".join(f"{json.dumps(citation)}\n" for citation in citations(part))),
    )


def pubmed_records() -> dict[str, bytes]:
    """The 30,000 citations of one file of the PubMed baseline, each as its XML, by PMID."""
    content = gzip.decompress(shared("data/mesh/pubmed20n0014.xml.gz").read_bytes())
    records = re.findall(rb"(?s)<PubmedArticle>.*?</PubmedArticle>", content)
    return {re.search(rb"<PMID[^>]*>(\d+)", record)[1].decode(): record for record in records}


def pubmed_xml(records: Iterable[bytes]) -> bytes:
    return b"".join([b"<PubmedArticleSet>\n", *records, b"</PubmedArticleSet>"])


def text(citation: Citation) -> str:
    return f"{citation['title']}\n{citation['abstract']}"


def headings(citation: Citation) -> list[str]:
    return sorted({heading["ui"] for heading in citation["mesh"]})
