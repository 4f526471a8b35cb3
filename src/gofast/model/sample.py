"""A bounded sample of the training documents, with their text: all that the blend learns from."""

from array import array

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

from gofast.core.document import Document

MAX_DOCUMENTS = 30_000
MAX_CHARACTERS = 100_000_000
_RESERVED = 12  # Of a sample that is not the whole set, one document in so many is kept from the SVMs.
_ALL_HASHES = 2**32


class Sample:
    """Keeps the documents with the smallest hashes: a uniform sample in one pass.

    A hash depends on the text alone, so copies of a text are in or out together, whatever their order.
    """

    def __init__(self) -> None:
        self._kept: dict[int, Document] = {}
        self._characters = 0
        self._limit = _ALL_HASHES
        self._hashes = array("I")

    def offer(self, document: Document) -> None:
        text = document.text
        hashed = crc32(text.encode(errors="replace"))
        self._hashes.append(hashed)
        if hashed >= self._limit or hashed in self._kept:
            return
        self._kept[hashed] = document
        self._characters += len(text)
        while len(self._kept) > MAX_DOCUMENTS or (self._characters > MAX_CHARACTERS and len(self._kept) > 1):
            self._limit -= self._limit // 8
            for number in [number for number in self._kept if number >= self._limit]:
                self._characters -= len(self._kept.pop(number).text)

    @property
    def n_reserved(self) -> int:
        """How many of its first documents the SVMs must not train on.

        SVMs of a mere sample score unlike those of the whole, so the blend can only learn from the real ones.
        """
        return 0 if self._limit == _ALL_HASHES else len(self._kept) // _RESERVED

    def unreserved(self) -> NDArray[np.bool_]:
        """Which of all the documents that were offered the SVMs may train on."""
        return np.frombuffer(self._hashes, np.uint32) >= sorted(self._kept)[self.n_reserved]

    def documents(self) -> list[Document]:
        """In the order of their hashes, with no text twice."""
        return [self._kept[number] for number in sorted(self._kept)]
