"""From prepared matrices to a model: the SVMs, then the blend, then the thresholds."""

from datetime import UTC, datetime

import numpy as np

import gofast
from gofast.features import Vectorizer
from gofast.model import thresholds
from gofast.model.model import Model, Record
from gofast.model.prepared import Prepared
from gofast.model.solving import Resources, solve
from gofast.svm import Solved, warn_of_limit


def train(prepared: Prepared, resources: Resources) -> Model:
    return finish(
        prepared, solve(prepared.X, prepared.positives, prepared.rejections, prepared.settings, resources), resources
    )


def finish(prepared: Prepared, solved: Solved, resources: Resources) -> Model:
    """All that follows the SVMs, wherever they were solved."""
    settings, vocabulary, codes, X = prepared.settings, prepared.vocabulary, prepared.codes, prepared.X
    index, intercepts, n_weights = solved.models.index, solved.models.intercepts, len(solved.models.rows.values)
    estimates, converged = solved.held_out, solved.converged
    del solved  # The index has all the weights, and their rows take as much memory again.
    warn_of_limit(converged, settings.solver())
    resources.progress.note(f"trained {len(codes):,} codes on {X.height:,} documents and {X.width:,} words")
    fitted = None
    if settings.method == "blend":
        from gofast.model.blend.fitting import fit_blend

        fitted = fit_blend(prepared, index, intercepts, resources)
        codes = fitted.codes
    if not isinstance(settings.threshold, str):
        chosen = thresholds.one_for_all(settings.threshold, len(codes))
    elif fitted:
        chosen = thresholds.for_blend(prepared, fitted)
    else:
        chosen = thresholds.for_svms(prepared, estimates, resources)
    record = Record(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        gofast=gofast.__version__,
        documents=X.height,
        labels=len(prepared.positives.columns),
        weights=n_weights,
        unconverged=int(np.count_nonzero(~converged)),
        vocabulary=vocabulary.summary() if vocabulary else None,
        settings=settings.as_dict(),
        thresholds=chosen.by_group,
    )
    vectorizer = prepared.vectorizer
    if isinstance(vectorizer, Vectorizer) and not settings.keep_words:
        vectorizer = vectorizer.hashed()
    model = Model(
        record=record,
        codes=codes,
        names=[vocabulary.name(code) if vocabulary else "" for code in codes],
        vectorizer=vectorizer,
        index=index,
        intercepts=intercepts,
        thresholds=chosen.by_code,
        frequencies=fitted.blend.sources.frequencies if fitted else np.diff(prepared.positives.starts),
        vetoes=prepared.vetoes,
        blend=fitted.blend if fitted else None,
        load_vocabulary=lambda: vocabulary,
        load_fingerprints=lambda: prepared.fingerprints,
    )
    if fitted and vocabulary and settings.exclude:  # They have no SVM, but the blend would find them by name.
        return model.only(set(codes).difference(map(vocabulary.resolve, settings.exclude)))
    return model
