"""Many strings in two arrays, so that loading a vocabulary's synonyms builds no Python objects."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gofast.io.archive import Archive, Part


class Strings:
    def __init__(self, data: NDArray[np.uint8], starts: NDArray[np.int64]) -> None:
        self._data, self._starts = data.data, starts.data

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        encoded = [string.encode(errors="replace") for string in strings]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)], dtype=np.int64))

    @classmethod
    def from_archive(cls, archive: Archive) -> Strings:
        return cls(archive.array("data"), archive.array("starts").view(np.int64))

    def parts(self) -> dict[str, Part]:
        return {"data": np.asarray(self._data), "starts": np.asarray(self._starts)}

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._data[self._starts[number] : self._starts[number + 1]], "utf-8")
