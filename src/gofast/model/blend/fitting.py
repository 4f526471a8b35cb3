"""Fitting the blend, after the SVMs.

A source that has seen a document's labels is far too sure of them. So the sources are built again without a fold of
the sample, and the network learns from what they say of that fold. Of a large set the SVMs are not solved again: they
were never shown the fold.

The solver's leave-one-out estimates will not do: their error depends on the label, which a network would learn to read.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.document import Document
from gofast.core.index import Index, take, transpose
from gofast.core.pairs import Pairs, among, pack, pairs_of, unpack
from gofast.core.sparse import Rows
from gofast.corpus.fingerprints import public_id
from gofast.lexical import Ranker
from gofast.model.blend.blend import Blend
from gofast.model.blend.learning import learn
from gofast.model.blend.signals import Candidates, Lexicon, Records, Sources
from gofast.model.blend.sources.journals import Journals
from gofast.model.blend.sources.neighbours import Neighbours
from gofast.model.prepared import Prepared, code_rows
from gofast.model.solving import Resources, solve
from gofast.svm.rejections import Rejections

HELD_OUT = 2500  # Folds are taken until they hold this many documents. More gained under 0.002 micro-F1.
_MOST_IN_FOLD = 4000
_CHEAP_DOCUMENTS = 10_000  # Folds are added while, all together, they train on about this many.
_UNTITLED = 7  # One document in so many loses its title and journal, as texts that are pasted or posted do.


class _Svms(NamedTuple):
    weights: Index
    intercepts: NDArray[np.float32]
    frequencies: NDArray[np.int64]


class Fitted(NamedTuple):
    blend: Blend
    codes: list[str]  # Those with an SVM, then the vocabulary's others.
    held_out: Rows  # Documents by codes: probabilities from sources that did not see the documents' labels.
    known: Rows  # The same documents' labels.


def fit_blend(prepared: Prepared, weights: Index, intercepts: NDArray[np.float32], resources: Resources) -> Fitted:
    threads, progress = resources.threads, resources.progress
    with progress.step("Compiling the vocabulary"):
        codes, lexicon = _lexicon(prepared)
    with progress.step("Matching terms"):
        sample = _Examples.of(prepared, codes, lexicon, threads)
    frequencies = np.pad(np.diff(prepared.positives.starts), (0, len(codes) - len(prepared.codes)))
    final = _Svms(weights, intercepts, frequencies)
    if prepared.n_reserved:
        folds = [np.arange(len(sample.documents)) < prepared.n_reserved]
        pairs, signals = sample.candidates(folds[0], final, threads)
    else:
        folds = list(_folds(len(prepared.sample), len(sample.documents)))
        parts = [
            sample.candidates(fold, sample.svms_without(fold, prepared, resources, number), threads)
            for number, fold in enumerate(folds, 1)
        ]
        pairs, signals = _joined(parts, folds)
    held = np.concatenate([np.zeros(0, int), *map(np.flatnonzero, folds)])
    known = take(sample.labels, held)
    with progress.step("Fitting the blend"):
        network = learn(signals, among(pairs, pairs_of(known)), int(np.count_nonzero(held < len(prepared.sample))))
    rows, columns = unpack(pairs)
    starts = np.searchsorted(rows, np.arange(len(held) + 1))
    held_out = Rows(starts, columns.astype(np.int32), network.probabilities(signals), len(codes))

    sources = sample.sources(np.ones(len(sample.documents), bool), final)
    progress.note(f"fitted the blend on {len(held):,} held-out documents; it can suggest {len(codes):,} codes")
    return Fitted(Blend(sources, lexicon, network), codes, held_out, known)


def _lexicon(prepared: Prepared) -> tuple[list[str], Lexicon]:
    vocabulary = prepared.vocabulary
    named = vocabulary is not None and any(term.name for term in vocabulary.suggestible.values())
    ranker = Ranker(vocabulary) if vocabulary and named else None
    numbers = {code: number for number, code in enumerate(prepared.codes)}
    columns = [numbers.setdefault(code, len(numbers)) for code in (ranker.codes if ranker else ())]
    return list(numbers), Lexicon(ranker, np.array(columns, np.int32))


def _folds(size: int, with_rejecting: int) -> Iterator[NDArray[np.bool_]]:
    """A small sample has more folds, so that the sources without one are still like those with all."""
    affordable = min(10, _CHEAP_DOCUMENTS // max(size, 1))
    count = min(size, max(4, affordable, math.ceil(size / _MOST_IN_FOLD)))
    if size > 1:
        for fold in range(min(count, math.ceil(HELD_OUT * count / size))):
            yield np.arange(with_rejecting) % count == fold


def _joined(parts: Sequence[Candidates], folds: Sequence[NDArray[np.bool_]]) -> Candidates:
    """The folds' documents are numbered one after another."""
    if not parts:
        return Candidates(np.zeros(0, np.int64), {"guess": np.zeros(0, np.float32)})
    firsts = pack(np.cumsum([0, *map(np.count_nonzero, folds[:-1])]), np.zeros(1, np.int32))
    pairs = np.concatenate([part.pairs + first for part, first in zip(parts, firsts, strict=True)])
    signals = {name: np.concatenate([part.signals[name] for part in parts]) for name in parts[0].signals}
    return Candidates(pairs, signals)


