"""Writing a file so that it appears whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gofast.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str] | None) -> Iterator[io.BufferedIOBase]:
    """Open a temporary file that takes the place of `path` when the block ends well. None is standard output."""
    if path is None:
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
        return
    if Path(path).exists() and not Path(path).is_file():  # A device or a pipe must not be renamed over.
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError.at(path, None, "its folder does not exist")
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        with temporary.open("xb") as file:
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = os.fspath(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)
