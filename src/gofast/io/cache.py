"""Where gofast keeps what it can make or fetch again."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from gofast import __version__
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress

if TYPE_CHECKING:
    from gofast.io.archive import Archive, Part

KIND, VERSION = "compiled vocabulary", 1
MOST_KEPT = 16

Product = TypeVar("Product")


def cache_folder(name: str) -> Path:
    """The folder `name` under $GOFAST_CACHE, or else under the user's cache folder. It may not exist yet."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gofast")
    return Path(os.environ.get("GOFAST_CACHE") or default, name)


def cached(
    path: str | os.PathLike[str],
    recipe: object,
    packages: Iterable[str],
    make: Callable[[], Product],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress = SILENT,
) -> Product:
    """Return what `make` builds from the file. It is kept under a hash of the file and of the code that builds it.

    It may depend only on the file, `recipe`, and those of gofast's `packages`.
    """
    from gofast.io.archive import Archive, write_archive  # It loads numpy, which fetching citations does not need.

    if not Path(path).is_file():  # A pipe can be read only once.
        return make()
    stamp = _stamp(Path(path))
    kept = cache_folder("vocabularies") / _key(Path(path), recipe, packages)
    with suppress(OSError, InputError):  # Missing or damaged.
        product = restore(Archive(kept, KIND, VERSION))
        with suppress(OSError):
            kept.touch()
        return product
    product = make()
    if _stamp(Path(path)) == stamp:  # Or the file changed while it was being read.
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            write_archive(kept, KIND, VERSION, recipe, parts(product))
            for old in sorted(kept.parent.iterdir(), key=os.path.getmtime)[:-MOST_KEPT]:
                old.unlink(missing_ok=True)
        except OSError as error:
            progress.note(f"could not use the cache in {kept.parent} ({error.strerror}): set GOFAST_CACHE")
    return product


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _key(path: Path, recipe: object, packages: Iterable[str]) -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    root = Path(__file__).parent.parent
    code = [*root.glob("_core.*"), *(file for name in packages for file in (root / name).rglob("*"))]
    stamps = [_stamp(file) for file in sorted(code) if file.is_file() and file.suffix != ".pyc"]
    digest.update(msgspec.json.encode([__version__, stamps, recipe]))
    return digest.hexdigest()
