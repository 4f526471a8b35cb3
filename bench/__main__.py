"""Run gofast beside its peers, and print time, peak memory and accuracy. Each suite's results are kept."""

import argparse
import compileall
import sys
import time
from pathlib import Path

import gofast
from bench.chart import chart
from bench.data import ROOT
from bench.errors import BenchError
from bench.report import page, tables_text
from bench.results import Result, kept, suite
from bench.suites import NAMES


def run_suite(name: str) -> None:
    start = time.perf_counter()
    tables = list(suite(name).run())
    Result.of(name, tables).keep()
    print(f"{tables_text(tables)}\n\n{name} took {time.perf_counter() - start:.0f} s\n", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(NAMES))
    parser.add_argument("--write", action="store_true", help="then write docs/benchmarks.md from the kept results")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(NAMES):
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(NAMES)}")
    if not arguments.suites and not arguments.write:
        parser.error(f"give --write, or some of {', '.join(NAMES)}")
    compileall.compile_dir(Path(gofast.__file__).parent, quiet=2)  # As an installation does.
    status = 0
    for name in arguments.suites:
        try:
            run_suite(name)
        except BenchError as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    if arguments.write:
        results = kept()
        (ROOT / "docs/benchmarks.md").write_text(page(results), encoding="utf-8")
        (ROOT / "docs/headlines.svg").write_text(chart(results), encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
