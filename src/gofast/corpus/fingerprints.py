"""Recognising a paper in another file, without keeping its text.

A paper is known by any of its keys: its number, its DOI, its id together with the opening of its text, and the letters
and digits of its title, of its abstract and of both. Its number is an id that looks like a PMID, and may be a private
one. A key is a 64-bit hash, and 0 stands for none. Models hold keys, so a change to how they are made is a change to
the models' format.
"""

import html
import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gofast._core import text as native
from gofast.core.document import Document, batches
from gofast.corpus.pmid_set import PMID
from gofast.io.archive import Archive, Part

Keys = NDArray[np.uint64]

_LEAST_LETTERS = 20  # Many papers are called "Editorial" or "Letter to the editor".
_DISTINCTIVE_LETTERS = (40, 100)  # A title or an abstract this long identifies a paper by itself.
_OPENING = 32  # Characters.
# A file that numbers its rows has ids that look like PMIDs. So a number alone identifies a paper only if it is too
# large to count rows: over 100,000, and over four times the number of papers.
_ROW_NUMBERS, _ROWS_FOR_EACH_PAPER = 100_000, 4
_DOI = re.compile(r"10\.[0-9]{4,}/\S+")
_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s[^<>=]{1,40}=[^<>]{0,500})?\s?/?>")


class Fingerprints(NamedTuple):
    """The keys of some papers."""

    keys: Keys  # Sorted.
    exact: bool = False  # Whether they are `_exact_keys`, which is all that format 1 has.

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        return cls.of_keys(np.concatenate([keys_to_keep(batch) for batch in batches(documents)]))

    @classmethod
    def of_keys(cls, table: Keys) -> Self:
        """From the `keys_to_keep` of all the papers."""
        keys = without_row_numbers(table, len(table)).ravel()
        return cls(np.sort(keys[keys > 0]))

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        exact = "fingerprints" in archive
        return cls(archive.array("fingerprints" if exact else "keys"), exact)

    def parts(self) -> dict[str, Part]:
        return {"fingerprints" if self.exact else "keys": self.keys}

    def recognise(self, documents: Sequence[Document]) -> NDArray[np.bool_]:
        """Which of the documents are among the papers."""
        asked = _exact_keys(documents) if self.exact else keys_to_find(documents)
        if not len(self.keys):
            return np.zeros(len(documents), bool)
        return np.any(self.keys.take(np.searchsorted(self.keys, asked), mode="clip") == asked, axis=1)


def keys_to_keep(documents: Sequence[Document]) -> Keys:
    """A row of keys for each training document. Pass them through `without_row_numbers` before they are stored.

    A title or an abstract that is too short to be distinctive has its key's bits inverted. So it is found only by a
    document whose whole text it is, and not by one that merely shares it.
    """
    table, lengths = _keys(documents)
    parts = table[:, -3:-1]
    np.invert(parts, out=parts, where=(parts > 0) & (lengths < _DISTINCTIVE_LETTERS))
    return table


def keys_to_find(documents: Sequence[Document]) -> Keys:
    """A row of keys for each new document. The last is the inverted key of its whole text: see `keys_to_keep`."""
    table, _ = _keys(documents)
    # The bare number is asked for too, since the first models of format 2 hold it unhashed.
    return np.column_stack([table, _hashed(table[:, 0]), np.where(table[:, -1] > 0, ~table[:, -1], 0)])


def without_row_numbers(table: Keys, n_papers: int) -> Keys:
    """The keys, without the numbers that may only count a file's rows, and with a hash in place of the others."""
    numbers = np.where(table[:, 0] > max(_ROW_NUMBERS, _ROWS_FOR_EACH_PAPER * n_papers), table[:, 0], 0)
    return np.column_stack([_hashed(numbers), table[:, 1:]])


def first_copies(documents: Sequence[Document]) -> list[int]:
    """For each document, the place of the first that may be the same paper, directly or through others."""
    table = np.column_stack([_keys(documents)[0], _exact_keys(documents)[:, 0]])
    firsts = list(range(len(documents)))

    def first(place: int) -> int:
        while firsts[place] != place:
            firsts[place] = firsts[firsts[place]]
            place = firsts[place]
        return place

    owners: dict[int, int] = {}
    for place, keys in enumerate(without_row_numbers(table, len(table)).tolist()):
        for key in filter(None, keys):
            earlier, later = sorted((first(owners.setdefault(key, place)), first(place)))
            firsts[later] = earlier
    return [first(place) for place in range(len(documents))]


def public_id(document: Document) -> str:
    """Its PMID or else its DOI, if it has one. Any other id may be private."""
    return document.pmid or _doi(document)


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


def _hashed(numbers: Keys) -> Keys:
    hashes = native.digest_letters(list(map(str, numbers.tolist())), [""] * len(numbers))[:, 0, 0]
    return np.where(numbers > 0, hashes, 0)


def _keys(documents: Sequence[Document]) -> tuple[Keys, Keys]:
    """Each document's number, and keys of its DOI, id and opening, title, abstract and text; and two lengths."""
    table = np.zeros((len(documents), 6), np.uint64)
    if any(document.features for document in documents):  # In a matrix, punctuation matters and ids are row numbers.
        table[:, 2] = _exact_keys(documents)[:, 0]
        return table, np.zeros((len(documents), 2), np.uint64)
    ids = [document.id for document in documents]
    titles = [_without_markup(document.title) for document in documents]
    abstracts = [_without_markup(document.abstract) for document in documents]
    openings = [(title + abstract[:_OPENING])[:_OPENING] for title, abstract in zip(titles, abstracts, strict=True)]
    hashes, lengths = native.digest_letters(titles, abstracts).transpose(2, 0, 1)
    table[:, 0] = [int(name) if PMID.fullmatch(name) else 0 for name in ids]
    table[:, 1] = [digest(doi) if doi else 0 for doi in map(_doi, documents)]
    table[:, 2] = np.where(lengths[:, 2] > 0, native.digest_letters(ids, openings)[:, 2, 0], 0)
    table[:, 3:] = np.where(lengths >= _LEAST_LETTERS, hashes, 0)
    return table, lengths[:, :2]


def _exact_keys(documents: Sequence[Document]) -> Keys:
    """Two keys for each document: of its text as it is written, and of its id with the text's opening."""
    keys = []
    for document in documents:
        text = document.content.replace("\n", " ")
        # The rows of a matrix often start alike, and are never edited.
        opening = text if document.features else f"{document.id} {text[:_OPENING].casefold()}"
        keys += [digest(text), digest(opening)]
    return np.array(keys, np.uint64).reshape(-1, 2)


def _doi(document: Document) -> str:
    return (document.doi or (document.id if _DOI.fullmatch(document.id) else "")).lower()


def _without_markup(text: str) -> str:
    text = html.unescape(text)
    return _TAG.sub("", text) if "<" in text else text
