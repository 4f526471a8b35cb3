"""A fixed table of words, which the native code searches where its arrays lie."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gofast._core import text as native
from gofast.io.archive import Archive


class Words(NamedTuple):
    """The arrays of WordView in csrc/text/word_table.hpp."""

    lines: NDArray[np.uint8]
    starts: NDArray[np.uint32]
    slots: NDArray[np.int32]  # A hash and a word's number, or -1, in each row.

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        return cls(*native.WordTable("".join(f"{word}\n" for word in words).encode()).arrays())

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        words = cls(*map(archive.array, cls._fields))
        if not words._is_safe_to_search():
            raise archive.damaged("its table of words does not fit together")
        return words

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def hashed(self) -> Self:
        """A table that finds the same words, but holds only a hash of each."""
        return type(self)(*native.hashed_words(self))

    def word(self, number: int) -> str:
        return self.lines[self.starts[:-1][number] : self.starts[1:][number] - 1].tobytes().decode(errors="replace")

    def to_list(self) -> list[str]:
        return self.lines.tobytes().decode(errors="replace").split("\n")[:-1]

    def _is_safe_to_search(self) -> bool:
        lines, starts, slots = self
        return bool(
            [(array.dtype, array.ndim) for array in self] == [(np.uint8, 1), (np.uint32, 1), (np.int32, 2)]
            and starts[-1:].tolist() == [len(lines)]
            and (starts[:-1] < starts[1:]).all()
            and slots.shape[1] == 2
            and len(slots).bit_count() == 1
            and slots[:, 1].min() == -1  # Without an empty slot, a search would never end.
            and slots[:, 1].max() < self.size
        )
