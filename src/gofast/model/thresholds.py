"""A model's thresholds: which held-out scores they come from, and which codes share one."""

from functools import reduce
from itertools import starmap

import numpy as np
from zlib_ng.zlib_ng import crc32

from gofast.core.errors import InputError
from gofast.core.index import take, transpose
from gofast.core.pairs import distinct, pack, pairs_of
from gofast.core.sparse import Rows
from gofast.evaluation import Counts
from gofast.evaluation.splits import Fold, folds_by_key
from gofast.evaluation.thresholds import (
    LOWEST,
    MIN_POSITIVES,
    Thresholds,
    best_cut,
    choose_thresholds,
    curves_of_entries,
)
from gofast.features.selection import STATISTICS
from gofast.model.prepared import Prepared
from gofast.model.settings import tuning_step
from gofast.svm.running import Resources, solve_codes

FOLDS = 4
ESTIMATE_REACH = 0.03  # The estimates find the best single threshold well, but stray for a group alone.
LOWEST_PROBABILITY = 0.02


def one_for_all(threshold: float, n_codes: int) -> Thresholds:
    return Thresholds(np.full(n_codes, threshold, np.float32), {"all": float(threshold)})


def for_svms(prepared: Prepared, estimates: Rows, resources: Resources) -> Thresholds:
    """From the solver's leave-one-out estimates where they will do, or else from inner folds."""
    settings, positives, height = prepared.settings, prepared.positives, prepared.X.height
    groups = _groups(prepared, prepared.codes)
    # The estimates are too rough for single codes, and cannot undo a document's part in choosing the words.
    if settings.threshold_folds or settings.threshold == "code" or settings.select in STATISTICS:
        curves = _curves_by_folds(prepared, settings.threshold_folds or min(FOLDS, height), resources)
        chosen = choose_thresholds(curves, groups, settings.threshold_for)
    else:
        tuning = positives.keep(positives.columns % tuning_step(height) == 0)
        curves = curves_of_entries(prepared.rejections.judged(estimates), tuning, 1)
        chosen = choose_thresholds(curves, groups, settings.threshold_for, ESTIMATE_REACH)
    if np.median(list(chosen.by_group.values())) <= LOWEST:
        resources.progress.note(f"most thresholds are at their floor of {LOWEST}: a larger C may assign codes better")
    return chosen


def for_blend(prepared: Prepared, codes: list[str], held_out: Rows, known: Rows) -> Thresholds:
    """From the probabilities and the labels of held-out documents, both documents by codes."""
    settings = prepared.settings
    if len(known.columns) < MIN_POSITIVES:
        return one_for_all(_expected_threshold(held_out, known), len(codes))
    # For micro F, one threshold on probabilities is the best there is: one for each hierarchy would only add noise.
    if (settings.threshold, settings.threshold_for) == ("hierarchy", "micro"):
        (best,) = choose_thresholds(_pooled_curve(held_out, known), [None], "micro").by_group.values()
        return one_for_all(max(best, LOWEST_PROBABILITY), len(codes))
    groups = _groups(prepared, codes)
    # Most of a vocabulary is never a candidate, and such codes' curves would be most of the work.
    members = {group: column for column, group in enumerate(groups)}
    used = np.unique(np.concatenate([held_out.columns, known.columns, list(members.values())]))
    curves = curves_of_entries(take(transpose(held_out), used), take(transpose(known), used), -np.inf)
    chosen, by_group = choose_thresholds(curves, [groups[column] for column in used], settings.threshold_for)
    return Thresholds(
        chosen[np.searchsorted(used, [members[group] for group in groups])].clip(LOWEST_PROBABILITY),
        {name: max(value, LOWEST_PROBABILITY) for name, value in by_group.items()},
    )


def _pooled_curve(held_out: Rows, known: Rows) -> Counts:
    """All the decisions as those of one code, whose documents are the pairs that were scored or labelled."""
    scored, labelled = pack(held_out.entry_rows, held_out.columns), pairs_of(known)
    pairs = distinct(np.append(scored, labelled))
    scores, positives = (Rows.of_lists([np.searchsorted(pairs, each)], len(pairs)) for each in (scored, labelled))
    return curves_of_entries(scores._replace(values=held_out.values), positives, -np.inf)


def _expected_threshold(held_out: Rows, known: Rows) -> float:
    """For too few labels to tune on: half the best micro F, as the probabilities themselves foretell it."""
    probabilities = held_out.values
    if not len(probabilities):
        return 0.5
    _, f = best_cut(probabilities, probabilities, max(probabilities.sum(), len(known.columns)))
    return max(round(f / 2, 2), LOWEST_PROBABILITY)


def _groups(prepared: Prepared, codes: list[str]) -> list[str | None]:
    grouping, vocabulary = prepared.settings.threshold, prepared.vocabulary
    if grouping == "code":
        return list(codes)
    if grouping == "single" or vocabulary is None:
        return [None] * len(codes)
    hierarchies = list(map(vocabulary.hierarchy, codes))
    if grouping == "hierarchy":
        return hierarchies
    return [
        hierarchy and f"{hierarchy}, level {vocabulary.level(code, hierarchy)}"
        for code, hierarchy in zip(codes, hierarchies, strict=True)
    ]


def _folds(X: Rows, n_folds: int) -> list[Fold]:
    """Copies of a text have equal rows, and so share a fold, unless there are too few different rows for that."""
    if n_folds > X.height:
        raise InputError(f"threshold_folds is {n_folds}, but there are only {X.height:,} documents")
    hashes = [crc32(values.data, crc32(columns.data)) for columns, values in map(X.row, range(X.height))]
    return folds_by_key(hashes if len(set(hashes)) >= n_folds else np.arange(X.height), n_folds)


def _curves_by_folds(prepared: Prepared, n_folds: int, resources: Resources) -> Counts:
    X, labels, rejections = prepared.X, transpose(prepared.positives), prepared.rejections

    def curves(number: int, fold: Fold) -> Counts:
        rest, held = fold
        job = prepared.settings.job(take(X, rest), rejections.of_documents(rest), number)
        svms = solve_codes(job, transpose(take(labels, rest)), resources).models
        scores = svms.index.top_k(
            take(X, held), 0, intercepts=svms.intercepts, thresholds=LOWEST, threads=resources.threads
        )
        judged = rejections.of_documents(held).judged(transpose(scores))
        return curves_of_entries(judged, transpose(take(labels, held)), -np.inf)

    each = starmap(curves, enumerate(_folds(X, n_folds), 1))
    return reduce(lambda total, more: Counts(*map(np.add, total, more)), each)
