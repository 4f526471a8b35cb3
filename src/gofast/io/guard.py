"""Refusing, before any work, an output that cannot be written or that would destroy a file of the user's.

Like saving.py, this does without pathlib, for the sake of the SVM Light commands.
"""
# ruff: noqa: PTH110, PTH113, PTH116, PTH123, PTH202

import os
import stat
from collections.abc import Callable, Iterable, Sequence

from gofast.core.errors import InputError
from gofast.io.saving import check_writable

ARCHIVE_MAGIC = b"\x89gofast\n"
NOT_A_MODEL = "this is not a model, so a model will not replace it: name another file"


class WouldDestroy(InputError):
    """An output would take the place of a file that must be kept."""


def guard(outputs: Sequence[str], inputs: Iterable[str], objection: Callable[[str], str | None]) -> None:
    """Check a command's outputs, where "-" is a standard stream.

    `objection` is asked about each one that has content already. It says why that must stay, or returns None.
    """
    refuse_same_files(outputs, inputs)
    for path in outputs:
        if path != "-":
            check_writable(path)
        if has_content(path) and (problem := objection(path)):
            raise WouldDestroy.at(path, None, problem)


def refuse_same_files(outputs: Sequence[str], inputs: Iterable[str]) -> None:
    """Refuse an output that is an input or another output, under any name."""
    written: dict[object, str] = {}
    for path in outputs:
        is_new = path != "-" and not os.path.exists(path)
        identity = os.path.realpath(path) if is_new else _identity(1 if path == "-" else path)
        name = "standard output" if path == "-" else path
        if identity in written:
            raise WouldDestroy.at(name, None, "two of the outputs would go to this file: give each its own")
        if identity:
            written[identity] = name
    # A new file cannot be an input, and a large folder of inputs is slow to list.
    if any(isinstance(identity, tuple) for identity in written):
        for path in inputs:
            if output := written.get(_identity(0 if path == "-" else path)):
                raise WouldDestroy.at(output, None, "this is one of the inputs: write to another file")


def _identity(file: str | int) -> tuple[int, int] | None:
    """What every name of a file shares, be it a link or a descriptor. None for a device, a pipe or a folder."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def has_content(path: str) -> bool:
    return path != "-" and os.path.isfile(path) and os.path.getsize(path) > 0


def archive_kind(path: str | os.PathLike[str]) -> str | None:
    """What one of gofast's archives says that it holds, or None for any other file. A damaged one counts as a model."""
    if not os.path.isfile(path):  # Looking into a pipe would use it up.
        return None
    with open(path, "rb") as file:
        head = file.read(200)
    kind, is_whole, _ = head.partition(b'{"kind":"')[2].partition(b'"')
    return (kind.decode(errors="replace") if is_whole else "model") if head.startswith(ARCHIVE_MAGIC) else None
