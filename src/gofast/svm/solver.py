"""The way in to the native solver, whose problem and method are set out in csrc/svm/solver.hpp."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofast._core import svm as native
from gofast.core.errors import ConvergenceWarning, InputError
from gofast.core.index import transpose
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count
from gofast.svm.linear import LinearModels

MAX_ITERATIONS = native.MAX_ITERATIONS
TEAM = 16  # Up to this many common codes are solved for the price of one, so it pays to keep them in one call.


class SolverSettings(msgspec.Struct, frozen=True):
    """SVM Light's defaults. `train_svms` explains them."""

    C: float | None = None
    cost_factor: float = 1.0
    bias: bool = True
    tol: float = 1e-3
    max_iterations: int = MAX_ITERATIONS
    prune: float = 0.0  # Weights of this size or less are dropped, after the exact solve.

    def __post_init__(self) -> None:
        for name in ("C", "cost_factor", "tol"):
            value = getattr(self, name)
            if not (name == "C" and value is None) and not (isinstance(value, Real) and 0 < float(value) < math.inf):
                raise InputError(f"{name} must be a number above 0; got {value!r}")
        if not (isinstance(self.max_iterations, Integral) and 0 < self.max_iterations < 2**31):
            raise InputError(f"max_iterations must be a whole number from 1 to 2^31 - 1; got {self.max_iterations!r}")
        if not (isinstance(self.prune, Real) and 0 <= float(self.prune) < math.inf):
            raise InputError(f"prune must be a number, 0 or more; got {self.prune!r}")


class Solved(NamedTuple):
    models: LinearModels
    # Tasks by documents: estimated leave-one-out scores. An absent positive is over 1; an absent negative, under -0.9.
    held_out: Rows
    converged: NDArray[np.bool_]
    alphas: Rows | None = None  # Tasks by documents: alpha times the label, +1 or -1. Blocks of codes do not keep them.


class Solver:
    """A matrix prepared for any number of calls, from any threads.

    `costs` multiplies C for each row. A row that costs 0 is left out of every task, and of its default C.
    """

    def __init__(self, X: Rows, costs: ArrayLike | None = None) -> None:
        self.height, self.width = X.height, X.width
        # The core keeps a few numbers for each feature, so of very many, such as hashed ones, it gets those in use.
        self._features = np.unique(X.columns) if X.width > len(X.columns) else None
        if self._features is not None:
            X = X.only_columns(self._features)
        try:
            self._problem = native.Problem(X, _row_costs(costs, X.height))
        except ValueError as error:
            raise InputError(str(error)) from None

    def solve(
        self,
        positives: Rows,
        settings: SolverSettings,
        *,
        omitted: Rows | None = None,
        estimate_held_out: bool = False,
        threads: int | None = None,
        advance: Callable[[int], None] | None = None,
    ) -> Solved:
        """Solve a task for each row of `positives`, tasks by documents, whose values are ignored.

        `omitted`, of the same shape, lists the documents that each task leaves out. The held-out scores are
        empty without `estimate_held_out`. `advance` is told now and then how many tasks are finished. Nothing is
        warned of: see `warn_of_limit`.
        """
        for lists in (positives, omitted or positives):
            if (lists.height, lists.width) != (positives.height, self.height):
                wanted = f"{positives.height:,} tasks by {self.height:,} documents"
                raise InputError(f"expected {wanted}; got {lists.height:,} by {lists.width:,}")
        terms = native.Settings(
            settings.C or 0,
            settings.cost_factor,
            settings.tol,
            bool(settings.bias),
            settings.max_iterations,
            settings.prune,
            estimate_held_out,
        )
        weights, held_out, alphas, intercepts, converged = self._problem.solve(
            positives, omitted, terms, thread_count(threads), advance
        )
        starts, columns, values = weights
        if self._features is not None:
            columns = self._features[columns]
        models = LinearModels(Rows(starts, columns, values, self.width), intercepts.astype(np.float32))
        return Solved(models, Rows(*held_out, self.height), converged.astype(bool), Rows(*alphas, self.height))


