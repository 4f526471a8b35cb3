"""How a call uses threads."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import TypeVar

from gofast.core.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def thread_count(threads: int | None) -> int:
    """Return `threads`, or for None as many as the process's CPU affinity and container quota allow."""
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return math.ceil(min(cores, _quota()))
    if not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be 1 or more, as an integer, or None for all cores; got {threads!r}")
    return threads


def map_ahead(function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int | None) -> Iterator[_Result]:
    """Like `map`, but another thread works on the next item while the caller reads items and uses results."""
    remaining = iter(items)
    first = list(islice(remaining, 2 if thread_count(threads) > 1 else 0))
    if len(first) < 2:
        yield from map(function, chain(first, remaining))
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    try:
        current = pool.submit(function, first.pop(0))
        for item in chain(first, remaining):
            current, previous = pool.submit(function, item), current
            yield previous.result()
        yield current.result()
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _quota(root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> float:
    """The tightest CPU quota, in cores, on this process's control groups and those above them."""

    def words(path: Path) -> list[str]:
        return path.read_text().split() if os.access(path, os.R_OK) else []

    cores = math.inf
    for line in words(membership):
        group = Path(line.rpartition(":")[2].lstrip("/"))
        for folder in (group, *group.parents):
            old = [root / "cpu" / folder / f"cpu.cfs_{name}_us" for name in ("quota", "period")]  # Version 1's.
            limit = words(root / folder / "cpu.max") or words(old[0]) + words(old[1])
            if len(limit) == 2 and limit[0].isdigit():
                cores = min(cores, int(limit[0]) / int(limit[1]))
    return cores
