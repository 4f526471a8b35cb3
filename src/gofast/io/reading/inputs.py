"""Inputs that can be opened more than once."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from gofast.io.reading.source import Source, open_source
from gofast.io.saving import removed_if_stopped


class Input(NamedTuple):
    name: str
    path: str

    def open(self) -> AbstractContextManager[Source]:
        return open_source(self.path, name=self.name)


@contextmanager
def rereadable(files: Sequence[str]) -> Iterator[list[Input]]:
    """A pipe among several files is copied to a temporary one, since they are compared. One alone just streams."""
    with ExitStack() as stack:
        inputs = []
        for file in files:
            name, path = "standard input" if file == "-" else file, file
            if len(files) > 1 and (file == "-" or not Path(file).is_file()):
                copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="gofast-"))
                stack.enter_context(removed_if_stopped(copy.name))
                shutil.copyfileobj(
                    sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb")), copy
                )
                copy.flush()
                path = copy.name
            inputs.append(Input(name, path))
        yield inputs
