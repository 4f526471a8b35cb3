"""Writing a file so that it appears whole or not at all.

It does without pathlib, and takes the signal functions from their C module. Importing pathlib and signal would make
`gofast-svm-classify` over a quarter slower than its 33 ms for 15,000 abstracts.
"""
# ruff: noqa: PTH101, PTH105, PTH108, PTH110, PTH112, PTH113, PTH116, PTH118, PTH120, PTH123, PTH208

import _signal as signal
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gofast.core.errors import InputError

_CROWDED = 2**16  # The size of a folder of a few thousand files.

_unfinished: dict[str, int] = {}  # Temporary files and folders, each with the process that is writing it.


@contextmanager
def replacing(path: str | os.PathLike[str] | None, *, durable: bool = True) -> Iterator[io.BufferedIOBase]:
    """Open a temporary file that takes the place of `path` when the block ends well. None is standard output.

    Unless `durable` is false, the bytes are on the disk by then, so that a power cut leaves the old file or the new.
    """
    temporary = None
    try:
        if path is None or (os.path.exists(path) and not os.path.isfile(path)):  # A device or a pipe is not renamed.
            with open(sys.stdout.fileno() if path is None else path, "wb", closefd=path is not None) as file:
                yield file
            return
        check_writable(path)
        target = os.path.realpath(path)
        temporary = _temporary_name(target, durable)
        with removed_if_stopped(temporary), _locked_new_file(temporary) as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
            os.replace(temporary, target)  # It is still open, and so still locked.
    except OSError as error:
        if error.filename in (None, temporary):
            error.filename = "standard output" if path is None else str(path)
        raise


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a place where no file can be written, before long work is spent on it."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise InputError.at(path, None, "this is a folder: name a file")
    if not os.path.isdir(folder):
        raise InputError.at(path, None, "its folder does not exist")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError.at(path, None, "you may not write there")


def _temporary_name(target: str, durable: bool) -> str:
    folder, name = os.path.split(target)
    prefix = f".{name[:50]}."  # The whole of a long name would leave no room for the rest.
    # A run that does not wait for the disk is a quick one, and listing a crowded folder would be most of it.
    if os.access(folder, os.R_OK) and (durable or os.stat(folder).st_size < _CROWDED):
        _remove_abandoned(folder, prefix)
    return os.path.join(folder, f"{prefix}{os.urandom(4).hex()}.partial")


def _remove_abandoned(folder: str, prefix: str) -> None:
    """Remove the partial files that killed runs left. A live run holds a lock on its own."""
    for name in os.listdir(folder):
        if name.startswith(prefix) and name[len(prefix) + 8 :] == ".partial":
            path = os.path.join(folder, name)
            if path not in _unfinished:  # A process is not kept out by its own lock.
                with suppress(OSError), open(path, "r+b", buffering=0) as file:
                    os.lockf(file.fileno(), os.F_TLOCK, 0)
                    os.unlink(path)


@contextmanager
def _locked_new_file(path: str) -> Iterator[io.BufferedIOBase]:
    """Create and lock a file, which is removed at the end unless it has been renamed."""
    try:
        while True:
            with open(path, "xb") as file:
                with suppress(OSError):  # Where the file system has no locks, no run removes another's file.
                    os.lockf(file.fileno(), os.F_LOCK, 0)
                if os.path.exists(path):  # Before it was locked, another run may have taken it for abandoned.
                    yield file
                    return
    finally:
        if os.path.exists(path):
            os.unlink(path)


@contextmanager
def removed_if_stopped(path: str) -> Iterator[None]:
    """Within the block, a SIGTERM or SIGHUP that ends the process first removes this temporary file or folder.

    A program that handles or ignores those signals is left to do so.
    """
    _unfinished[path] = os.getpid()
    try:
        _swap_handlers(signal.SIG_DFL, _stop)
        yield
    finally:
        _unfinished.pop(path, None)
        if not _unfinished:
            _swap_handlers(_stop, signal.SIG_DFL)


def _swap_handlers(old: object, new: object) -> None:
    with suppress(ValueError):  # Only the main thread may set handlers.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == old:
                signal.signal(number, new)


def _stop(number: int, frame: object) -> None:
    try:
        import shutil

        for path, process in list(_unfinished.items()):
            if process == os.getpid() and os.path.exists(path):
                (shutil.rmtree if os.path.isdir(path) else os.unlink)(path)
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # A container's first process does not die of a signal.
