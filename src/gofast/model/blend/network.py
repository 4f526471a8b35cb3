"""The small network that gives a candidate's probability. It is plain arrays, whichever learner made them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.errors import InputError
from gofast.core.index import Index
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part

_ARRAYS = ("bounds", "weights", "biases", "outputs", "offset")
_BLOCK = 2048  # Candidates at a time, whose hidden values then stay in cache.


@dataclass(frozen=True)
class Network:
    """log odds = offset + outputs . max(0, biases + weights @ clip(signals, *bounds))"""

    inputs: Sequence[str]  # The signals' names.
    bounds: NDArray[np.float32]  # The lowest and highest of each: a network is not to be trusted past what it saw.
    weights: NDArray[np.float32]  # Hidden units x inputs.
    biases: NDArray[np.float32]
    outputs: NDArray[np.float32]
    offset: NDArray[np.float32]

    @classmethod
    def linear(cls, inputs: Sequence[str], weights: NDArray[np.floating], offset: float) -> Network:
        """Logistic regression, since x = max(0, x) - max(0, -x)."""
        bounds = np.repeat([[-np.inf], [np.inf]], len(inputs), axis=1)
        return cls.of(inputs, bounds, [weights, -weights], [0, 0], [1, -1], [offset])

    @classmethod
    def of(cls, inputs: Sequence[str], *arrays: object) -> Network:
        return cls(inputs, *(np.ascontiguousarray(array, np.float32) for array in arrays))

    @classmethod
    def from_archive(cls, archive: Archive) -> Network:
        return cls(msgspec.json.decode(archive.array("inputs").data, type=list[str]), *map(archive.array, _ARRAYS))

    def parts(self) -> dict[str, Part]:
        return {"inputs": msgspec.json.encode(self.inputs), **{name: getattr(self, name) for name in _ARRAYS}}

    def probabilities(self, signals: Mapping[str, NDArray[np.number]]) -> NDArray[np.float32]:
        if missing := set(self.inputs).difference(signals):
            raise InputError(f"this model's blend uses a signal that gofast lacks ({min(missing)}): train it again")
        values = np.array([signals[name] for name in self.inputs], np.float32).T
        odds = np.empty(len(values), np.float32)
        for start in range(0, len(values), _BLOCK):
            block = np.ascontiguousarray(values[start : start + _BLOCK]).clip(*self.bounds)
            hidden = self._layer.dense(self._as_rows(block), intercepts=self.biases, threads=1)
            odds[start : start + _BLOCK] = np.einsum("ij,j->i", np.maximum(hidden, 0, out=hidden), self.outputs)
        return sigmoid(odds + self.offset)

    @cached_property
    def _layer(self) -> Index:
        """BLAS would round a candidate's sums by its place in the batch. The index does not."""
        return Index.of(self._as_rows(self.weights))

    @cached_property
    def _layout(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        width = len(self.inputs)
        return np.arange(_BLOCK + 1) * width, np.tile(np.arange(width, dtype=np.int32), _BLOCK)

    def _as_rows(self, dense: NDArray[np.float32]) -> Rows:
        starts, columns = self._layout
        return Rows(starts[: len(dense) + 1], columns[: dense.size], dense.ravel(), len(self.inputs))


def sigmoid(odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """Probabilities from log odds, which are first kept where 32 bits can tell the result from 0 and from 1."""
    return 1 / (1 + np.exp(-odds.clip(-30, 15)))
