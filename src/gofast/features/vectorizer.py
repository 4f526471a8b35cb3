"""Texts to rows of weighted words."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast._core import text as native
from gofast.core.document import Document, as_documents, batches, require_text
from gofast.core.errors import InputError
from gofast.core.sparse import Rows
from gofast.core.threads import map_ahead, thread_count
from gofast.features.weighting import (
    check_scheme,
    document_frequency,
    inverse_document_frequency,
    mean_distinct_words,
    weigh_into,
)
from gofast.features.words import Words
from gofast.io.archive import Archive, Part, prefixed

if TYPE_CHECKING:
    from scipy.sparse import csr_array

STOP_WORDS = frozenset(re.sub("#.*", "", Path(__file__).with_name("stop_words.txt").read_text("utf-8")).split())

Texts = Iterable[str | Document]
Advance = Callable[[int], None] | None


class _Fitted(msgspec.Struct, frozen=True):
    """The settings as they were at fitting, so that new rows always match the training rows."""

    weighting: str
    stem: bool
    min_documents: int
    pivot: float


class Vectorizer:
    """Turns texts into float32 rows with a column for each word stem, in alphabetical order.

    Words are runs of letters and digits, without case or accents. `weighting` is a SMART triplet (see
    `gofast.features.weighting`). `stop_words` is "english", None or a collection of words. A word in fewer than
    `min_documents` training texts gets no column. Texts may be any stream of strings or Documents: it is read once,
    and never held whole. The result does not depend on `threads`. It is a scikit-learn transformer, and pickles.
    """

    def __init__(
        self,
        weighting: str = "atc",
        threads: int | None = None,
        *,
        stem: bool = True,
        stop_words: Literal["english"] | Collection[str] | None = "english",
        min_documents: int = 1,
    ) -> None:
        self.weighting = weighting
        self.threads = threads
        self.stem = stem
        self.stop_words = stop_words
        self.min_documents = min_documents

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Learn the words and their `idf_`. Raises InputError if the texts hold no word."""
        self._fit(texts, None)
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> csr_array:
        """Learn the words, and return these texts' rows."""
        return self.fit_rows(texts).to_scipy()

    def transform(self, texts: Texts) -> csr_array:
        """One row for each text. Words that were not learnt are left out, so a row may be empty."""
        return self.rows(texts).to_scipy()

    def fit_rows(self, texts: Texts, *, advance: Advance = None) -> Rows:
        """`fit_transform` without scipy. `advance` is told how many texts have been read."""
        return self._weighted(*self._fit(texts, advance))

    def rows(self, texts: Texts, *, threads: int | None = None) -> Rows:
        """`transform` without scipy."""
        return self._weighted(*self._count_known(texts, threads))

    def fit_counts(self, texts: Texts) -> Rows:
        """Learn the words, and return how often each is in each text."""
        return self._fit(texts, None)[0]

    def counts(self, texts: Texts, *, threads: int | None = None) -> Rows:
        """How often each learnt word is in each text."""
        return self._count_known(texts, threads)[0]

    def spell(self, documents: Sequence[Document], rows: NDArray[np.integer], lists: Rows) -> list[str]:
        """For each of the lists of columns, the first word that documents[rows[i]] has for each, with "; " between."""
        texts, table = [document.text for document in documents], (self._stop_words, self._fitted.stem, self._features)
        return native.spell_features(texts, *table, rows.astype(np.int32), lists)

    def word(self, column: int) -> str:
        """The stem that a column stands for."""
        self._check_fitted()
        return self._features.word(column)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Every column's stem."""
        self._check_fitted()
        return np.array(self._features.to_list(), dtype=object)

    def hashed(self) -> Self:
        """A copy that gives the same rows, but holds a hash in place of each stem."""
        self._check_fitted()
        hashed = copy(self)
        hashed._features = self._features.hashed()
        return hashed

    def parts(self) -> dict[str, Part]:
        """What `from_archive` needs. The stop words go too, so a later list does not change a saved model."""
        self._check_fitted()
        return {
            "settings": msgspec.json.encode(self._fitted),
            **prefixed("stop_words", self._stop_words._asdict()),
            **prefixed("features", self._features._asdict()),
            "idf": self.idf_,
        }

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        """The fitted vectorizer whose `parts` the archive holds."""
        stop_words, features = (Words.from_archive(archive.section(name)) for name in ("stop_words", "features"))
        settings, idf = archive.array("settings"), archive.array("idf")
        try:
            fitted = msgspec.json.decode(settings.data, type=_Fitted)
            check_scheme(fitted.weighting)
        except (InputError, msgspec.DecodeError) as error:
            raise archive.damaged(str(error)) from None
        if idf.dtype != np.float32 or idf.shape != (features.size,):
            raise archive.damaged("its words and their weights do not agree")
        vectorizer = cls(
            fitted.weighting, stem=fitted.stem, stop_words=stop_words.to_list(), min_documents=fitted.min_documents
        )
        vectorizer._stop_words, vectorizer._features = stop_words, features
        vectorizer._fitted, vectorizer.idf_ = fitted, idf
        return vectorizer

    def _fit(self, texts: Texts, advance: Advance) -> tuple[Rows, NDArray[np.float64]]:
        check_scheme(self.weighting)
        if self.min_documents < 1:
            raise InputError(f"min_documents must be 1 or more; got {self.min_documents}")
        threads = thread_count(self.threads)
        stop_words, features = _stop_table(self.stop_words), native.WordTable(b"")
        counts, sizes = _count_stream(
            texts, lambda batch: native.count_all(batch, stop_words, self.stem, features, threads), 0, threads, advance
        )
        keep = document_frequency(counts) >= self.min_documents
        if not keep.any():
            raise InputError(_why_no_words(counts, self.min_documents))
        native.sort_features(features, keep, *counts[:3], threads)
        self._stop_words, self._features = stop_words, Words(*features.arrays())
        entries = counts.starts[-1]
        counts = Rows(counts.starts, counts.columns[:entries], counts.values[:entries], self._features.size)

        self._fitted = _Fitted(self.weighting, bool(self.stem), int(self.min_documents), mean_distinct_words(counts))
        self.idf_ = inverse_document_frequency(counts, self.weighting)
        return counts, sizes

    def _count_known(self, texts: Texts, threads: int | None) -> tuple[Rows, NDArray[np.float64]]:
        self._check_fitted()
        workers = thread_count(self.threads if threads is None else threads)
        return _count_stream(
            texts,
            lambda batch: native.count_known(batch, self._stop_words, self._fitted.stem, self._features, workers),
            self._features.size,
            workers,
            None,
        )

    def _weighted(self, counts: Rows, sizes: NDArray[np.float64]) -> Rows:
        if self.idf_.shape != (counts.width,):
            raise InputError(f"idf_ must be {counts.width:,} numbers; got shape {self.idf_.shape}")
        weigh_into(counts.values, counts, self._fitted.weighting, self.idf_, self._fitted.pivot, sizes)
        return counts

    def _check_fitted(self) -> None:
        if not hasattr(self, "idf_"):
            raise InputError("this Vectorizer has not been fitted: call fit or fit_transform first")

    # What scikit-learn asks of a transformer. Inheriting it would make scikit-learn a dependency.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("weighting", "threads", "stem", "stop_words", "min_documents")}

    def set_params(self, **settings: Any) -> Self:
        if unknown := settings.keys() - self.get_params().keys():
            raise InputError(f"Vectorizer has no setting {min(unknown)!r}; it has {', '.join(self.get_params())}")
        vars(self).update(settings)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(False), TransformerTags([]), input_tags=InputTags(two_d_array=False, string=True))

    def __repr__(self) -> str:
        defaults = Vectorizer().get_params()
        changed = (
            f"{name}={value!r}" for name, value in self.get_params().items() if repr(value) != repr(defaults[name])
        )
        return f"Vectorizer({', '.join(changed)})"


