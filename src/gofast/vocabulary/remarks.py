"""Keeping what a reader left out of a vocabulary with its cached copy, so that every use of the file names it."""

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
Remarked = tuple[Product, list[str]]  # With the reader's messages, each of which opens with the file's name.


def warned(remarked: Remarked[Product]) -> Product:
    product, remarks = remarked
    for remark in remarks:
        warnings.warn(remark, GofastWarning, stacklevel=3)
    return product


def derived_with_remarks(
    path: str | os.PathLike[str],
    recipe: object,
    packages: Iterable[str],
    make: Callable[[], Remarked[Product]],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress = SILENT,
) -> Remarked[Product]:
    """As `derived`. The remarks are kept without the file's name, since a copy under another finds them too."""
    from gofast.io.cache import derived

    def all_parts(made: Remarked[Product]) -> Mapping[str, Part]:
        nameless = [remark.removeprefix(str(path)) for remark in made[1]]
        return {**parts(made[0]), "remarks": msgspec.json.encode(nameless)}

    def restore_all(archive: Archive) -> Remarked[Product]:
        return restore(archive), [f"{path}{rest}" for rest in msgspec.json.decode(archive.array("remarks").data)]

    return derived(path, recipe, packages, make, all_parts, restore_all, progress)
