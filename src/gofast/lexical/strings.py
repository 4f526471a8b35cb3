"""Many strings in two arrays, so that loading a vocabulary's names builds no Python objects."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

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

    def distinct(self, numbers: NDArray[np.integer]) -> tuple[list[str], NDArray[np.intp]]:
        """The strings with these numbers, each decoded once, and each number's place among them."""
        chosen, places = np.unique(numbers, return_inverse=True)
        data, bounds = self.data.data, zip(self.starts[chosen].tolist(), self.starts[chosen + 1].tolist(), strict=True)
        return [str(data[start:end], "utf-8") for start, end in bounds], places
