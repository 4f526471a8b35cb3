"""From the paths that a user gives to the files to read."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gofast.core.errors import InputError

PathName = str | os.PathLike[str]

# What systems, editors and download sites leave beside the data.
_CLUTTER = re.compile(r"\..*|~\$.*|.*~|.*\.md5|__MACOSX|readme(\..*)?|thumbs\.db|desktop\.ini", re.IGNORECASE)
# What training leaves there, which a resumed run or the next shard must not take for documents.
_OWN_FILES = re.compile(r".*\.gofast|.*\.gofast-block|gofast-\w+\.prepared|.*\.shard-\d+-of-\d+")


def list_files(paths: PathName | Iterable[PathName]) -> list[str]:
    """Return the files in the order given, each once, with a folder's in name order. "-" is standard input."""
    files: dict[object, str] = {}
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        name = os.fspath(path)
        if name == "-":
            files[name] = name
            continue
        found = list(_walk(Path(name), frozenset())) if Path(name).is_dir() else [name]
        if not found:
            raise InputError.at(name, None, "the folder holds no files")
        for file in found:
            files.setdefault(Path(file).resolve(), file)
            Path(file).stat()  # A mistyped last name should fail before the first file is read.
    return list(files.values())


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[str]:
    if folder.resolve() in above:  # A link back to a parent.
        return
    for path in sorted(folder.iterdir(), key=_name_order):
        if _CLUTTER.fullmatch(path.name) or _OWN_FILES.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from _walk(path, above | {folder.resolve()})
        else:
            yield str(path)


def _name_order(path: Path) -> tuple[str, str]:
    """Puts part2 before part10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), path.name), path.name
