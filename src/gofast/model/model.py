"""A trained model, and its file."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

import gofast
from gofast.core.document import Document
from gofast.core.index import Index
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import DEFAULT_TOP, Scorer
from gofast.core.scores import Scores
from gofast.corpus.fingerprints import Fingerprints
from gofast.features import Vectorizer
from gofast.features.precomputed import PrecomputedFeatures, load_features
from gofast.io.archive import Archive, Part, prefixed, write_archive
from gofast.model.reasons import weightiest_words
from gofast.model.rejected_codes import Vetoes
from gofast.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gofast.corpus.annotations import Annotations
    from gofast.model.blend.blend import Blend
    from gofast.model.prepared import Prepared
    from gofast.svm.running import Resources
    from gofast.svm.running.shards import ShardFile

KIND, FORMAT = "model", 2


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """How a model was made."""

    created: str
    gofast: str
    documents: int
    labels: int
    weights: int
    unconverged: int
    vocabulary: str | None  # Its size and release.
    settings: dict[str, Any]
    thresholds: dict[str, float]  # By group of codes.


@dataclass(eq=False, repr=False, kw_only=True)
class Model(Scorer):
    """An SVM for each code, with the words, weights and thresholds to apply it to new text.

    With a blend, scores are probabilities, and the vocabulary's other codes follow those that have an SVM.
    Get one from `Model.train` or `Model.load`.
    """

    record: Record
    codes: Sequence[str]
    names: Sequence[str]
    vectorizer: Vectorizer | PrecomputedFeatures
    index: Index  # The SVMs' weights.
    intercepts: NDArray[np.float32]
    thresholds: NDArray[np.float32]
    frequencies: NDArray[np.int64]  # Each code's number of training documents.
    vetoes: Vetoes
    blend: Blend | None = None
    # Scoring needs neither of these, so a loaded model reads them only when they are asked for.
    load_vocabulary: Callable[[], Vocabulary | None]
    load_fingerprints: Callable[[], Fingerprints]

    def __post_init__(self) -> None:
        self.margins = self.blend is None

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        vocabulary: Vocabulary | None = None,
        annotations: Annotations | None = None,
        *,
        major_only: bool = False,
        threads: int | None = None,
        progress: Progress = SILENT,
        checkpoints: str | os.PathLike[str] | None = None,
        client: Any = None,
        **settings: Any,
    ) -> Model:
        """Train on a stream of documents, labelled by `annotations` or else by their own codes.

        A document with no label is left out, but for being a negative of the codes that were rejected for it.
        `settings` are the options of `gofast train`, such as `min_documents=5` or `threshold="code"`. Raises InputError
        if nothing is labelled, or most labels are outside the vocabulary.

        `checkpoints` is a folder that keeps finished blocks of codes, from which the same call goes on after a crash.
        `client` is a `dask.distributed` client, whose workers then solve the codes.
        """
        from gofast.corpus.labelled import labelled
        from gofast.model.prepared import prepare
        from gofast.model.settings import TrainingSettings
        from gofast.svm.running import Resources

        checked = TrainingSettings(**settings)
        stream = labelled(
            documents,
            annotations,
            vocabulary,
            major_only=major_only,
            exclude=checked.exclude or (),
            keep_rejecting=True,
            progress=progress,
        )
        prepared = prepare(stream, vocabulary, checked, threads, progress)
        return cls.from_prepared(prepared, Resources(threads, progress, checkpoints, client))

    @classmethod
    def from_prepared(cls, prepared: Prepared, resources: Resources, shards: Sequence[ShardFile] = ()) -> Model:
        """Train on prepared documents. The SVMs are taken from the shards of a job array, if there are any."""
        from gofast.model.training import train

        settings, vocabulary, vectorizer = prepared.settings, prepared.vocabulary, prepared.vectorizer
        trained = train(prepared, resources, shards)
        record = Record(
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            gofast=gofast.__version__,
            documents=prepared.X.height,
            labels=len(prepared.positives.columns),
            weights=trained.n_weights,
            unconverged=trained.n_unconverged,
            vocabulary=vocabulary.summary() if vocabulary else None,
            settings=settings.as_dict(),
            thresholds=trained.thresholds.by_group,
        )
        if isinstance(vectorizer, Vectorizer) and not settings.keep_words:
            vectorizer = vectorizer.hashed()
        model = cls(
            record=record,
            codes=trained.codes,
            names=[vocabulary.name(code) if vocabulary else "" for code in trained.codes],
            vectorizer=vectorizer,
            index=trained.weights,
            intercepts=trained.intercepts,
            thresholds=trained.thresholds.by_code,
            frequencies=np.pad(np.diff(prepared.positives.starts), (0, len(trained.codes) - len(prepared.codes))),
            vetoes=prepared.vetoes,
            blend=trained.blend,
            load_vocabulary=lambda: vocabulary,
            load_fingerprints=lambda: prepared.fingerprints,
        )
        if model.blend and vocabulary and settings.exclude:  # They have no SVM, but the blend would find them by name.
            return model.only(set(model.codes).difference(map(vocabulary.resolve, settings.exclude)))
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, which appears whole or not at all."""
        vocabulary = self.load_vocabulary()
        parts: dict[str, Part] = {
            "codes": msgspec.msgpack.encode((self.codes, self.names)),
            **prefixed("vectorizer", self.vectorizer.parts()),
            **prefixed("index", self.index.parts()),
            "intercepts": self.intercepts,
            "thresholds": self.thresholds,
            "frequencies": self.frequencies,
            **prefixed("blend", self.blend.parts() if self.blend else {}),
            **prefixed("vetoes", self.vetoes.parts()),
            **self.load_fingerprints().parts(),
            "vocabulary": vocabulary.to_bytes() if vocabulary else b"",
        }
        write_archive(path, KIND, FORMAT, self.record, parts)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Model:
        """Read a saved model. Raises InputError if it is damaged, or from a later gofast."""
        archive = Archive(path, KIND, FORMAT)
        codes, names = msgspec.msgpack.decode(archive.array("codes").data, type=tuple[list[str], list[str]])
        record = msgspec.convert(archive.record, Record)
        index = Index.from_archive(archive.section("index"))
        intercepts, frequencies, blend = archive.array("intercepts"), archive.array("frequencies"), None
        if record.settings["method"] == "blend":
            from gofast.model.blend.blend import Blend

            blend = Blend.from_archive(archive.section("blend"), index, intercepts, frequencies)
        return cls(
            record=record,
            codes=codes,
            names=names,
            vectorizer=load_features(archive.section("vectorizer")),
            index=index,
            intercepts=intercepts,
            thresholds=archive.array("thresholds"),
            frequencies=frequencies,
            vetoes=Vetoes.from_archive(archive.section("vetoes")),
            blend=blend,
            load_vocabulary=lambda: (
                Vocabulary.from_bytes(archive.array("vocabulary").data) if record.vocabulary else None
            ),
            load_fingerprints=lambda: Fingerprints.from_archive(archive),
        )

    def __repr__(self) -> str:
        return f"<Model: {len(self.codes):,} codes, trained on {self.record.documents:,} documents>"

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.load_vocabulary() or Vocabulary.from_codes(self.codes)

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        return self.load_fingerprints()

    @property
    def usual_threshold(self) -> float:
        return float(np.median(self.thresholds))

    def trained_on(self, documents: Sequence[Document]) -> NDArray[np.bool_]:
        return self._fingerprints.recognise(documents)

    def only(self, codes: Collection[str]) -> Model:
        """The same model, suggesting none but these codes."""
        wanted = np.array([code in codes for code in self.codes])
        if self.blend:
            return replace(self, blend=self.blend.only(wanted))
        return replace(self, intercepts=np.where(wanted, self.intercepts, np.float32(-np.inf)))

    def on_release(self, vocabulary: Vocabulary, *, within: Iterable[str] = (), progress: Progress = SILENT) -> Scorer:
        """The model for another release of its vocabulary: old codes mapped or dropped, new ones found by name."""
        from gofast.model.release import OnRelease

        return OnRelease(self, vocabulary, within=within, progress=progress)

    def score(
        self,
        documents: Sequence[Document],
        top: int = DEFAULT_TOP,
        *,
        explain: bool = False,
        threads: int | None = None,
    ) -> Scores:
        X = self.vectorizer.rows(documents, threads=threads)

        def score(depth: int) -> Scores:
            if self.blend:
                return self.blend.score(documents, X, self.codes, depth, self.thresholds, threads)
            return self.index.scores(
                X, self.codes, depth, intercepts=self.intercepts, thresholds=self.thresholds, threads=threads
            )

        scores = self.vetoes.best(documents, top, score)
        if not explain:
            return scores
        reasons = self.blend.reasons(documents, X, scores, threads) if self.blend else {}
        return replace(
            scores, details={"words": weightiest_words(self.vectorizer, self.index, documents, X, scores), **reasons}
        )
