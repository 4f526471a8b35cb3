"""Dividing labelled documents into those to train on and those to test on."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from gofast.core.document import Document
from gofast.core.errors import InputError
from gofast.corpus.fingerprints import first_copies

Split = tuple[list[Document], list[Document]]  # Training, test.


def k_folds(documents: Sequence[Document], folds: int, seed: int = 0) -> Iterator[Split]:
    """Test each document once. Copies of a paper share a fold, and the order of the documents does not matter."""
    firsts = first_copies(documents)
    lots: dict[int, bytes] = {}
    for first, document in zip(firsts, documents, strict=True):
        lot = blake2b(f"{seed} {document.text}".encode(errors="replace"), digest_size=8).digest()
        lots[first] = min(lot, lots.get(first, lot))
    keys = [lots[first] for first in firsts]
    fold_of = {key: place % max(folds, 1) for place, key in enumerate(sorted(set(keys)))}
    if not 2 <= folds <= len(fold_of):
        raise InputError(f"folds must be from 2 to the number of different documents ({len(fold_of):,}); got {folds}")
    for fold in range(folds):
        training: list[Document] = []
        test: list[Document] = []
        for document, key in zip(documents, keys, strict=True):
            (test if fold_of[key] == fold else training).append(document)
        yield training, test


def first_day(text: str) -> tuple[int, int, int]:
    """The first day of a year, month or day that is written year first."""
    found = re.fullmatch(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2])(?:[-/.](0?[1-9]|[12]\d|3[01]))?)?", text.strip())
    if not found:
        raise InputError(f"expected a date as YYYY, YYYY-MM or YYYY-MM-DD; got {text!r}")
    return int(found[1]), int(found[2] or 1), int(found[3] or 1)


def is_later(document: Document, day: tuple[int, int, int]) -> bool | None:
    """Whether it is from this day or later. None if it has no date, or one too vague to tell."""
    if document.year is None and not document.date:
        return None
    parts = [int(part) for part in (document.date or str(document.year)).split("-")]
    earliest, latest = ((*parts, *rest[len(parts) - 1 :]) for rest in ((1, 1), (12, 31)))
    return True if earliest >= day else False if latest < day else None
