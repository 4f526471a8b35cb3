"""From prepared matrices to what a model has learned: the SVMs, then the blend, then the thresholds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import Index
from gofast.evaluation.thresholds import Thresholds
from gofast.model import thresholds
from gofast.model.blend.blend import Blend
from gofast.model.blend.fitting import fit_blend
from gofast.model.prepared import Prepared
from gofast.svm import warn_of_limit
from gofast.svm.running import Resources, solve_codes
from gofast.svm.running.shards import ShardFile, join_shards


class Trained(NamedTuple):
    codes: list[str]
    weights: Index
    intercepts: NDArray[np.float32]
    n_weights: int
    n_unconverged: int
    blend: Blend | None
    thresholds: Thresholds


def train(prepared: Prepared, resources: Resources, shards: Sequence[ShardFile]) -> Trained:
    settings, codes, X = prepared.settings, prepared.codes, prepared.X
    if shards:
        solved = join_shards(shards, X, len(codes), resources.progress)
    else:
        solved = solve_codes(settings.job(X, prepared.rejections), prepared.positives, resources)
    index, intercepts, n_weights = solved.models.index, solved.models.intercepts, len(solved.models.rows.values)
    estimates, converged = solved.held_out, solved.converged
    del solved  # The index has all the weights, and their rows take as much memory again.
    warn_of_limit(converged, settings.solver())
    resources.progress.note(f"trained {len(codes):,} codes on {X.height:,} documents and {X.width:,} words")

    fitted = fit_blend(prepared, index, intercepts, resources) if settings.method == "blend" else None
    codes, blend = (fitted.codes, fitted.blend) if fitted else (codes, None)
    if not isinstance(settings.threshold, str):
        chosen = thresholds.one_for_all(settings.threshold, len(codes))
    elif fitted:
        chosen = thresholds.for_blend(prepared, codes, fitted.held_out, fitted.known)
    else:
        chosen = thresholds.for_svms(prepared, estimates, resources)
    return Trained(codes, index, intercepts, n_weights, int(np.count_nonzero(~converged)), blend, chosen)
