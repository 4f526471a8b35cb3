"""The codes that a curator rejected for a training paper, which a model never suggests for that paper again.

Training alone cannot promise that: one negative seldom outweighs many positives, or a term's name in the title.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from gofast.core.document import Document
from gofast.core.scores import Scores
from gofast.corpus.fingerprints import Keys, keys_to_find, keys_to_keep, without_row_numbers
from gofast.io.archive import Archive, Part


class Vetoes:
    def __init__(self, keys: Keys, codes: Sequence[str]) -> None:
        """`keys` are sorted. A paper that has one of them may not get the code in the same place."""
        self._keys, self._codes = keys, codes

    @classmethod
    def of(cls, documents: Sequence[Document], n_papers: int) -> Self:
        """From those of `n_papers` training papers that have rejections."""
        table = without_row_numbers(keys_to_keep(documents), n_papers).tolist()
        pairs = sorted(
            {
                (key, code)
                for keys, paper in zip(table, documents, strict=True)
                for key in keys
                if key
                for code in paper.rejected
            }
        )
        return cls(np.array([key for key, _ in pairs], np.uint64), [code for _, code in pairs])

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        if "keys" not in archive:  # Format 1 has none.
            return cls.of([], 0)
        return cls(archive.array("keys"), msgspec.msgpack.decode(archive.array("codes").data, type=list[str]))

    def parts(self) -> dict[str, Part]:
        return {"keys": self._keys, "codes": msgspec.msgpack.encode(self._codes)}

    @cached_property
    def _most_for_a_paper(self) -> int:
        return max(Counter(self._keys.tolist()).values())

    def best(self, documents: Sequence[Document], top: int, score: Callable[[int], Scores]) -> Scores:
        """What `score(top)` would give if the rejected codes had never been candidates."""
        if not self._codes:
            return score(top)
        scores, asked = score(top + self._most_for_a_paper), keys_to_find(documents)
        firsts, ends = np.searchsorted(self._keys, asked, "left"), np.searchsorted(self._keys, asked, "right")
        allowed = np.ones(len(scores.columns), bool)
        for row, which in zip(*np.nonzero(ends > firsts), strict=True):
            rejected = self._codes[firsts[row, which] : ends[row, which]]
            for entry in range(scores.starts[row], scores.starts[row + 1]):
                allowed[entry] &= scores.codes[scores.columns[entry]] not in rejected
        scores = scores.keep(allowed)
        return scores.keep(scores.assigned | (scores.ranks <= top))
