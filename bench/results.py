"""Each suite's latest results, kept in bench/results with the machine and the versions that gave them."""

import os
import platform
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from types import ModuleType

import msgspec

import gofast
from bench.data import ROOT
from bench.suites import NAMES
from bench.table import Table

FOLDER = ROOT / "bench/results"


@dataclass
class Result:
    suite: str
    date: str
    machine: str
    software: str
    tables: list[Table]

    @classmethod
    def of(cls, name: str, tables: list[Table]) -> "Result":
        return cls(name, f"{datetime.now(UTC):%Y-%m-%d}", _machine(), _software(), tables)

    def keep(self) -> None:
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / f"{self.suite}.json").write_bytes(msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n")


def suite(name: str) -> ModuleType:
    return import_module(f"bench.suites.{name}")


def kept() -> list[Result]:
    paths = (FOLDER / f"{name}.json" for name in NAMES)
    return [msgspec.json.decode(path.read_bytes(), type=Result) for path in paths if path.exists()]


def _machine() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    processor = {key.strip(): value.strip() for key, _, value in lines}
    flags = processor.get("flags", "").split()
    vectors = "AVX-512" if "avx512bw" in flags else "AVX2" if "avx2" in flags else platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    name = processor.get("model name", "Processor")
    return f"{name} ({vectors}), {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, {platform.system()}"


def _software() -> str:
    commit = subprocess.run(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, capture_output=True, text=True).stdout
    return f"gofast {gofast.__version__} ({commit.strip() or 'no commit'}), Python {platform.python_version()}"
