"""Running iterators in threads of their own, ahead of their reader."""

import atexit
import queue
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from typing import Generic, TypeVar

T = TypeVar("T")

_DEPTH = 4  # How many items a thread may have ready.


def chain_ahead(streams: Iterable[Generator[T, None, None]], threads: int) -> Generator[T, None, None]:
    """Yield the streams' items in order, while up to `threads` streams run at once. An error comes in its turn."""
    running: deque[_Ahead[T]] = deque()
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


class _Ahead(threading.Thread, Generic[T]):
    def __init__(self, stream: Generator[T, None, None]) -> None:
        super().__init__(target=self._fill, args=[stream], daemon=True)
        self._ready: queue.Queue[tuple[T] | BaseException | None] = queue.Queue(_DEPTH)
        self.abandoned = False
        self.start()
        # A reader may just stop, and a thread that is in native code when Python shuts down would abort it.
        atexit.register(self.close)

    def __iter__(self) -> Iterator[T]:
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

    def _fill(self, stream: Generator[T, None, None]) -> None:
        try:
            with closing(stream):
                for item in stream:
                    self._ready.put((item,))
                    if self.abandoned:
                        return
            self._ready.put(None)
        except BaseException as error:
            self._ready.put(error)