def warn_of_limit(converged: NDArray[np.bool_], settings: SolverSettings) -> None:
    """Say once how many codes did not converge, if any."""
    if not converged.all():
        warnings.warn(
            f"{np.count_nonzero(~converged):,} of {len(converged):,} codes stopped short of the tolerance "
            f"{settings.tol:g}, at a limit of {settings.max_iterations:,} iterations: raise max_iterations "
            "(--max-iterations) or the tolerance, or scale the features alike",
            ConvergenceWarning,
            stacklevel=3,
        )


def train_svms(
    X: Any,
    Y: Any,
    C: float | None = None,
    cost_factor: float = 1.0,
    bias: bool = True,
    tol: float = 1e-3,
    threads: int | None = None,
    *,
    rows: ArrayLike | None = None,
    costs: ArrayLike | None = None,
    max_iterations: int = MAX_ITERATIONS,
    prune: float = 0.0,
) -> LinearModels:
    """Train an exact linear SVM, with hinge loss and an unregularised bias, for each column of Y.

    X: documents by features, dense or scipy.sparse. It is read as float32.
    Y: documents by codes, 0 or 1, dense or sparse; or one such column as a vector.
    C: the price of a margin error. None is SVM Light's default, 1 / (the rows' mean norm)^2.
    cost_factor: multiplies C for the positives.
    tol: no row's optimality condition is violated by more than this.
    threads: None for all cores. The models are the same for any number.
    rows: train on these rows only, as indices or a boolean mask.
    costs: multiplies C for each row. A cost of 0 leaves the row out.
    max_iterations: the most passes over a code's rows. One ConvergenceWarning counts the codes that reach it.
    prune: drop the weights of this size or less, after the exact solve. For rows of unit length 0.05 costs next to no
        accuracy, and saves most of the memory.

    Raises InputError, a ValueError, for a malformed matrix, a NaN or a setting out of range.
    """
    settings = SolverSettings(C, cost_factor, bias, tol, max_iterations, prune)
    documents = Rows.of(X)
    positives = _positives(Y, documents.height)
    if rows is not None:
        costs = _row_mask(rows, documents.height) * (1 if costs is None else _row_costs(costs, documents.height))
    solved = Solver(documents, costs).solve(positives, settings, threads=threads)
    warn_of_limit(solved.converged, settings)
    return solved.models


def _positives(Y: Any, height: int) -> Rows:
    """Codes by documents, without the zeros."""
    if not isinstance(Y, Rows) and np.ndim(Y) == 1:
        Y = Y.reshape(-1, 1) if hasattr(Y, "reshape") else np.reshape(Y, (-1, 1))
    by_columns = getattr(Y, "format", None) == "csc"
    labels = Rows.of(Y.T, "Y") if by_columns else transpose(Rows.of(Y, "Y"))
    if labels.width != height:
        raise InputError(f"X has {height:,} rows, but Y has {labels.width:,}")
    ones = labels.values == 1
    if labels.values[~ones].any():
        raise InputError(f"Y must hold only 0 and 1; found {labels.values[~ones & (labels.values != 0)][0]:g}")
    return labels.keep(ones)


def _row_mask(rows: ArrayLike, height: int) -> NDArray[np.bool_]:
    mask = np.zeros(height, bool)
    try:
        mask[np.asarray(rows)] = True
    except IndexError as error:
        raise InputError(f"rows must be indices into X's {height:,} rows, or a mask of them: {error}") from None
    return mask


def _row_costs(costs: ArrayLike | None, height: int) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        checked = np.ones(height, np.float32) if costs is None else np.ascontiguousarray(costs, np.float32)
    if checked.shape != (height,) or not (np.isfinite(checked) & (checked >= 0)).all():
        raise InputError(f"costs must be {height:,} finite numbers, one for each row of X, none below 0")
    if not checked.any():
        raise InputError("there are no rows to train on")
    return checked
