"""Writing a file so that it appears whole or not at all.

The SVM Light commands use this, so it does without pathlib and contextlib: importing them would add half to a run.
"""
# ruff: noqa: PTH101, PTH105, PTH108, PTH110, PTH112, PTH113, PTH116, PTH118, PTH120, PTH123

import io
import os
import sys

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


class replacing:
    """Open a temporary file that takes the place of `path` when the block ends well. None is standard output.

    Unless `durable` is false, the bytes are on the disk by then, so that a power cut leaves the old file or the new.
    """

    def __init__(self, path: str | os.PathLike[str] | None, *, durable: bool = True) -> None:
        self._path, self._durable = path, durable
        self._temporary: str | None = None

    def __enter__(self) -> io.BufferedIOBase:
        if self._path is None:
            self._file = open(sys.stdout.fileno(), "wb", closefd=False)
        elif os.path.exists(self._path) and not os.path.isfile(self._path):
            self._file = open(self._path, "wb")  # A device or a pipe must not be renamed over.
        else:
            check_writable(self._path)
            self._target = os.path.realpath(self._path)
            folder, name = os.path.split(self._target)
            self._temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.partial")
            try:
                self._file = open(self._temporary, "xb")
                if os.path.exists(self._target):
                    os.chmod(self._temporary, os.stat(self._target).st_mode)
            except BaseException as error:
                self._abandon(error)
                raise
        return self._file

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        try:
            with self._file as file:
                if failure is not None:
                    self._abandon(failure)
                if failure is not None or self._temporary is None:
                    return
                if self._durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(self._temporary, self._target)
        except BaseException as error:
            self._abandon(error)
            raise

    def _abandon(self, error: BaseException) -> None:
        """Remove the temporary file, and have the error name the file that was asked for."""
        if isinstance(error, OSError) and error.filename in (None, self._temporary):
            error.filename = "standard output" if self._path is None else str(self._path)
        if self._temporary and os.path.exists(self._temporary):
            os.unlink(self._temporary)
