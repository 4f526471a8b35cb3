"""gofast's solver as a scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from gofast._core import distinct_rows
from gofast.core.errors import InputError
from gofast.core.index import take, transpose
from gofast.core.sparse import Rows
from gofast.svm import LinearModels, Solver, SolverSettings, warn_of_limit
from gofast.svm.solver import MAX_ITERATIONS

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("gofast.sklearn needs scikit-learn 1.7 or later: pip install 'gofast[sklearn]'") from error

__all__ = ["LinearSVM"]

_SCORES_AT_ONCE = 1 << 24  # Bounds the memory of `predict`.


class LinearSVM(ClassifierMixin, BaseEstimator):
    """Exact linear SVMs with hinge loss and an unregularised intercept: binary, one-against-the-rest or multi-label.

    C: the price of a margin error. None is SVM Light's default, 1 / (the rows' mean norm)^2.
    cost_factor: multiplies C for each model's positives.
    class_weight: multiplies C for each class's rows: {class: weight}, or "balanced". With multi-label `y` the classes
        are 0 and 1, and each label is balanced by itself.
    tol: no row's optimality condition is violated by more than this.
    max_iterations: the most passes over a model's rows. One ConvergenceWarning counts the models that reach it.
    prune: drop the weights of this size or less, after the exact solve.
    threads: None for all cores.

    The models do not depend on `threads` or on the order of the rows, and a sample weight of 2 gives exactly the
    model that repeating the row does. After `fit` there are `classes_`, `coef_`, `intercept_`, and `models_`, which
    keeps the weights sparse.
    """

    prune = 0.0  # For an estimator that 0.1.0 pickled.

    def __init__(
        self,
        C: float | None = 1.0,
        *,
        cost_factor: float = 1.0,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-3,
        max_iterations: int = MAX_ITERATIONS,
        prune: float = 0.0,
        threads: int | None = None,
    ) -> None:
        self.C = C
        self.cost_factor = cost_factor
        self.class_weight = class_weight
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iterations = max_iterations
        self.prune = prune
        self.threads = threads

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Train on X, dense or sparse. `y` is a class for each row, or a dense or sparse 0/1 matrix of labels."""
        if hasattr(self, "models_"):  # If this fit fails, they must not be read with the new classes.
            delattr(self, "models_")
        settings = SolverSettings(
            self.C, self.cost_factor, self.fit_intercept, self.tol, self.max_iterations, self.prune
        )
        if y is None:
            raise InputError("LinearSVM requires y to be passed, but the target y is None")
        if isinstance(self.class_weight, Mapping) and not all(0 < w < np.inf for w in self.class_weight.values()):
            raise InputError(f"class_weight must be above 0 for every class; got {self.class_weight}")
        features = self._rows(X, reset=True)
        labels = self._encode(y)
        check_consistent_length(features.starts[1:], labels.starts[1:])
        weights = _sample_weights(sample_weight, features.height)

        # Equal rows become one, with the sum of their weights.
        feature_arrays, label_arrays, places = distinct_rows(features, labels)
        features, labels = Rows(*feature_arrays), Rows(*label_arrays)
        weights = np.bincount(places, weights).astype(float)
        if settings.C is None and (weights.min() != weights.max() or self.class_weight is not None):
            settings = msgspec.structs.replace(settings, C=_default_cost(features, weights))

        positives = transpose(labels)
        if not self.multilabel_:
            weights *= self._class_weights(labels.columns, weights)[labels.columns]
            if len(np.unique(labels.columns[weights > 0])) < 2:
                raise InputError("y must have at least two classes with a weight above zero, but has one class")
            positives = take(positives, [1]) if len(self.classes_) == 2 else positives
        self.models_, converged = self._solve(Solver(features, weights), positives, weights, settings)
        warn_of_limit(converged, settings)
        return self

    def decision_function(self, X: Any) -> NDArray[np.float32]:
        """A score for each row and class. With two classes, only that of `classes_[1]`, as a vector."""
        check_is_fitted(self)
        scores = self.models_.decision_function(self._rows(X, reset=False), self.threads)
        return scores[:, 0] if len(self.models_) == 1 else scores

    def predict(self, X: Any) -> Any:
        """Each row's best class; or for multi-label `y` a 0/1 matrix of the scores above 0, sparse if `y` was."""
        check_is_fitted(self)
        rows = self._rows(X, reset=False)
        step = max(1, _SCORES_AT_ONCE // len(self.models_))
        parts = [rows] if rows.height <= step else (take(rows, part) for part in _ranges(rows.height, step))
        scores = (self.models_.decision_function(part, self.threads) for part in parts)
        if not self.multilabel_:
            best = [part.argmax(axis=1) if len(self.models_) > 1 else part[:, 0] > 0 for part in scores]
            return self.classes_[np.concatenate(best).astype(np.intp)]
        if self.sparse_output_:
            return sparse.vstack([sparse.csr_array(part > 0, dtype=self._label_type) for part in scores], "csr")
        return np.concatenate([part > 0 for part in scores]).astype(self._label_type)

    @property
    def coef_(self) -> NDArray[np.float32]:
        """The weights as a new dense array, models by features. `models_.weights` has them sparse."""
        check_is_fitted(self)
        return self.models_.weights.toarray()

    @property
    def intercept_(self) -> NDArray[np.float32]:
        check_is_fitted(self)
        return self.models_.intercepts

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "models_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_label = True
        return tags

    def _rows(self, X: Any, reset: bool) -> Rows:
        # A sparse matrix goes to Rows.of unconverted, because conversions trust its indices.
        checked: Any = X if sparse.issparse(X) else check_array(X, ensure_all_finite=False)
        rows = Rows.of(checked)
        if 0 in (rows.height, rows.width):
            raise InputError(f"X is empty: its shape is {checked.shape}")
        validate_data(self, X, reset=reset, skip_check_array=True)
        return rows

    def _encode(self, y: Any) -> Rows:
        """Set `classes_`, and return each row's classes as columns."""
        self.sparse_output_ = sparse.issparse(y)
        if not self.sparse_output_:
            y = check_array(y, ensure_2d=False, dtype=None, input_name="y")
        self.multilabel_ = y.ndim == 2 and y.shape[1] > 1
        if self.multilabel_:
            labels = Rows.of(y, "y")
            if not ((labels.values == 0) | (labels.values == 1)).all():
                raise InputError("a y of several columns must hold only 0 and 1")
            self.classes_, self._label_type = np.arange(labels.width), y.dtype
            return labels.keep(labels.values == 1)
        y = column_or_1d(y.toarray() if self.sparse_output_ else y, warn=True)
        check_classification_targets(y)
        self.classes_, columns = np.unique(y, return_inverse=True)
        return Rows(np.arange(len(y) + 1), columns.astype(np.int32), np.ones(len(y), np.float32), len(self.classes_))

    def _class_weights(self, columns: NDArray[np.int32], weights: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.class_weight is None:
            return np.ones(len(self.classes_))
        with np.errstate(divide="ignore"):
            factors = compute_class_weight(
                self.class_weight, classes=self.classes_, y=self.classes_[columns], sample_weight=weights
            )
        return np.where(np.bincount(columns, weights) > 0, factors, 0)

    def _label_weights(self, positives: Rows, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each label of a multi-label y, the weights of its classes 0 and 1."""
        if self.class_weight == "balanced":
            ones = positives.to_scipy() @ weights
            totals = np.column_stack([weights.sum() - ones, ones])
            return np.divide(weights.sum() / 2, totals, out=np.ones_like(totals), where=totals > 0)
        if isinstance(self.class_weight, Mapping) and self.class_weight.keys() - {0, 1}:
            raise InputError(
                f"with a matrix of labels, class_weight is for 0 (absent) and 1 (present); got {self.class_weight}"
            )
        both = np.array([0, 1])
        return np.tile(compute_class_weight(self.class_weight, classes=both, y=both), (positives.height, 1))

    def _solve(
        self, solver: Solver, positives: Rows, weights: NDArray[np.float64], settings: SolverSettings
    ) -> tuple[LinearModels, NDArray[np.bool_]]:
        if not self.multilabel_ or self.class_weight is None:
            solved = solver.solve(positives, settings, threads=self.threads)
            return solved.models, solved.converged
        # One call of the solver has one pair of costs, so labels go together if they share it.
        pairs, groups = np.unique(self._label_weights(positives, weights), axis=0, return_inverse=True)
        parts = [
            solver.solve(
                take(positives, np.flatnonzero(groups == group)),
                msgspec.structs.replace(settings, C=settings.C * zero, cost_factor=settings.cost_factor * one / zero),
                threads=self.threads,
            )
            for group, (zero, one) in enumerate(pairs)
        ]
        places = np.argsort(np.argsort(groups, kind="stable"))
        stacked = Rows.of(sparse.vstack([part.models.weights for part in parts]))
        intercepts = np.concatenate([part.models.intercepts for part in parts])
        converged = np.concatenate([part.converged for part in parts])
        return LinearModels(take(stacked, places), intercepts[places]), converged


def _default_cost(features: Rows, weights: NDArray[np.float64]) -> float:
    """The solver's default C, with each row counted as often as its weight says."""
    norms = np.sqrt(features.to_scipy().power(2, np.float64).sum(axis=1))
    return float(np.average(norms, weights=weights) or 1) ** -2


def _ranges(total: int, step: int) -> list[NDArray[np.int64]]:
    return np.array_split(np.arange(total), -(-total // step))


def _sample_weights(sample_weight: ArrayLike | None, height: int) -> NDArray[np.float64]:
    weights = np.asarray(1 if sample_weight is None else sample_weight, np.float64)
    if weights.shape not in ((), (height,)) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"sample_weight must be {height:,} finite numbers, one for each row, none below 0")
    if not weights.any():
        raise InputError("sample_weight must have at least one weight above zero")
    return np.broadcast_to(weights, height)
