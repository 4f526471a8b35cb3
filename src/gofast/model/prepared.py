"""From labelled documents to the matrices that training works on. The text is read once, and only a sample kept."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document, batches
from gofast.core.errors import InputError
from gofast.core.index import take, transpose
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.corpus.fingerprints import Fingerprints, Keys, keys_to_keep
from gofast.corpus.labelled import has_only_rejections
from gofast.features import Vectorizer
from gofast.features.precomputed import PrecomputedFeatures
from gofast.io.archive import Archive, Part, prefixed
from gofast.model.rejected_codes import Vetoes
from gofast.model.sample import Sample
from gofast.model.settings import TrainingSettings
from gofast.svm.rejections import Rejections
from gofast.vocabulary import Vocabulary


@dataclass(frozen=True)
class Prepared:
    settings: TrainingSettings
    X: Rows  # Documents by features.
    positives: Rows  # Codes by documents.
    codes: list[str]  # Sorted.
    vectorizer: Vectorizer | PrecomputedFeatures
    vocabulary: Vocabulary | None
    fingerprints: Fingerprints
    vetoes: Vetoes
    rejecting: list[Document]  # Those that have only rejections, which are the last rows of X.
    sample: list[Document]  # A sample of the other documents, which the blend learns from.
    n_reserved: int  # How many of the sample's documents, which come first in it, are held out of X.

    @cached_property
    def rejections(self) -> Rejections:
        rejected = code_rows([document.rejected for document in self.rejecting], self.codes)
        return Rejections(self.X.height - rejected.height, rejected)

    def parts(self) -> dict[str, Part]:
        """Every field is saved, since the shards and their merge never read the documents themselves."""
        is_matrix = isinstance(self.vectorizer, PrecomputedFeatures)
        return {
            "plain": msgspec.json.encode((self.settings.as_dict(), self.codes, is_matrix, self.n_reserved)),
            "X": self.X,
            "positives": self.positives,
            **prefixed("vectorizer", self.vectorizer.parts()),
            "vocabulary": self.vocabulary.to_bytes() if self.vocabulary else b"",
            **self.fingerprints.parts(),
            **prefixed("vetoes", self.vetoes.parts()),
            "rejecting": msgspec.msgpack.encode(self.rejecting),
            "sample": msgspec.msgpack.encode(self.sample),
        }

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        settings, codes, is_matrix, n_reserved = msgspec.json.decode(archive.array("plain").data)
        vocabulary = archive.array("vocabulary")

        def documents(name: str) -> list[Document]:
            return msgspec.msgpack.decode(archive.array(name).data, type=list[Document]) if name in archive else []

        return cls(
            TrainingSettings(**{"keep_ids": True} | settings),  # Format 1 has no such setting, and kept every id.
            archive.rows("X"),
            archive.rows("positives"),
            codes,
            (PrecomputedFeatures if is_matrix else Vectorizer).from_archive(archive.section("vectorizer")),
            Vocabulary.from_bytes(vocabulary.data) if len(vocabulary) else None,
            Fingerprints.from_archive(archive),
            Vetoes.from_archive(archive.section("vetoes")),
            documents("rejecting"),
            documents("sample"),
            n_reserved,
        )


def code_rows(lists: Iterable[Sequence[str]], codes: Sequence[str]) -> Rows:
    """A row for each list, with a column for each of `codes`. Other codes are left out."""
    numbers = {code: number for number, code in enumerate(codes)}
    return Rows.of_lists([[numbers[code] for code in own if code in numbers] for own in lists], len(codes))


class _Numbers(dict[str, int]):
    def __missing__(self, code: str) -> int:
        return self.setdefault(code, len(self))


def prepare(
    documents: Iterable[Document],
    vocabulary: Vocabulary | None,
    settings: TrainingSettings,
    threads: int | None,
    progress: Progress,
) -> Prepared:
    """`documents` have been through `gofast.corpus.labelled`: each has text, and live codes with none twice."""
    numbers, starts, columns, sample = _Numbers(), array("q", [0]), array("i"), Sample()
    keys: list[Keys] = []
    rejecting: list[Document] = []
    reviewed: list[Document] = []  # Those that have both labels and rejections.

    def noting_labels() -> Iterator[Document]:
        for batch in batches(chain(first, rest)):
            keys.append(keys_to_keep(batch))
            for document in batch:
                if has_only_rejections(document):
                    rejecting.append(document)
                    continue
                if document.rejected:
                    reviewed.append(document)
                columns.extend(map(numbers.__getitem__, document.codes))
                starts.append(len(columns))
                if settings.method == "blend":
                    sample.offer(document)
                yield document
        starts.extend([len(columns)] * len(rejecting))
        yield from rejecting

    with progress.step("Reading documents") as advance:
        first = list(islice(rest := iter(documents), 1))
        is_matrix = any(document.features for document in first)
        settings = settings.for_input(is_matrix)
        vectorizer = PrecomputedFeatures() if is_matrix else Vectorizer(settings.weighting, threads)
        X = vectorizer.fit_rows(noting_labels(), advance=advance)
    if settings.prune is None:
        settings = settings.with_default_prune(X)
    ones = np.ones(len(columns), np.float32)
    labels = Rows(np.frombuffer(starts, np.int64), np.frombuffer(columns, np.int32), ones, len(numbers))
    if sample.n_reserved:
        unreserved = np.pad(sample.unreserved(), (0, len(rejecting)), constant_values=True)
        X, labels = (_only_rows(matrix, unreserved) for matrix in (X, labels))
        progress.note(f"set {sample.n_reserved:,} documents aside, for the blend to learn from")
    codes, positives = trainable_codes(list(numbers), labels, vocabulary, settings.min_documents, progress)
    table = np.concatenate(keys)
    fingerprints, vetoes = Fingerprints.of_keys(table), Vetoes.of(reviewed + rejecting, len(table))
    if settings.method == "svm":  # Only the blend reads text again.
        rejecting = [Document("", rejected=document.rejected) for document in rejecting]
    return Prepared(
        settings,
        X,
        positives,
        codes,
        vectorizer,
        vocabulary,
        fingerprints,
        vetoes,
        rejecting,
        sample.documents(),
        sample.n_reserved,
    )


def _only_rows(matrix: Rows, chosen: NDArray[np.bool_]) -> Rows:
    """As `take`, with a byte for each entry in place of its index: this matrix may fill much of the memory."""
    lengths = np.diff(matrix.starts)
    entries = np.repeat(chosen, lengths)
    return Rows(np.append(0, np.cumsum(lengths[chosen])), matrix.columns[entries], matrix.values[entries], matrix.width)


def trainable_codes(
    codes: list[str], labels: Rows, vocabulary: Vocabulary | None, min_documents: int, progress: Progress
) -> tuple[list[str], Rows]:
    """The codes with enough documents, sorted, and their documents. `labels` is documents by `codes`."""
    positives = transpose(labels)
    sizes = np.diff(positives.starts)
    if barred := [number for number, code in enumerate(codes) if vocabulary and vocabulary.is_barred(code)]:
        progress.note(f"dropped {_n_codes(len(barred))} that GO bars from annotation, such as {codes[barred[0]]}")
        sizes[barred] = 0
    kept = sorted(np.flatnonzero(sizes >= min_documents).tolist(), key=codes.__getitem__)
    if not kept:
        raise InputError(f"no code has {min_documents:,} documents; the commonest has {sizes.max(initial=0):,}")
    if (sizes[kept] == labels.height).all():
        raise InputError("every document has every code, so there is nothing to tell apart: add documents with others")
    if dropped := int(np.count_nonzero(sizes)) - len(kept):
        progress.note(f"dropped {_n_codes(dropped)} with under {min_documents:,} documents")
    return [codes[number] for number in kept], take(positives, kept)


def _n_codes(count: int) -> str:
    return "1 code" if count == 1 else f"{count:,} codes"
