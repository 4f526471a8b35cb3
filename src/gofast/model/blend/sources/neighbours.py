"""The labelled documents that are most like a new one, and the codes that they vote for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.index import Index, spread
from gofast.core.pairs import Pairs
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part, prefixed

NEIGHBOURS = 30
_PLACE_BITS = 5  # Enough for a neighbour's place among them.


class Votes(NamedTuple):
    """For each document and each code that one of its neighbours has."""

    pairs: Pairs  # Sorted.
    shares: NDArray[np.float64]  # Of the neighbours' squared similarities.
    closest: NDArray[np.float32]  # The similarity of the nearest neighbour with the code.
    starts: NDArray[np.intp]  # Pair i's voters are voters[starts[i]:starts[i + 1]], nearest first.
    voters: NDArray[np.int32]


@dataclass(frozen=True)
class Neighbours:
    """A search takes time in proportion to the documents held, so whoever builds this bounds their number."""

    index: Index
    labels: Rows  # Documents by codes.
    ids: Sequence[str]  # Empty for a document that may not be named.

    @classmethod
    def of(cls, X: Rows, labels: Rows, ids: Sequence[str]) -> Neighbours:
        return cls(Index.of(X), labels, ids)

    @classmethod
    def from_archive(cls, archive: Archive) -> Neighbours:
        ids = msgspec.msgpack.decode(archive.array("ids").data, type=list[str])
        return cls(Index.from_archive(archive.section("index")), archive.rows("labels"), ids)

    def parts(self) -> dict[str, Part]:
        return {**prefixed("index", self.index.parts()), "labels": self.labels, "ids": msgspec.msgpack.encode(self.ids)}

    def votes(self, X: Rows, threads: int | None = None) -> Votes:
        """The similarity of two documents is the product of their rows."""
        nearest = self.index.top_k(X, NEIGHBOURS, threads=threads)
        rows = nearest.entry_rows
        starts, entries = spread(self.labels.starts, nearest.columns)
        # With the neighbour's place in its lowest bits, one plain sort groups the votes and puts the nearest first.
        origins = rows.astype(np.int64) << 32 + _PLACE_BITS | np.arange(len(rows)) - nearest.starts[rows]
        ballots = np.repeat(origins, np.diff(starts)) | self.labels.columns[entries].astype(np.int64) << _PLACE_BITS
        ballots.sort()
        pairs = ballots >> _PLACE_BITS
        found = nearest.starts[pairs >> 32] + (ballots & (1 << _PLACE_BITS) - 1)
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))

        weights = np.square(nearest.values, dtype=np.float64)
        weights /= np.bincount(rows, weights)[rows]
        shares = np.add.reduceat(weights[found], firsts)
        closest = nearest.values[found[firsts]]
        return Votes(pairs[firsts], shares, closest, np.append(firsts, len(pairs)), nearest.columns[found])

    def similar(self, X: Rows, pairs: Pairs, most: int, threads: int | None = None) -> list[list[str]]:
        """For each pair of a row and a code, the ids of the nearest neighbours that have that code and an id."""
        votes = self.votes(X, threads)
        starts = votes.starts[np.searchsorted(votes.pairs, pairs, "left")]
        ends = votes.starts[np.searchsorted(votes.pairs, pairs, "right")]
        named = np.flatnonzero(self._has_id[votes.voters])
        voters, starts, ends = votes.voters[named], np.searchsorted(named, starts), np.searchsorted(named, ends)
        spans = zip(starts.tolist(), np.minimum(ends, starts + most).tolist(), strict=True)
        return [[self.ids[voter] for voter in voters[start:end].tolist()] for start, end in spans]

    @cached_property
    def _has_id(self) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, self.ids), bool)
