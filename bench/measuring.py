"""Timing a contender in a fresh process, so that its peak memory is its own."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from bench.data import ROOT
from bench.peers import Environment, run

# A contender that should use more threads is told so by its own setting.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


@dataclass
class Measurement:
    wall: list[float] = field(default_factory=list)  # Seconds, for each run.
    cpu: list[float] = field(default_factory=list)  # User and system seconds, of all threads and child processes.
    peak: int = 0  # Bytes resident in the largest process, with its interpreter and its input.
    figures: dict[str, Any] = field(default_factory=dict)  # What the contender returned.
    versions: dict[str, str] = field(default_factory=dict)  # Of the peers that it ran.


class Clock:
    """`for _ in clock:` times its body, again and again until it has `repeats` runs or has used `seconds`."""

    def __init__(self, repeats: int, seconds: float) -> None:
        self.repeats, self.seconds = repeats, seconds
        self.measurement = Measurement()

    def __iter__(self) -> Iterator[int]:
        taken = self.measurement
        while len(taken.wall) < self.repeats and sum(taken.wall) < self.seconds:
            wall, cpu = time.perf_counter(), _cpu_seconds()
            yield len(taken.wall)
            taken.wall.append(time.perf_counter() - wall)
            taken.cpu.append(_cpu_seconds() - cpu)
            taken.peak = taken.peak or _peak_bytes()  # A later run starts with the last one's result still held.

    def record(self, seconds: float) -> None:
        """Take a one-thread program's own report of its time, in place of the loop."""
        self.measurement.wall.append(seconds)
        self.measurement.cpu.append(seconds)


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def resident_peak(pid: int) -> int:
    """In bytes. A process's own ru_maxrss starts from its parent's; VmHWM does not."""
    return 1024 * int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0])


def _peak_bytes() -> int:
    return max(resident_peak(os.getpid()), 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)


def measure(
    contender: Callable[..., dict[str, Any] | None],
    *arguments: object,
    environment: Environment | None = None,
    repeats: int = 5,
    seconds: float = 2.0,
) -> Measurement:
    """Call `contender(clock, *arguments)` in a new process: in gofast's environment, or in a peer's.

    The contender is a module's own function. Its arguments travel as JSON, with paths as strings. It times its work
    with `for _ in clock:` and may return figures, such as {"P@5": 0.69}, which become columns of the table.
    """
    variables = os.environ | ONE_THREAD
    if environment is not None:
        variables.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange.json")
        packages = environment.packages + environment.without_dependencies if environment else ()
        call = [contender.__module__, contender.__name__, arguments, repeats, seconds, packages]
        exchange.write_text(json.dumps(call, default=os.fspath))
        python = environment.python() if environment else sys.executable
        run(python, "-c", f"from bench.measuring import answer; answer({str(exchange)!r})", cwd=ROOT, env=variables)
        return Measurement(**json.loads(exchange.read_text()))


def answer(exchange: str) -> None:
    """The new process's half of `measure`."""
    module, name, arguments, repeats, seconds, packages = json.loads(Path(exchange).read_text())
    clock = Clock(repeats, seconds)
    clock.measurement.figures = getattr(import_module(module), name)(clock, *arguments) or {}
    from importlib.metadata import version

    names = (re.split(r"[^\w.-]", package)[0] for package in packages)
    clock.measurement.versions = {name: version(name) for name in names}
    Path(exchange).write_text(json.dumps(asdict(clock.measurement), default=lambda number: number.item()))


def measure_command(words: Sequence[object], **options: Any) -> Measurement:
    """Time a whole command, start-up included, and discard its standard output. The options are `measure`'s."""
    return measure(_command, [str(word) for word in words], **options)


def _command(clock: Clock, words: list[str]) -> None:
    for _ in clock:
        subprocess.run(words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)


def gofast_command(*words: object) -> list[object]:
    """The command line of `gofast WORDS...`."""
    return [sys.executable, "-m", "gofast", *words]
