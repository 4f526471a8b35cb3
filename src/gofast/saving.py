"""Writing a file so that it appears whole or not at all.

The SVM Light commands use this, and importing pathlib would add half to their run.
"""
# ruff: noqa: PTH101, PTH105, PTH108, PTH110, PTH112, PTH113, PTH116, PTH118, PTH120, PTH123

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gofast.errors import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a place where no file can be written, before long work is spent on it."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise InputError.at(path, None, "this is a folder: name a file")
    if not os.path.isdir(folder):
        raise InputError.at(path, None, "its folder does not exist")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError.at(path, None, "you may not write there")


@contextmanager
def replacing(path: str | os.PathLike[str] | None) -> Iterator[io.BufferedIOBase]:
    """Open a temporary file that takes the place of `path` when the block ends well. None is standard output."""
    if path is None:
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
        return
    if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe must not be renamed over.
        with open(path, "wb") as file:
            yield file
        return
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    check_writable(path)
    temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.partial")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        if error.filename in (None, temporary):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
