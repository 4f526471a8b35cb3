"""A bounded sample of the training documents, with their text: all that the blend learns from."""

import zlib

from gofast.corpus.document import Document

MAX_DOCUMENTS = 30_000
MAX_CHARACTERS = 100_000_000


def lot(document: Document) -> int:
    """A 32-bit number as good as random. It depends on the text alone, so that copies of a text share their fate."""
    return zlib.crc32(document.text.encode(errors="replace"))


class Sample:
    """The documents of a stream whose lots are under a bar, which comes down whenever they outgrow the bounds."""

    def __init__(self) -> None:
        self._kept: dict[int, Document] = {}
        self._characters = 0
        self._bar = 2**32

    def offer(self, document: Document) -> None:
        drawn = lot(document)
        if drawn >= self._bar or drawn in self._kept:
            return
        self._kept[drawn] = document
        self._characters += len(document.text)
        while len(self._kept) > MAX_DOCUMENTS or (self._characters > MAX_CHARACTERS and len(self._kept) > 1):
            self._bar -= self._bar // 8
            self._kept = {number: kept for number, kept in self._kept.items() if number < self._bar}
            self._characters = sum(len(kept.text) for kept in self._kept.values())

    def documents(self) -> list[Document]:
        """In the order of their lots, with no text twice."""
        return [self._kept[number] for number in sorted(self._kept)]
