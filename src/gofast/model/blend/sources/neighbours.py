"""The labelled documents that are most like a new one, and the codes that they vote for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.index import Index, spread, take
from gofast.core.pairs import Pairs, unpack
from gofast.core.sparse import Rows
from gofast.corpus.fingerprints import public_id
from gofast.io.archive import Archive, Part, prefixed
from gofast.model.blend.sources.source import Batch, Examples, Placement, Signals, Source, Subset

NEIGHBOURS = 30
MOST_SIMILAR = 3  # The neighbours that a reason names.
_LEAST_SHARE = 0.08  # A code with a smaller share of the votes is not proposed.
_PLACE_BITS = (NEIGHBOURS - 1).bit_length()  # Enough for a neighbour's place among them.


class Votes(NamedTuple):
    """For each document and each code that one of its neighbours has."""

    pairs: Pairs  # Sorted.
    shares: NDArray[np.float64]  # Of the neighbours' squared similarities.
    closest: NDArray[np.float32]  # The similarity of the nearest neighbour with the code.
    starts: NDArray[np.intp]  # Pair i's voters are voters[starts[i]:starts[i + 1]], nearest first.
    voters: NDArray[np.int32]


@dataclass(frozen=True)
class Neighbours(Source):
    """A search takes time in proportion to the documents held, which is why only a sample is kept."""

    name = "neighbours"

    index: Index
    labels: Rows  # Documents by codes.
    ids: Sequence[str]  # Empty for a document that may not be named.

    @classmethod
    def fitter(cls, examples: Examples) -> Callable[[Subset], Source]:
        """A document with only rejections is nobody's neighbour, since it would vote against every code."""
        ids = [each.id if examples.prepared.settings.keep_ids else public_id(each) for each in examples.documents]

        def fit(subset: Subset) -> Source:
            return cls(Index.of(take(examples.X, subset.rows)), subset.labels, [ids[row] for row in subset.rows])

        return fit

    def search(self, batch: Batch) -> Votes:
        """The similarity of two documents is the product of their rows."""
        nearest = self.index.top_k(batch.X, NEIGHBOURS, threads=batch.threads)
        rows = nearest.entry_rows
        starts, entries = spread(self.labels.starts, nearest.columns)
        # With the neighbour's place in its lowest bits, one plain sort groups the votes and puts the nearest first.
        origins = rows.astype(np.int64) << 32 + _PLACE_BITS | np.arange(len(rows)) - nearest.starts[rows]
        votes = np.repeat(origins, np.diff(starts)) | self.labels.columns[entries].astype(np.int64) << _PLACE_BITS
        votes.sort()
        pairs = votes >> _PLACE_BITS
        found = nearest.starts[pairs >> 32] + (votes & (1 << _PLACE_BITS) - 1)
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))

        weights = np.square(nearest.values, dtype=np.float64)
        weights /= np.bincount(rows, weights)[rows]
        shares = np.add.reduceat(weights[found], firsts)
        closest = nearest.values[found[firsts]]
        return Votes(pairs[firsts], shares, closest, np.append(firsts, len(pairs)), nearest.columns[found])

    def propose(self, found: Votes) -> Pairs:
        return found.pairs[found.shares >= _LEAST_SHARE]

    def signals(self, batch: Batch, found: Votes, candidates: Pairs) -> Signals:
        voted = Placement(found.pairs, candidates)
        return {
            "vote": np.log(voted.signal(found.shares) + 0.005) / 2,
            "closest_voter": 4 * voted.signal(found.closest),
        }

    def document_signals(self, batch: Batch, found: Votes) -> Signals:
        closest = np.zeros(batch.X.height, np.float32)
        np.maximum.at(closest, unpack(found.pairs)[0], found.closest)
        return {"closest": closest}

    def reasons(self, batch: Batch, pairs: Pairs) -> dict[str, NDArray[Any]]:
        """The ids of the nearest neighbours that have the code and may be named."""
        votes = self.search(batch)
        starts = votes.starts[np.searchsorted(votes.pairs, pairs, "left")]
        ends = votes.starts[np.searchsorted(votes.pairs, pairs, "right")]
        named = np.flatnonzero(self._has_id[votes.voters])
        voters, starts, ends = votes.voters[named], np.searchsorted(named, starts), np.searchsorted(named, ends)
        spans = zip(starts.tolist(), np.minimum(ends, starts + MOST_SIMILAR).tolist(), strict=True)
        similar = ["; ".join([self.ids[voter] for voter in voters[start:end].tolist()]) for start, end in spans]
        return {"similar": np.array(similar, object)}

    def parts(self) -> dict[str, Part]:
        ids = msgspec.msgpack.encode(self.ids)
        return prefixed(self.name, {**prefixed("index", self.index.parts()), "labels": self.labels, "ids": ids})

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        own = archive.section(cls.name)
        ids = msgspec.msgpack.decode(own.array("ids").data, type=list[str])
        return cls(Index.from_archive(own.section("index")), own.rows("labels"), ids)

    @cached_property
    def _has_id(self) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, self.ids), bool)
