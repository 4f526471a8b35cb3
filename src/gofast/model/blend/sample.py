"""A bounded sample of the training documents, with their text: all that the blend learns from."""

from array import array

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

from gofast.core.document import Document

MAX_DOCUMENTS = 30_000
MAX_CHARACTERS = 100_000_000
_RESERVED = 12  # One in so many of a sample that is not the whole.
_LOTS = 2**32


def lot(text: str) -> int:
    """A 32-bit number as good as random. It depends on the text alone, so that copies of a text share their fate."""
    return crc32(text.encode(errors="replace"))


class Sample:
    """The documents of a stream whose lots are under a bar, which comes down whenever they outgrow the bounds."""

    def __init__(self) -> None:
        self._kept: dict[int, Document] = {}
        self._characters = 0
        self._bar = _LOTS
        self._drawn = array("I")

    def offer(self, document: Document) -> None:
        drawn = lot(text := document.text)
        self._drawn.append(drawn)
        if drawn >= self._bar or drawn in self._kept:
            return
        self._kept[drawn] = document
        self._characters += len(text)
        while len(self._kept) > MAX_DOCUMENTS or (self._characters > MAX_CHARACTERS and len(self._kept) > 1):
            self._bar -= self._bar // 8
            for number in [number for number in self._kept if number >= self._bar]:
                self._characters -= len(self._kept.pop(number).text)

    @property
    def n_reserved(self) -> int:
        """How many of its first documents the SVMs must not train on.

        SVMs of a mere sample score unlike those of the whole, so the blend can only learn from the real ones.
        """
        return 0 if self._bar == _LOTS else len(self._kept) // _RESERVED

    def unreserved(self) -> NDArray[np.bool_]:
        """Which of all the documents that were offered the SVMs may train on."""
        return np.frombuffer(self._drawn, np.uint32) >= sorted(self._kept)[self.n_reserved]

    def documents(self) -> list[Document]:
        """In the order of their lots, with no text twice."""
        return [self._kept[number] for number in sorted(self._kept)]
