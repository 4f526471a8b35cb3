"""Confidence intervals, by drawing the documents again with replacement."""

from collections.abc import Mapping

import numpy as np

from gofast.evaluation.metrics import Counts, Floats

RESAMPLES = 1000
_BLOCK = 25  # Resamples weighed in one matrix product.


def bootstrap(means: Mapping[str, Floats], counts: Mapping[str, Counts]) -> dict[str, tuple[float, float]]:
    """95% percentile intervals for measures that are means over documents, and for micro averages of their counts.

    Macro averages get none: a resample lacks many of the rare codes, so it estimates another quantity.
    """
    values = np.array([*means.values(), *(count for own in counts.values() for count in own)], np.float64)
    n_documents, random = values.shape[1], np.random.default_rng(0)

    def draws() -> Floats:
        """How often each document is drawn, in each of a block of resamples."""
        drawn = random.integers(n_documents, size=(_BLOCK, n_documents))
        return np.array([np.bincount(resample, minlength=n_documents) for resample in drawn], np.float64)

    sums = iter(np.hstack([values @ draws().T for _ in range(RESAMPLES // _BLOCK)]))
    samples = {name: next(sums) / n_documents for name in means}
    for prefix in counts:
        totals = Counts(*(next(sums) for _ in Counts._fields))
        samples |= {f"{prefix}_{name}": getattr(totals, name) for name in ("precision", "recall", "f1")}
    return {name: tuple(np.quantile(sample, [0.025, 0.975]).tolist()) for name, sample in samples.items()}
