"""Fitting the blend, after the SVMs.

A source that has seen a document's labels is far too sure of them. So the sources are built again without a fold of
the sample, and the network learns from what they say of that fold. For a large set the SVMs are not solved again,
since they were never shown the fold.

The solver's leave-one-out estimates will not do: their error depends on the label, which a network would learn to read.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.core.index import Index, take
from gofast.core.pairs import Pairs, among, pack, pairs_of, unpack
from gofast.core.sparse import Rows
from gofast.evaluation.splits import Fold, folds_by_key
from gofast.lexical import Ranker
from gofast.model.blend.blend import Blend, describe
from gofast.model.blend.learning import learn
from gofast.model.blend.sources import SOURCES
from gofast.model.blend.sources.source import Batch, Examples, Signals, Source, Subset
from gofast.model.prepared import Prepared, code_rows
from gofast.svm.rejections import Rejections
from gofast.svm.running import Resources

HELD_OUT = 2500  # Folds are taken until they hold this many documents. More gained under 0.002 micro-F1.
_MOST_IN_FOLD = 4000
_CHEAP_DOCUMENTS = 10_000  # Folds are added while, all together, they train on about this many.
_UNTITLED = 7  # One document in so many loses its title and journal, as texts that are pasted or posted do.


class Fitted(NamedTuple):
    blend: Blend
    codes: list[str]  # Those with an SVM, then the vocabulary's others.
    held_out: Rows  # Documents by codes: probabilities from sources that did not see the documents' labels.
    known: Rows  # The same documents' labels.


def fit_blend(prepared: Prepared, weights: Index, intercepts: NDArray[np.float32], resources: Resources) -> Fitted:
    examples, progress = _examples(prepared, weights, intercepts, resources), resources.progress
    fitters, n_examples = [kind.fitter(examples) for kind in SOURCES], len(examples.documents)

    def sources(chosen: NDArray[np.int64], fold: int | None) -> list[Source]:
        rows = chosen[chosen < len(prepared.sample)]
        subset = Subset(fold, chosen, rows, take(examples.labels, rows))
        return [fit(subset) for fit in fitters]

    folds = _folds(prepared, n_examples)
    parts = [_candidates(examples, fold.held, sources(fold.train, number)) for number, fold in enumerate(folds, 1)]
    pairs, signals = _joined(parts, folds)
    del parts
    held = np.concatenate([np.zeros(0, int), *(fold.held for fold in folds)])
    known, codes = take(examples.labels, held), examples.codes
    with progress.step("Fitting the blend"):
        network = learn(signals, among(pairs, pairs_of(known)), int(np.count_nonzero(held < len(prepared.sample))))
    rows, columns = unpack(pairs)
    starts = np.searchsorted(rows, np.arange(len(held) + 1))
    held_out = Rows(starts, columns.astype(np.int32), network.probabilities(signals), len(codes))

    blend = Blend(sources(np.arange(n_examples), None), network)
    progress.note(f"fitted the blend on {len(held):,} held-out documents; it can suggest {len(codes):,} codes")
    return Fitted(blend, codes, held_out, known)


def _examples(prepared: Prepared, weights: Index, intercepts: NDArray[np.float32], resources: Resources) -> Examples:
    vocabulary = prepared.vocabulary
    with resources.progress.step("Compiling the vocabulary"):
        named = vocabulary is not None and any(term.name for term in vocabulary.suggestible.values())
        ranker = Ranker(vocabulary) if vocabulary and named else None
    codes = list(dict.fromkeys([*prepared.codes, *(ranker.codes if ranker else ())]))
    documents = [
        each if number % _UNTITLED else msgspec.structs.replace(each, title="", abstract=each.text, journal=None)
        for number, each in enumerate(prepared.sample + prepared.rejecting, 1)
    ]
    X = prepared.vectorizer.rows(documents, threads=resources.threads)
    labels = code_rows([document.codes for document in documents], codes)
    rejections = Rejections(len(prepared.sample), code_rows([each.rejected for each in prepared.rejecting], codes))
    return Examples(documents, X, codes, labels, rejections, weights, intercepts, ranker, prepared, resources)


def _folds(prepared: Prepared, n_examples: int) -> list[Fold]:
    """A small sample has more folds, so that the sources without one are still like those with all."""
    size, rows = len(prepared.sample), np.arange(n_examples)
    if prepared.n_reserved:
        return [Fold(rows[prepared.n_reserved :], rows[: prepared.n_reserved])]
    if size <= 1:
        return []
    affordable = min(10, _CHEAP_DOCUMENTS // size)
    count = min(size, max(4, affordable, math.ceil(size / _MOST_IN_FOLD)))
    return folds_by_key(rows, count)[: math.ceil(HELD_OUT * count / size)]  # The sample is already in random order.


def _candidates(examples: Examples, held: NDArray[np.int64], sources: Sequence[Source]) -> tuple[Pairs, Signals]:
    """Those of the fold's candidates that are known to be right or wrong, with their signals."""
    batch = Batch([examples.documents[row] for row in held], take(examples.X, held), examples.resources.threads)
    rejections = examples.rejections.of_documents(held)
    return describe(sources, batch, lambda proposed: proposed[rejections.are_judged(proposed)])


def _joined(parts: Sequence[tuple[Pairs, Signals]], folds: Sequence[Fold]) -> tuple[Pairs, Signals]:
    """The folds' documents are numbered one after another."""
    if not parts:
        return np.zeros(0, np.int64), {"guess": np.zeros(0, np.float32)}
    firsts = pack(np.cumsum([0, *(len(fold.held) for fold in folds[:-1])]), np.zeros(1, np.int32))
    pairs = np.concatenate([pairs + first for (pairs, _), first in zip(parts, firsts, strict=True)])
    return pairs, {name: np.concatenate([signals[name] for _, signals in parts]) for name in parts[0][1]}
