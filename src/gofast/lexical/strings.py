"""Many strings in two arrays, so that loading a vocabulary's names builds no Python objects."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.archive import Archive, Part


class Strings(NamedTuple):
    data: NDArray[np.uint8]  # UTF-8.
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        encoded = [string.encode(errors="replace") for string in strings]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)], dtype=np.int64))

    @classmethod
    def from_archive(cls, archive: Archive) -> Strings:
        return cls(*map(archive.array, cls._fields))

    def parts(self) -> dict[str, Part]:
        return self._asdict()

    def take(self, numbers: NDArray[np.integer]) -> NDArray[Any]:
        """An array of these strings. Each distinct one is decoded once."""
        distinct = np.flatnonzero(np.bincount(numbers))
        data, bounds = (
            self.data.data,
            zip(self.starts[distinct].tolist(), self.starts[distinct + 1].tolist(), strict=True),
        )
        strings = np.empty(numbers.max(initial=0) + 1, object)
        strings[distinct] = [str(data[start:end], "utf-8") for start, end in bounds]
        return strings[numbers]
