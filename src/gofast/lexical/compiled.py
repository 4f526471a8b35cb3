"""Compiling a vocabulary file once."""

import os
from collections.abc import Callable, Mapping

from gofast.archive import Archive, Part
from gofast.derived import Product, derived
from gofast.progress import Progress
from gofast.vocabulary import Vocabulary

_PACKAGES = ("features", "lexical", "reading", "vocabulary")


def load_compiled(
    path: str | os.PathLike[str],
    recipe: object,
    build: Callable[[Vocabulary], Product],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress,
) -> Product:
    """What `build` makes of the file, from the cache if it is there. `recipe` is all else that it depends on."""

    def make() -> Product:
        with progress.step("Compiling the vocabulary"):
            return build(Vocabulary.load(path))

    return derived(path, recipe, _PACKAGES, make, parts, restore, progress)
