"""Every command, as a whole process."""

import os
import re
import shutil
import sys
from pathlib import Path
from statistics import median

from bench import Table, data, gofast_command, peers, shared
from bench.errors import BenchError
from bench.measuring import ONE_THREAD
from bench.report import duration
from bench.survey.inputs import GO, MESH, ONE, SET, SIZES, SMALL, TENFOLD, UNTUNED, documents_file, links_file
from bench.survey.publishers import publishers

LONG = 1.0  # Seconds, from which a command's share of Python is given.
TIMED_ELSEWHERE = {"serve"}  # By the table of routes.

# Each row is a command line, its columns and perhaps a remark. Rows run in order, and use what earlier ones wrote.
ROWS = [
    ("--help", [ONE]),
    ("demo", [ONE]),
    ("train TRAINING --vocabulary MESH --method svm -o svm.gofast", [SET]),
    ("train TRAINING --vocabulary MESH -o blend.gofast", [SET]),
    ("train TRAINING --method svm --min-documents 100 --shard 1/1 -o part", [SET]),
    ("merge part -o merged.gofast", [SET]),
    ("info", [ONE]),
    ("info blend.gofast", [ONE]),
    ("info GO", [ONE]),
    ("suggest DOCS --model svm.gofast -o run.tsv", (*UNTUNED, ONE, TENFOLD, SET)),
    ("suggest DOCS --model svm.gofast -o run.jsonl", SMALL),
    ("suggest DOCS --model svm.gofast -o run.trec", SMALL),
    ("suggest DOCS --model svm.gofast -o run.xlsx", SMALL),
    ("suggest DOCS --model svm.gofast --reasons", (*SMALL, *UNTUNED)),
    ("suggest DOCS --model svm.gofast --ancestors", SMALL),
    ("suggest DOCS --model blend.gofast", (*SMALL, *UNTUNED)),
    ("suggest DOCS --vocabulary MESH", [ONE], "first use"),
    ("suggest DOCS --vocabulary MESH", (*SIZES, *UNTUNED)),
    ("suggest DOCS --vocabulary MESH --no-reasons", SMALL),
    ("evaluate DOCS --model svm.gofast", SIZES),
    ("evaluate DOCS --suggestions run.tsv", [SET]),
    ("evaluate DOCS --suggestions run.trec --vocabulary MESH --hierarchical --relaxed --intervals", [SET]),
    ("match DOCS --vocabulary MESH", [ONE], "first use"),
    ("match DOCS --vocabulary MESH", (*SIZES, *UNTUNED)),
    ("match DOCS --vocabulary MESH --format bioc", SMALL),
    ("review DOCS --model svm.gofast -o review.html", SMALL),
    ("genes DOCS --links LINKS --model svm.gofast", SMALL),
    ("experiment svm DOCS --vocabulary MESH --hierarchy A --table 2 -o svm-study", [SET]),
    ("experiment ranker DOCS --vocabulary MESH --hierarchy A --table 5 -o ranker-study", [SET]),
    ("convert DOCS", (*SIZES, *UNTUNED)),
    ("convert DOCS --format tsv", SMALL),
    ("convert DOCS --format libsvm", SIZES),
    ("fetch DOCS --refresh", SMALL),
    ("fetch DOCS", SMALL, "from the cache"),
    ("download go", [ONE]),
    ("gofast-svm-learn EXAMPLES svm_model", [SET]),
    ("gofast-svm-classify EXAMPLES svm_model", [SET]),
]
_SAMPLING = "perf record --quiet --no-buildid --no-buildid-cache --no-bpf-event -F 499 -e cpu-clock:u -o samples --"
_THREADED = {"train", "merge", "suggest", "evaluate", "match", "review", "genes", "experiment", "convert"}

NOTE = f"""\
CPU time of the whole process, on one thread: one run for the two sets, and otherwise the median of three. A single run
of over {LONG:g} s has its share of Python: of `perf`'s samples in user mode, those inside CPython itself. That counts
start-up, bytecode, regular expressions, and making and freeing objects, even for native code. The aim is under 20%.

Models are trained on the 11,853 training citations, so in the 1970s set `evaluate --model` reads all and scores the
other 2,979. `fetch` and `download` talk to a stand-in on loopback. "First use" compiles the vocabulary."""


def missing() -> set[str]:
    from gofast.cli import COMMANDS

    return COMMANDS.keys() - {line.split()[0] for line, *_ in ROWS} - TIMED_ELSEWHERE


def table(folder: Path) -> Table:
    """Leaves svm.gofast and blend.gofast in the folder."""
    if not shutil.which("perf"):
        raise BenchError("needs Linux's perf, to see where the time goes")
    found = Table("Every command", NOTE, chart=False)
    with publishers() as addresses:
        variables = os.environ | ONE_THREAD | addresses | {"GOFAST_CACHE": str(folder / "cache")}
        for line, columns, *remark in ROWS:
            cells = dict.fromkeys((*SIZES, *UNTUNED), "–")
            for column in columns:
                repeats = 1 if column in (SET, TENFOLD) or remark == ["first use"] else 3
                cells[column] = _cell(_words(line, column), repeats, cwd=folder, env=variables)
            found.add(", ".join([f"`{re.sub(' (DOCS|TRAINING)', '', line)}`", *remark]), figures=cells)
    return found


def _words(line: str, column: str) -> list[object]:
    from bench.suites.svmlight import example_file, ours

    files = {
        "DOCS": lambda: documents_file(column),
        "TRAINING": lambda: data.citations_file("train"),
        "LINKS": lambda: links_file(column),
        "EXAMPLES": lambda: example_file("common.split", "split", 0),
        "MESH": lambda: shared(MESH),
        "GO": lambda: shared(GO),
    }
    command, *words = (files[word]() if word in files else word for word in line.split())
    if command.startswith("gofast-svm-"):
        return ours(command.removeprefix("gofast-svm-"), *words)
    return gofast_command(command, *words, *["--threads", 1] * (command in _THREADED))


def _cell(words: list[object], repeats: int, **options: object) -> str:
    timed = "bash", "-c", 'TIMEFORMAT="%U %S"; time "$@" > /dev/null', "bash", *words
    if repeats > 1:
        return duration(median(_seconds(peers.run(*timed, **options)) for _ in range(repeats)))
    seconds = _seconds(peers.run(*_SAMPLING.split(), *timed, **options))
    if seconds < LONG:
        return duration(seconds)
    report = peers.run("perf", "report", "--stdio", "--quiet", "--sort", "dso", "-i", "samples", **options)
    shares = re.findall(r"([\d.]+)%\s+(\S+)", report)
    interpreter = ("libpython", Path(sys.executable).resolve().name)
    return f"{duration(seconds)}, {sum(float(share) for share, name in shares if name.startswith(interpreter)):.0f}%"


def _seconds(output: str) -> float:
    return sum(map(float, output.splitlines()[-1].replace(",", ".").split()))
