"""Run gofast beside its peers, and print time, spread, peak memory and accuracy. Each suite's results are kept."""

import argparse
import sys
import time

from bench.chart import HEADLINES, chart
from bench.data import ROOT
from bench.errors import BenchError
from bench.report import page, table_text
from bench.results import Result, kept, suite, suite_names
from bench.suites import LONG
from bench.table import Basis


def run_suite(name: str, basis: Basis) -> None:
    start, tables = time.perf_counter(), []
    for table in suite(name).run():
        print(table_text(table, basis), flush=True)
        tables.append(table)
    Result.of(name, tables).keep()
    print(f"{name} took {time.perf_counter() - start:.0f} s\n", file=sys.stderr)


def main() -> int:
    names = suite_names()
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"{', '.join(names)} (default: all but {', '.join(LONG)})"
    )
    parser.add_argument("--write", action="store_true", help="then write docs/benchmarks.md and its chart")
    parser.add_argument("--kept", action="store_true", help="run nothing: use the results of the last runs")
    parser.add_argument("--cpu", action="store_true", help="report CPU time, which is steadier on a busy machine")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    basis: Basis = "cpu" if arguments.cpu else "wall"
    status = 0
    if arguments.kept:
        for result in kept(arguments.suites or names):
            print(*(table_text(table, basis) for table in result.tables), sep="\n")
    else:
        for name in arguments.suites or [name for name in names if name not in LONG]:
            try:
                run_suite(name, basis)
            except BenchError as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    if arguments.write:
        results = kept(names)
        (ROOT / "docs").mkdir(exist_ok=True)
        (ROOT / "docs/benchmarks.md").write_text(page(results, basis), encoding="utf-8")
        (ROOT / "docs/benchmarks.svg").write_text(chart(results, basis), encoding="utf-8")
        (ROOT / "docs/headlines.svg").write_text(chart(results, basis, HEADLINES), encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
