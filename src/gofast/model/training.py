"""From prepared matrices to a model: `solve` the codes, then `finish` with the blend and the thresholds."""

from datetime import UTC, datetime
from itertools import pairwise
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

import gofast
from gofast.batch import solve_codes
from gofast.errors import InputError
from gofast.evaluation import Counts
from gofast.features.selection import STATISTICS, WordRanking, frequent_words
from gofast.model.model import Model, Record
from gofast.model.prepared import Prepared
from gofast.model.settings import TrainingSettings
from gofast.product import take, transpose
from gofast.progress import Progress
from gofast.sparse import Rows
from gofast.svm import Solved, warn_of_limit
from gofast.svm.curves import curves_of_entries
from gofast.svm.selected import solve_selected
from gofast.svm.thresholds import LOWEST, choose_thresholds

TUNING_DOCUMENTS = 100_000  # Thresholds are chosen on an even sample of at most this many.
FOLDS = 4
ESTIMATE_REACH = 0.03  # The estimates find the best single threshold well, but stray for a group alone.


def tuning_documents(height: int) -> NDArray[np.bool_]:
    return np.arange(height) % -(-height // TUNING_DOCUMENTS) == 0


def solve(
    X: Rows, positives: Rows, settings: TrainingSettings, threads: int | None, progress: Progress, **batch: Any
) -> Solved:
    """An SVM for each row of `positives`, on the words that the settings select. `batch` goes to `solve_codes`."""
    if settings.select in STATISTICS:
        if batch.get("client") is not None:
            raise InputError(f"{settings.select} gives each code its own matrix, which Dask cannot share: use shards")
        ranking, statistic = WordRanking(X), settings.select
        own = (positives.columns[start:end] for start, end in pairwise(positives.starts))
        with progress.step("Solving codes", positives.height) as advance:
            words = [ranking.best(statistic, rows, settings.words) for rows in own]
            models, converged = solve_selected(X, positives, words, settings.solver(), threads=threads, advance=advance)
        return Solved(models, positives.keep(np.zeros(0, bool)), converged)
    if settings.select == "df":
        X = X.keep(frequent_words(X)[X.columns])
    tuning = tuning_documents(X.height)
    return solve_codes(
        X, positives, settings.solver(), threads=threads, progress=progress, tuning_documents=tuning, **batch
    )


def finish(prepared: Prepared, solved: Solved, threads: int | None, progress: Progress) -> Model:
    settings, vocabulary, codes = prepared.settings, prepared.vocabulary, prepared.codes
    warn_of_limit(solved.converged, settings.solver())
    progress.note(f"trained {len(codes):,} codes on {prepared.X.height:,} documents and {prepared.X.width:,} words")
    fitted = None
    if settings.method == "blend":
        from gofast.model.blend.fitting import fit_blend

        fitted = fit_blend(
            prepared,
            solved.models,
            lambda X, tasks: solve(X, tasks, settings, threads, progress).models,
            threads,
            progress,
        )
        codes = fitted.codes
    if not isinstance(settings.threshold, str):
        thresholds, by_group = np.full(len(codes), settings.threshold, np.float32), {"all": float(settings.threshold)}
    elif fitted:
        # For micro F, one threshold on probabilities is the best there is: one for each hierarchy would only add noise.
        is_single = (settings.threshold, settings.threshold_for) == ("hierarchy", "micro")
        thresholds, by_group = fitted.thresholds(
            None if is_single else _groups(prepared, codes), settings.threshold_for
        )
    else:
        thresholds, by_group = _tuned_thresholds(prepared, solved, threads, progress)
        if np.median(list(by_group.values())) <= LOWEST:
            progress.note(f"most thresholds are at their floor of {LOWEST}: a larger C may assign codes better")
    record = Record(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        gofast=gofast.__version__,
        documents=prepared.X.height,
        labels=len(prepared.positives.columns),
        weights=len(solved.models.rows.values),
        unconverged=int(np.count_nonzero(~solved.converged)),
        vocabulary=vocabulary.summary() if vocabulary else None,
        settings=settings.as_dict(),
        thresholds=by_group,
    )
    model = Model(
        record=record,
        codes=codes,
        names=[vocabulary.name(code) if vocabulary else "" for code in codes],
        vectorizer=prepared.vectorizer,
        index=solved.models.index,
        intercepts=solved.models.intercepts,
        thresholds=thresholds,
        frequencies=fitted.blend.sources.frequencies if fitted else np.diff(prepared.positives.starts),
        blend=fitted.blend if fitted else None,
        load_vocabulary=lambda: vocabulary,
        load_fingerprints=lambda: prepared.fingerprints,
    )
    if fitted and vocabulary and settings.exclude:  # They have no SVM, but the blend would find them by name.
        return model.only(set(codes).difference(map(vocabulary.resolve, settings.exclude)))
    return model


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


def _tuned_thresholds(
    prepared: Prepared, solved: Solved, threads: int | None, progress: Progress
) -> tuple[NDArray[np.float32], dict[str, float]]:
    """From the solver's leave-one-out estimates where they will do, or else from inner folds."""
    settings, positives, height = prepared.settings, prepared.positives, prepared.X.height
    # The estimates are too rough for single codes, and cannot undo a document's part in choosing the words.
    if settings.threshold_folds or settings.threshold == "code" or settings.select in STATISTICS:
        curves = _curves_by_folds(prepared, settings.threshold_folds or min(FOLDS, height), threads, progress)
        return choose_thresholds(curves, _groups(prepared, prepared.codes), settings.threshold_for)
    curves = curves_of_entries(solved.held_out, positives.keep(tuning_documents(height)[positives.columns]), 1)
    return choose_thresholds(curves, _groups(prepared, prepared.codes), settings.threshold_for, ESTIMATE_REACH)


def _curves_by_folds(prepared: Prepared, folds: int, threads: int | None, progress: Progress) -> Counts:
    X, positives, settings = prepared.X, prepared.positives, prepared.settings
    if folds > X.height:
        raise InputError(f"threshold_folds is {folds}, but there are only {X.height:,} documents")
    labels, order = transpose(positives), np.random.default_rng(0).permutation(X.height)
    total = None
    for fold in range(folds):
        training, test = np.flatnonzero(order % folds != fold), np.flatnonzero(order % folds == fold)
        models = solve(take(X, training), transpose(take(labels, training)), settings, threads, progress).models
        scores = models.index.top_k(take(X, test), 0, intercepts=models.intercepts, thresholds=LOWEST, threads=threads)
        curves = curves_of_entries(transpose(scores), transpose(take(labels, test)), -np.inf)
        total = curves if total is None else Counts(*map(np.add, total, curves))
    return cast(Counts, total)
