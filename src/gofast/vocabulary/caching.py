"""Caching what is made from a vocabulary file with its reader's warnings, so that every use of the file gives them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar

import msgspec

from gofast.core.errors import GofastWarning
from gofast.core.progress import SILENT, Progress

if TYPE_CHECKING:
    from gofast.io.archive import Archive, Part

Product = TypeVar("Product")
WithWarnings = tuple[Product, list[str]]  # Each message opens with the file's name.


def issue_warnings(made: WithWarnings[Product]) -> Product:
    product, messages = made
    for message in messages:
        warnings.warn(message, GofastWarning, stacklevel=3)
    return product


def cached_with_warnings(
    path: str | os.PathLike[str],
    recipe: object,
    packages: Iterable[str],
    make: Callable[[], WithWarnings[Product]],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress = SILENT,
) -> WithWarnings[Product]:
    """As `cached`. The warnings are stored without the file's name, because a renamed copy shares the entry."""
    from gofast.io.cache import cached

    def all_parts(made: WithWarnings[Product]) -> Mapping[str, Part]:
        nameless = [message.removeprefix(str(path)) for message in made[1]]
        return {**parts(made[0]), "remarks": msgspec.json.encode(nameless)}

    def restore_all(archive: Archive) -> WithWarnings[Product]:
        return restore(archive), [f"{path}{rest}" for rest in msgspec.json.decode(archive.array("remarks").data)]

    return cached(path, recipe, packages, make, all_parts, restore_all, progress)
