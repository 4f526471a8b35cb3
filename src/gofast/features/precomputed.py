"""Features that come weighted already, in the rows of a matrix file."""

import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast._core import svmlight as native
from gofast.core.document import Document, Features, as_documents, batches
from gofast.core.errors import GofastWarning, InputError
from gofast.core.sparse import Rows
from gofast.features.vectorizer import Vectorizer
from gofast.io.archive import Archive, Part


class _Numbering(msgspec.Struct, frozen=True):
    """That of the first training row's file, as a model stores it."""

    first_feature: int | None
    header_width: int | None


class PrecomputedFeatures:
    """What a model that was trained on a matrix has in place of a Vectorizer: both give it `Rows`.

    There is a column for each feature id in the training rows, however large the ids are.
    """

    def fit_rows(self, documents: Iterable[str | Document], *, advance: Callable[[int], None] | None = None) -> Rows:
        """Learn the ids, and return these rows."""
        given = self._gathered(documents, advance)
        if not len(given.columns):
            raise InputError("the rows hold no features")
        if given.width <= len(given.columns):  # Counting is far quicker than sorting.
            self._ids = np.flatnonzero(np.bincount(given.columns)).astype(np.int32)
        else:
            self._ids = np.unique(given.columns)
        return given.only_columns(self._ids)

    def rows(self, documents: Iterable[str | Document], *, threads: int | None = None) -> Rows:
        """The rows without the ids that training did not see. A string is taken as a row's id:value pairs."""
        return self._gathered(documents, None).only_columns(self._ids)

    def spell(self, documents: Sequence[Document], rows: NDArray[np.integer], lists: Rows) -> list[str]:
        """For each of the lists of columns, the ids that they stand for, with "; " between."""
        ids = self._ids[lists.columns].astype(str).tolist()
        return ["; ".join(ids[start:end]) for start, end in pairwise(lists.starts.tolist())]

    def parts(self) -> dict[str, Part]:
        return {"ids": self._ids, "numbering": msgspec.json.encode(self._numbering)}

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        features = cls()
        features._ids = archive.array("ids")
        features._numbering = msgspec.json.decode(archive.array("numbering").tobytes(), type=_Numbering)
        return features

    def _gathered(self, documents: Iterable[str | Document], advance: Callable[[int], None] | None) -> Rows:
        """The rows, with their ids as the first training row's file would have written them."""
        starts, ids, values, shifts = array("q", [0]), array("i"), array("f"), array("i")
        for batch in batches(as_documents(documents)):
            typed = _typed_rows([document for document in batch if not document.features])
            for document in batch:
                row_ids, row_values = (row.ids, row.values) if (row := document.features) else next(typed)
                ids.frombytes(row_ids)
                values.frombytes(row_values)
                starts.append(len(ids))
                shifts.append(self._shift(row) if row else 0)
            if advance:
                advance(len(shifts))
        columns = np.frombuffer(ids, np.int32)
        width = int(columns.max(initial=-1)) + 1
        given = Rows(np.frombuffer(starts, np.int64), columns, np.frombuffer(values, np.float32), width)
        if not any(shifts):
            return given
        shifted = given.columns + np.repeat(np.array(shifts, np.int32), np.diff(given.starts))
        if (shifted < 0).any():
            raise InputError("a row has feature 0, so its file does not number them from 1")
        return given._replace(columns=shifted, width=given.width + 1)

    def _shift(self, row: Features) -> int:
        """What to add to the row's ids, if its file starts from 0 and the training file from 1, or the reverse."""
        if not hasattr(self, "_numbering"):
            self._numbering = _Numbering(row.first_id, row.header_width)
        ours = self._numbering
        if ours.header_width and row.header_width and ours.header_width != row.header_width:
            warnings.warn(
                f"a header gives {row.header_width:,} features, but the training rows had {ours.header_width:,}: are "
                "they numbered alike? `gofast convert` writes a test file with --fit-on",
                GofastWarning,
                stacklevel=1,  # So that it is shown once.
            )
        if ours.first_feature is not None and row.first_id is not None:
            return ours.first_feature - row.first_id
        if ours.header_width or row.header_width:
            which = "these rows" if ours.header_width else "the training rows"
            raise InputError(
                f"a matrix with a header numbers its features from 0, but {which} had none and may start from 1: "
                "give --first-feature 0 or 1 with them"
            )
        return 0


def _typed_rows(documents: list[Document]) -> Iterator[tuple[bytes, bytes]]:
    """The ids and values of rows that were given as strings, such as "0:0.5 9:1.2"."""
    lines = "".join([document.text.replace("\n", " ") + "\n" for document in documents]).encode(errors="replace")
    starts, ids, values, _ = native.read_pairs(iter([lines]), "this model takes the rows of a matrix, not text")
    for start, end in pairwise(starts.tolist()):
        yield ids[start:end].tobytes(), values[start:end].tobytes()


def load_features(archive: Archive) -> Vectorizer | PrecomputedFeatures:
    """Whichever of the two the archive holds."""
    return (PrecomputedFeatures if "numbering" in archive else Vectorizer).from_archive(archive)
