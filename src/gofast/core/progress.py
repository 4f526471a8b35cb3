"""How the library reports on long work. It prints nothing itself: the commands pass a subclass that does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """A listener that ignores everything."""

    @contextmanager
    def step(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Open one step of the work, and yield a function that takes the number of items finished so far."""
        yield lambda finished: None

    def note(self, message: str) -> None:
        """Take one line on what was kept, dropped or chosen."""


SILENT = Progress()
