"""What a user can choose about training. `gofast train --help` explains each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from gofast._core import svm as native
from gofast.core.errors import InputError

if TYPE_CHECKING:
    from gofast.core.sparse import Rows
    from gofast.svm import SolverSettings
    from gofast.svm.rejections import Rejections
    from gofast.svm.running import Job

METHODS = ("blend", "svm")
GROUPINGS = ("hierarchy", "level", "code", "single")
AVERAGES = ("micro", "macro")
SELECTIONS = ("df", "chi2", "z")
TUNING_DOCUMENTS = 100_000  # The solver's held-out scores are kept for an even sample of at most this many.
_ROWS_FOR_PRUNE = 2000  # The default for `prune` is chosen from an even sample of at most this many.


def tuning_step(n_documents: int) -> int:
    """One document in so many has its held-out scores kept."""
    return math.ceil(n_documents / TUNING_DOCUMENTS)


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    method: str = "blend"
    min_documents: int = 1
    exclude: Sequence[str] | None = None  # Codes that are neither learned nor suggested.
    weighting: str = "atc"
    select: str | None = None
    words: int = 500
    C: float | None = None
    cost_factor: float = 1.0
    bias: bool = True
    tol: float = 1e-3
    max_iterations: int = native.MAX_ITERATIONS
    prune: float | None = None  # Chosen from the data, when it is prepared.
    threshold: str | float = "hierarchy"
    threshold_for: Literal["micro", "macro"] = "micro"
    threshold_folds: int | None = None
    keep_words: bool = False  # Store the words in readable form, and not as hashes.
    keep_ids: bool = False  # Also store the ids that are neither PMIDs nor DOIs.

    def __post_init__(self) -> None:
        from gofast.features import check_scheme

        choices: dict[str, tuple[Any, ...]] = {
            "method": METHODS,
            "select": (None, *SELECTIONS),
            "threshold_for": AVERAGES,
        }
        if not (isinstance(self.threshold, int | float) and math.isfinite(self.threshold)):
            choices["threshold"] = GROUPINGS
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                offered = ", ".join(filter(None, allowed)) + " or a number" * (name == "threshold")
                raise InputError(f"{name} must be one of {offered}; got {getattr(self, name)!r}")
        for name, least in {"min_documents": 1, "words": 1, "threshold_folds": 2}.items():
            if getattr(self, name) is not None and getattr(self, name) < least:
                raise InputError(f"{name} must be {least} or more; got {getattr(self, name)}")
        if self.words != TrainingSettings.words and self.select not in ("chi2", "z"):
            raise InputError("words is how many chi2 or z choose for each code: select one of them")
        if isinstance(self.exclude, str):
            raise InputError(f"exclude takes a list of codes, such as [{self.exclude!r}]")
        check_scheme(self.weighting)
        self.solver()

    def for_input(self, is_matrix: bool) -> TrainingSettings:
        """The settings that apply, once it is known whether the input is text or a matrix."""
        if is_matrix:
            if self.weighting != TrainingSettings.weighting:
                raise InputError("a matrix is used as it is, so weighting does not apply to it")
            return replace(self, method="svm")  # The blend needs text.
        if self.method == "blend" and not isinstance(self.threshold, str) and not 0 < self.threshold < 1:
            raise InputError(
                f"the blend's threshold is a probability, between 0 and 1; got {self.threshold:g}: for a threshold on "
                "margins, choose the method svm"
            )
        if self.method == "blend" and self.threshold_folds:
            raise InputError("threshold_folds goes with the method svm: the blend has held-out folds of its own")
        return self

    def with_default_prune(self, X: Rows) -> TrainingSettings:
        """0.05 for abstracts, less where weights come out smaller, and 0 unless rows are sparse and of unit length.

        A weight is a sum of terms alpha x, with alpha at most C. So a small C shrinks them all, and so do long
        documents, whose entries are small. In other matrices a small weight may belong to a large feature, or to one of
        very many.
        """
        import numpy as np

        from gofast.core.index import take

        rows = take(X, np.arange(0, X.height, math.ceil(X.height / _ROWS_FOR_PRUNE)))
        squares = np.bincount(rows.entry_rows, np.square(rows.values, dtype=np.float64))
        is_sparse = 0 < 10 * len(rows.values) < rows.height * rows.width
        if not (is_sparse and np.allclose(squares[squares > 0], 1, atol=0.02)):
            return replace(self, prune=0.0)
        prune = min(self.C or 1, 1) * min(0.45 * np.median(np.abs(rows.values)), 0.05)
        return replace(self, prune=float(f"{prune:.1g}"))

    def solver(self) -> SolverSettings:
        from gofast.svm import SolverSettings

        return SolverSettings(self.C, self.cost_factor, self.bias, self.tol, self.max_iterations, self.prune or 0)

    def job(self, X: Rows, rejections: Rejections, fold: int | None = None) -> Job:
        """The SVMs to be solved, on the words that these settings select. Inner folds are numbered from 1."""
        import numpy as np

        from gofast.features.selection import STATISTICS, frequent_words
        from gofast.svm.running import Job
        from gofast.svm.selected import Selection

        needs_estimates = self.method == "svm" and fold is None  # Its thresholds come from them.
        return Job(
            X.keep(frequent_words(X)[X.columns]) if self.select == "df" else X,
            self.solver(),
            Selection(self.select, self.words) if self.select in STATISTICS else None,
            (np.arange(X.height) % tuning_step(X.height) == 0) & needs_estimates,
            rejections if rejections.codes.height else None,
            "codes" if fold is None else f"fold {fold}",
        )

    def as_dict(self) -> dict[str, Any]:
        """With numpy's numbers as Python's, ready for JSON."""
        return {name: value.item() if hasattr(value, "item") else value for name, value in asdict(self).items()}
