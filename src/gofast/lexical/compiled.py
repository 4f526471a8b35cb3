"""Compiling a vocabulary file once."""

import os
from collections.abc import Callable, Mapping

from gofast.core.progress import Progress
from gofast.io.archive import Archive, Part
from gofast.vocabulary import Vocabulary
from gofast.vocabulary.remarks import Product, Remarked, derived_with_remarks, warned

_PACKAGES = ("features", "io", "lexical", "vocabulary")


def load_compiled(
    path: str | os.PathLike[str],
    recipe: object,
    build: Callable[[Vocabulary], Product],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress,
) -> Product:
    """What `build` makes of the file, from the cache if it is there. `recipe` is all else that it depends on."""

    def make() -> Remarked[Product]:
        with progress.step("Compiling the vocabulary"):
            vocabulary, remarks = Vocabulary.load_with_remarks(path)
            return build(vocabulary), remarks

    return warned(derived_with_remarks(path, recipe, _PACKAGES, make, parts, restore, progress))
