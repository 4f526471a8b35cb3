"""The mentions in many texts, as arrays."""

from enum import IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Flag(IntFlag):
    """What sets a mention apart from a plain one. csrc/match/mention.hpp defines and explains each."""

    LOOSE = 1
    MISSPELT = 2
    DERIVED = 4
    ABBREVIATED = 8
    OVERRULED = 16
    OPEN_BEFORE = 32
    OPEN_AFTER = 64


class Mentions(NamedTuple):
    """One value for each mention in every array. They are ordered by document, then by start, the longest first."""

    rows: NDArray[np.int64]
    entries: NDArray[np.int32]
    columns: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    costs: NDArray[np.int32]
    flags: NDArray[np.int32]

    def has(self, flags: Flag) -> NDArray[np.bool_]:
        """Whether each mention has any of these."""
        return (self.flags & int(flags)) != 0

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Mentions":
        return Mentions._make(field[chosen] for field in self)
