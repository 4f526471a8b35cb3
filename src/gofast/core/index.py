"""The one sparse product behind every scorer: documents against codes, terms or other documents."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofast._core import score as native
from gofast.core.errors import InputError
from gofast.core.scores import Scores
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count

if TYPE_CHECKING:
    from gofast.io.archive import Archive, Part

# An index has a place for every feature, unless the features number more than this and far outnumber the weights.
_WIDEST_IN_FULL = 2**21


def transpose(matrix: Rows) -> Rows:
    """The columns as rows, each of them sorted. An empty one takes memory too: see `Rows.only_columns`."""
    return Rows(*native.transpose(matrix))


def spread(starts: NDArray[np.int64], rows: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For some rows of a compressed layout, their own `starts`, and where each of their entries is in the whole."""
    rows = np.asarray(rows, np.int64)
    firsts, lengths = starts[:-1][rows], starts[1:][rows] - starts[:-1][rows]
    taken = np.concatenate([[0], np.cumsum(lengths)])
    return taken, np.arange(taken[-1]) + np.repeat(firsts - taken[:-1], lengths)


def take(matrix: Rows, rows: ArrayLike) -> Rows:
    """The rows with these numbers, in this order."""
    starts, entries = spread(matrix.starts, rows)
    return Rows(starts, matrix.columns[entries], matrix.values[entries], matrix.width)


