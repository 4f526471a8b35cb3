"""Writing a file so that it appears whole or not at all, and never in the place of one that is being read.

The SVM Light commands use this, so it does without pathlib, contextlib and signal, whose import would add
half to a run.
"""
# ruff: noqa: PTH101, PTH105, PTH108, PTH110, PTH112, PTH113, PTH116, PTH118, PTH120, PTH123, PTH208, SIM105

import _signal
import io
import os
import stat
import sys

from gofast.core.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_STOPS = _signal.SIGTERM, _signal.SIGHUP
_CROWDED = 2**16  # The size of a folder of a few thousand files.

_unfinished: dict[str, int] = {}  # Temporary files and folders, each with the process that is writing it.


def _identity(file: str | int) -> object:
    """What every name of a file shares, be it a link or a descriptor. None for a device, a pipe or a folder."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def refuse_overwriting(outputs: "Iterable[str]", inputs: "Iterable[str]") -> None:
    """Refuse an output that is one of the input files, or another output. "-" is standard output or input."""
    written: dict[object, str] = {}
    for path in outputs:
        is_new = path != "-" and not os.path.exists(path)
        identity = os.path.realpath(path) if is_new else _identity(1 if path == "-" else path)
        name = "standard output" if path == "-" else path
        if identity in written:
            raise InputError.at(name, None, "two of the outputs would go to this file: give each its own")
        if identity:
            written[identity] = name
    for path in inputs if written else ():
        if output := written.get(_identity(0 if path == "-" else path)):
            raise InputError.at(output, None, "this is one of the inputs: write to another file")


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a place where no file can be written, before long work is spent on it."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise InputError.at(path, None, "this is a folder: name a file")
    if not os.path.isdir(folder):
        raise InputError.at(path, None, "its folder does not exist")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError.at(path, None, "you may not write there")


class removed_if_stopped:
    """Within the block, a SIGTERM or SIGHUP that ends the process first removes this temporary file or folder.

    A program that handles or ignores those signals is left to do so.
    """

    def __init__(self, path: str) -> None:
        self._path = path

    def __enter__(self) -> None:
        _unfinished[self._path] = os.getpid()
        _swap_handlers(_signal.SIG_DFL, _stop)

    def __exit__(self, *failure: object) -> None:
        _unfinished.pop(self._path, None)
        if not _unfinished:
            _swap_handlers(_stop, _signal.SIG_DFL)


def _swap_handlers(old: object, new: object) -> None:
    try:
        for number in _STOPS:
            if _signal.getsignal(number) == old:
                _signal.signal(number, new)
    except ValueError:  # Only the main thread may.
        pass


def _stop(number: int, frame: object) -> None:
    try:
        import shutil

        for path, process in list(_unfinished.items()):
            if process == os.getpid() and os.path.exists(path):
                (shutil.rmtree if os.path.isdir(path) else os.unlink)(path)
    finally:
        _signal.signal(number, _signal.SIG_DFL)
        _signal.raise_signal(number)
        os._exit(128 + number)  # A container's first process does not die of a signal.


def _remove_abandoned(folder: str, prefix: str) -> None:
    """Remove the partial files that killed runs left. A live run holds a lock on its own."""
    for name in os.listdir(folder):
        if name.startswith(prefix) and name[len(prefix) + 8 :] == ".partial":
            path = os.path.join(folder, name)
            if path not in _unfinished:  # A process is not kept out by its own lock.
                try:
                    with open(path, "r+b", buffering=0) as file:
                        os.lockf(file.fileno(), os.F_TLOCK, 0)
                        os.unlink(path)
                except OSError:
                    pass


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
            try:
                self._open_temporary()
            except BaseException as error:
                self._abandon(error)
                raise
        return self._file

    def _open_temporary(self) -> None:
        folder, name = os.path.split(self._target)
        prefix = f".{name[:50]}."  # The whole of a long name would leave no room for the rest.
        # A run that does not wait for the disk is a quick one, and listing a crowded folder would be most of it.
        if os.access(folder, os.R_OK) and (self._durable or os.stat(folder).st_size < _CROWDED):
            _remove_abandoned(folder, prefix)
        self._temporary = os.path.join(folder, f"{prefix}{os.urandom(4).hex()}.partial")
        self._removal = removed_if_stopped(self._temporary)
        self._removal.__enter__()
        while not os.path.exists(self._temporary):  # Until it is locked, another run may take it for abandoned.
            self._file = open(self._temporary, "xb")  # noqa: SIM115
            try:
                os.lockf(self._file.fileno(), os.F_LOCK, 0)
            except OSError:  # Where the file system has no locks, no run removes another's file.
                pass
        if os.path.exists(self._target):
            os.chmod(self._temporary, os.stat(self._target).st_mode)

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        try:
            with self._file as file:
                if failure is not None:
                    self._abandon(failure)
                if failure is not None or self._temporary is None:
                    return
                file.flush()
                if self._durable:
                    os.fsync(file.fileno())
                os.replace(self._temporary, self._target)  # While it is open, and so still locked.
                self._removal.__exit__()
        except BaseException as error:
            self._abandon(error)
            raise

    def _abandon(self, error: BaseException) -> None:
        """Remove the temporary file, and have the error name the file that was asked for."""
        if isinstance(error, OSError) and error.filename in (None, self._temporary):
            error.filename = "standard output" if self._path is None else str(self._path)
        if self._temporary:
            if os.path.exists(self._temporary):
                os.unlink(self._temporary)
            self._removal.__exit__()
