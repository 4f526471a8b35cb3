"""Solving a model's SVMs as its settings ask."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.features.selection import STATISTICS, frequent_words
from gofast.model.settings import TrainingSettings
from gofast.svm import Solved
from gofast.svm.rejections import Rejections
from gofast.svm.running import solve_codes
from gofast.svm.selected import Selection

TUNING_DOCUMENTS = 100_000  # The solver's held-out scores are kept for an even sample of at most this many.


class Resources(NamedTuple):
    """Where a run does its work, as `solve_codes` takes it. None of it changes the model."""

    threads: int | None
    progress: Progress
    checkpoints: str | os.PathLike[str] | None = None
    client: Any = None


def tuning_documents(height: int) -> NDArray[np.bool_]:
    return np.arange(height) % -(-height // TUNING_DOCUMENTS) == 0


def solve(
    X: Rows,
    positives: Rows,
    rejections: Rejections,
    settings: TrainingSettings,
    resources: Resources,
    fold: int | None = None,
) -> Solved:
    """An SVM for each row of `positives`, on the words that the settings select. Inner folds are numbered from 1."""
    needs_estimates = settings.method == "svm" and fold is None  # For its thresholds.
    if settings.select == "df":
        X = X.keep(frequent_words(X)[X.columns])
    return solve_codes(
        X,
        positives,
        settings.solver(),
        rejections=rejections if rejections.codes.height else None,
        selection=Selection(settings.select, settings.words) if settings.select in STATISTICS else None,
        tuning_documents=tuning_documents(X.height) & needs_estimates,
        name="codes" if fold is None else f"fold {fold}",
        **resources._asdict(),
    )