def _renumbered(pairs: Pairs, chosen: NDArray[np.bool_]) -> Pairs:
    """The pairs of the chosen rows, as if there were no other rows."""
    rows, columns = unpack(pairs)
    return pack(np.cumsum(chosen)[rows] - 1, columns)[chosen[rows]]


@dataclass(frozen=True)
class _Examples:
    """The sample and then the documents with only rejections, with all that needs no labels worked out once."""

    documents: list[Document]
    ids: list[str]  # As the model may show them.
    X: Rows
    lexicon: Lexicon
    mentioned: Pairs
    labels: Rows  # Documents by codes.
    rejections: Rejections
    hierarchies: NDArray[np.intp]  # A number for each code's.

    @classmethod
    def of(cls, prepared: Prepared, codes: list[str], lexicon: Lexicon, threads: int | None) -> "_Examples":
        documents = [
            each if number % _UNTITLED else msgspec.structs.replace(each, title="", abstract=each.text, journal=None)
            for number, each in enumerate(prepared.sample + prepared.rejecting, 1)
        ]
        ids = [document.id if prepared.settings.keep_ids else public_id(document) for document in documents]
        labels = code_rows([document.codes for document in documents], codes)
        rejections = Rejections(len(prepared.sample), code_rows([each.rejected for each in prepared.rejecting], codes))
        names = [(prepared.vocabulary and prepared.vocabulary.hierarchy(code)) or "" for code in codes]
        X, mentioned = prepared.vectorizer.rows(documents, threads=threads), lexicon.mentioned(documents, threads)
        mentioned = mentioned[rejections.are_judged(mentioned)]
        return cls(documents, ids, X, lexicon, mentioned, labels, rejections, np.unique(names, return_inverse=True)[1])

    def sources(self, chosen: NDArray[np.bool_], svms: _Svms) -> Sources:
        """These SVMs, with the neighbours, journals and records of the chosen documents.

        One with only rejections counts in the records alone: as a neighbour it would vote against every code.
        """
        rows = np.flatnonzero(chosen[: self.rejections.n_labelled])
        labels, documents = take(self.labels, rows), [self.documents[row] for row in rows]
        neighbours = Neighbours.of(take(self.X, rows), labels, [self.ids[row] for row in rows])
        records = Records.of(_renumbered(self.mentioned, chosen), labels, self.hierarchies)
        return Sources(*svms, neighbours, Journals.of(documents, labels), records)

    def svms_without(self, fold: NDArray[np.bool_], prepared: Prepared, resources: Resources, number: int) -> _Svms:
        rest, n_svms = np.flatnonzero(~fold), len(prepared.codes)
        positives = transpose(take(self.labels, rest))
        frequencies = np.diff(positives.starts)
        frequencies[n_svms:] = 0
        frequencies[frequencies < prepared.settings.min_documents] = 0
        trained = np.flatnonzero(frequencies)
        rejections = self.rejections.of_documents(rest).of_codes(trained)
        solved = solve(take(self.X, rest), take(positives, trained), rejections, prepared.settings, resources, number)
        svms = solved.models

        # Each SVM goes back to its own column. A code that lost all its documents to the fold has none.
        weights = svms.rows._replace(starts=svms.rows.starts[np.searchsorted(trained, np.arange(n_svms + 1))])
        intercepts = np.full(n_svms, -np.inf, np.float32)
        intercepts[trained] = svms.intercepts
        return _Svms(Index.of(weights), intercepts, frequencies)

    def candidates(self, fold: NDArray[np.bool_], svms: _Svms, threads: int | None) -> Candidates:
        """The fold's that are known to be right or wrong, from SVMs that have not seen it and from the other folds."""
        held = np.flatnonzero(fold)
        documents, rejections = [self.documents[row] for row in held], self.rejections.of_documents(held)
        ranked = self.lexicon.rank(documents, threads)
        ranked = ranked.keep(rejections.are_judged(ranked.pairs))
        pairs, signals = self.sources(~fold, svms).candidates(documents, take(self.X, held), ranked, threads)
        judged = rejections.are_judged(pairs)
        return Candidates(pairs[judged], {name: values[judged] for name, values in signals.items()})