class Index(NamedTuple):
    """The weights of many targets, laid out for scoring as csrc/score/index.hpp describes.

    A score is `intercept + document . weights`. It does not depend on the other documents or on the threads.
    `intercepts` and `thresholds` are one number, or one for each target.
    """

    slots: NDArray[np.int32]
    tiles: NDArray[np.float32]
    lists: Rows
    n_features: int
    weighed: NDArray[np.int32] | None  # Of very many features, such as hashed ones, only these have a place.

    @classmethod
    def of(cls, targets: Rows) -> Index:
        """Index a targets-by-features matrix."""
        n_features, weighed = targets.width, None
        if n_features > max(_WIDEST_IN_FULL, 4 * len(targets.columns)):
            weighed = np.unique(targets.columns)
            targets = targets.only_columns(weighed)
        slots = native.choose_slots(targets)
        tiles = _aligned_zeros(_tiles_shape(targets.height, slots))
        return cls(slots, tiles, Rows(*native.fill_index(targets, slots, tiles)), n_features, weighed)

    @classmethod
    def from_archive(cls, archive: Archive) -> Index:
        slots, tiles, lists = archive.array("slots"), archive.array("tiles"), archive.rows("lists")
        weighed = archive.array("weighed") if "weighed" in archive else None
        if not (
            tiles.shape == _tiles_shape(lists.width, slots)
            and lists.height == len(slots)
            and lists.starts[0] == 0
            and lists.starts[-1] == len(lists.columns) == len(lists.values)
            and (np.diff(lists.starts) >= 0).all()
            and _all_below(lists.columns, lists.width)
            and (weighed is None or weighed.shape == slots.shape)
        ):
            raise archive.damaged("its weights do not fit together")
        return cls(slots, tiles, lists, len(slots) if weighed is None else archive.array("n_features").item(), weighed)

    def parts(self) -> dict[str, Part]:
        parts: dict[str, Part] = {"slots": self.slots, "tiles": self.tiles, "lists": self.lists}
        if self.weighed is not None:
            parts |= {"weighed": self.weighed, "n_features": np.array(self.n_features)}
        return parts

    @property
    def n_targets(self) -> int:
        return self.lists.width

    def top_k(
        self,
        documents: Rows,
        k: int,
        *,
        intercepts: ArrayLike | None = None,
        thresholds: ArrayLike | None = None,
        threads: int | None = None,
    ) -> Rows:
        """Each document's best k candidates and all others at or over their threshold: best first, ties by column.

        Without intercepts the scores are similarities, and the candidates are the targets that score over zero. With
        them, every target with a finite intercept is one. A document with no weighed feature has no candidates.
        """
        if k < 0:
            raise InputError(f"k must not be negative; got {k}")
        operands = self._checked(documents), min(k, self.n_targets), self._each(intercepts), self._each(thresholds)
        return Rows(*native.top_k(self[:3], *operands, thread_count(threads)))

    def scores(
        self,
        documents: Rows,
        codes: Sequence[str],
        k: int,
        *,
        intercepts: ArrayLike | None = None,
        thresholds: ArrayLike | None = None,
        threads: int | None = None,
    ) -> Scores:
        """`top_k` for targets that are these codes. Without thresholds none is assigned."""
        best = self.top_k(documents, k, intercepts=intercepts, thresholds=thresholds, threads=threads)
        assigned = best.values >= (np.inf if thresholds is None else self._each(thresholds)[best.columns])
        return Scores(codes, best.starts, best.columns, best.values, assigned)

    def dense(
        self, documents: Rows, *, intercepts: ArrayLike | None = None, threads: int | None = None
    ) -> NDArray[np.float32]:
        """Every score: documents x targets."""
        scores = np.empty((documents.height, self.n_targets), np.float32)
        native.all_scores(self[:3], self._checked(documents), self._each(intercepts), scores, thread_count(threads))
        return scores

    def pairs(
        self,
        documents: Rows,
        rows: ArrayLike,
        columns: ArrayLike,
        *,
        intercepts: ArrayLike | None = None,
        threads: int | None = None,
    ) -> NDArray[np.float32]:
        """The score of document rows[i] for target columns[i]."""
        rows, columns = self._checked_pairs(documents, rows, columns)
        scores = native.pair_scores(self[:3], self._checked(documents), rows, columns, thread_count(threads))
        return scores if intercepts is None else scores + self._each(intercepts)[columns]

    def weightiest(self, documents: Rows, rows: ArrayLike, columns: ArrayLike, most: int) -> Rows:
        """The `most` features that add most to the score of each of those pairs, best first, with what they add."""
        pairs = self._checked_pairs(documents, rows, columns)
        best = Rows(*native.weightiest(self[:3], self._checked(documents), *pairs, most))
        columns = best.columns if self.weighed is None else self.weighed[best.columns]
        return best._replace(columns=columns, width=self.n_features)

    def _each(self, values: ArrayLike | None) -> NDArray[np.float32]:
        if values is None:
            return np.empty(0, np.float32)
        array = np.asarray(values, np.float32)
        return array if array.shape == (self.n_targets,) else np.full(self.n_targets, array)

    def _checked(self, documents: Rows) -> Rows:
        if documents.width != self.n_features:
            raise InputError(f"X has {documents.width:,} features, but the weights have {self.n_features:,}")
        return documents if self.weighed is None else documents.only_columns(self.weighed)

    def _checked_pairs(
        self, documents: Rows, rows: ArrayLike, columns: ArrayLike
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        rows, columns = np.ascontiguousarray(rows, np.int32), np.ascontiguousarray(columns, np.int32)
        if not (
            len(rows) == len(columns) and _all_below(rows, documents.height) and _all_below(columns, self.n_targets)
        ):
            raise InputError(
                f"expected pairs of a row under {documents.height:,} and a column under {self.n_targets:,}"
            )
        return rows, columns


def _all_below(numbers: NDArray[np.int32], limit: int) -> bool:
    return not len(numbers) or bool(numbers.view(np.uint32).max() < limit)  # A negative one wraps to a large one.


def _tiles_shape(n_targets: int, slots: NDArray[np.int32]) -> tuple[int, int, int]:
    return math.ceil(n_targets / native.TILE), int(slots.max(initial=-1)) + 1, native.TILE


def _aligned_zeros(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Zeros that start a cache line, as an archive's arrays do, so that no vector load straddles two."""
    memory = np.zeros(math.prod(shape) + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)
