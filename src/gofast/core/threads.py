"""How many threads a call uses, and how one works ahead of its caller."""

import atexit
import math
import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import Generic, TypeVar

from gofast.core.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_DEPTH = 4  # How many items a thread may have ready.


def thread_count(threads: int | None) -> int:
    """Return `threads`, or for None as many as the process's CPU affinity and container quota allow."""
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return math.ceil(min(cores, _quota()))
    if not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be 1 or more, as an integer, or None for all cores; got {threads!r}")
    return threads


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


def map_ahead(function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int | None) -> Iterator[_Result]:
    """Like `map`, but another thread works on one item while the caller uses the last result and reads the next."""

    def call(item: _Item) -> Generator[_Result, None, None]:
        yield function(item)

    remaining = iter(items)
    first = list(islice(remaining, 2 if thread_count(threads) > 1 else 0))
    if len(first) < 2:  # A single item is not worth a thread.
        yield from map(function, chain(first, remaining))
        return
    running, remaining = _Ahead(call(first[0])), chain(iter(first[1:]), remaining)
    del first  # Or its two items would be held to the end.
    try:
        for item in remaining:
            (result,) = running
            running.close()
            running = _Ahead(call(item))
            yield result
        yield from running
    finally:
        running.close()


def chain_ahead(streams: Iterable[Generator[_Item, None, None]], threads: int) -> Generator[_Item, None, None]:
    """Yield the streams' items in order, while up to `threads` streams run at once. An error comes in its turn."""
    running: deque[_Ahead[_Item]] = deque()
    try:
        for stream in streams:
            running.append(_Ahead(stream))
            if len(running) == threads:
                yield from running[0]
                running.popleft().close()
        for ahead in running:
            yield from ahead
    finally:
        for ahead in running:
            ahead.close()


def stop_if_abandoned() -> None:
    """For a stream that works long between items: end it now if it runs ahead of a reader that has gone."""
    if getattr(threading.current_thread(), "abandoned", False):
        raise GeneratorExit


class _Ahead(threading.Thread, Generic[_Item]):
    def __init__(self, stream: Generator[_Item, None, None]) -> None:
        super().__init__(target=self._fill, args=[stream], daemon=True)
        self._ready: queue.Queue[tuple[_Item] | BaseException | None] = queue.Queue(_DEPTH)
        self.abandoned = False
        self.start()
        # A reader may just stop, and a thread that is in native code when Python shuts down would abort it.
        atexit.register(self.close)

    def __iter__(self) -> Iterator[_Item]:
        while (entry := self._ready.get()) is not None:
            if isinstance(entry, BaseException):
                raise entry
            yield entry[0]

    def close(self) -> None:
        self.abandoned = True
        with suppress(queue.Empty):  # Make room, in case the thread is waiting for it.
            while True:
                self._ready.get_nowait()
        if self is not threading.current_thread():  # The garbage collector can call from any thread.
            self.join()
        atexit.unregister(self.close)

    def _fill(self, stream: Generator[_Item, None, None]) -> None:
        try:
            with closing(stream):
                for item in stream:
                    self._ready.put((item,))
                    if self.abandoned:
                        return
            self._ready.put(None)
        except BaseException as error:
            self._ready.put(error)