def _stop_table(stop_words: str | Collection[str] | None) -> Words:
    if isinstance(stop_words, str):
        if stop_words != "english":
            raise InputError(f'stop_words must be "english", None or a list of words; got {stop_words!r}')
        stop_words = STOP_WORDS
    spelled = {word for word, _, _ in native.tokenize("" if stop_words is None else " ".join(stop_words))}
    return Words.of(sorted(spelled))


def _count_stream(
    texts: Texts, count: Callable[[list[str]], tuple[Any, Any, Any, int]], width: int, threads: int, advance: Advance
) -> tuple[Rows, NDArray[np.float64]]:
    """The counts of all the batches, and each text's length. An `array` grows in place, so nothing is held twice.

    Reading holds the GIL and counting does not, so one batch is counted while the next is read.
    """
    starts, columns, values, sizes = array("q", [0]), array("i"), array("f"), array("d")

    def read(batch: list[Document]) -> list[str]:
        require_text(batch)
        strings = [document.text for document in batch]
        sizes.extend(map(len, strings))
        return strings

    for rows in starmap(Rows, map_ahead(count, map(read, batches(as_documents(texts))), threads)):
        starts.frombytes((rows.starts[1:] + len(columns)).view(np.uint8).data)
        columns.frombytes(rows.columns.view(np.uint8).data)
        values.frombytes(rows.values.view(np.uint8).data)
        width = rows.width
        if advance:
            advance(len(starts) - 1)
    counts = Rows(
        np.frombuffer(starts, np.int64), np.frombuffer(columns, np.int32), np.frombuffer(values, np.float32), width
    )
    return counts, np.frombuffer(sizes)


def _why_no_words(counts: Rows, min_documents: int) -> str:
    if counts.height == 0:
        return "there are no texts to learn words from"
    if counts.width == 0:
        return "the texts hold no words, or only stop words"
    return f"no word is in {min_documents:,} of the {counts.height:,} texts: lower min_documents"
