"""Keeping what is compiled from a vocabulary file, under a hash of its content and of the code that compiled it."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

import gofast._core
from gofast.archive import Archive, Part, write_archive
from gofast.cache import cache_folder
from gofast.errors import InputError
from gofast.progress import Progress
from gofast.vocabulary import Vocabulary

KIND, VERSION = "compiled vocabulary", 1
MOST_KEPT = 16


Product = TypeVar("Product")


def load_compiled(
    path: str | os.PathLike[str],
    recipe: object,
    build: Callable[[Vocabulary], Product],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress,
) -> Product:
    """What `build` makes of the file. `recipe` is all else that the result depends on."""
    if not Path(path).is_file():  # A pipe can be read only once.
        return build(Vocabulary.load(path))
    key = _key(Path(path), recipe)
    kept = cache_folder("vocabularies") / key
    with suppress(OSError, InputError):  # Missing or damaged.
        product = restore(Archive(kept, KIND, VERSION))
        with suppress(OSError):
            kept.touch()
        return product
    with progress.step("Compiling the vocabulary"):
        product = build(Vocabulary.load(path))
    if _key(Path(path), recipe) == key:  # Or the file changed while it was being read.
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            write_archive(kept, KIND, VERSION, recipe, parts(product))
            for old in sorted(kept.parent.iterdir(), key=os.path.getmtime)[:-MOST_KEPT]:
                old.unlink()
        except OSError as error:
            progress.note(
                f"Could not keep the compiled vocabulary in {kept.parent} ({error.strerror}): set GOFAST_CACHE."
            )
    return product


def _key(path: Path, recipe: object) -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    package = Path(gofast.__file__).parent
    code = [Path(gofast._core.__file__), *package.glob("lexical/*.*"), *package.glob("vocabulary/**/*.py")]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, sorted(code))]
    digest.update(msgspec.json.encode([gofast.__version__, stamps, recipe]))
    return digest.hexdigest()
