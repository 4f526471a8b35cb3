"""Progress bars and counts, on standard error."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gofast.core.progress import Progress

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def printable(text: str) -> str:
    """Without control characters: those quoted from a file must not reach the terminal."""
    return text.translate(_CONTROLS)


class Console(Progress):
    """Prints notes, and on a terminal a bar for each step."""

    def __init__(self) -> None:
        self.quiet = False
        self._drawing = False

    def say(self, message: str) -> None:
        """Print one line, even when quiet."""
        print(printable(message), file=sys.stderr)

    def note(self, message: str) -> None:
        if not self.quiet:
            self.say(message)

    @contextmanager
    def step(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        if self.quiet or self._drawing or not sys.stderr.isatty():
            yield lambda finished: None
            return
        from rich import console, progress

        columns = [progress.TextColumn("{task.description}", markup=False), progress.BarColumn()]
        if total is None:
            columns += [progress.TextColumn("{task.fields[count]}"), progress.TimeElapsedColumn()]
        else:
            columns += [progress.MofNCompleteColumn(), progress.TimeRemainingColumn(), progress.TextColumn("left")]
        self._drawing = True
        try:
            with progress.Progress(
                *columns,
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                speed_estimate_period=math.inf,  # Or items that take over 30 s would never give a time left.
            ) as bar:
                task = bar.add_task(name, total=total, count="")  # Some steps have nothing to count.
                yield lambda finished: bar.update(task, completed=finished, count=f"{finished:,}")
        finally:
            self._drawing = False
