import numpy as np

from gofast.core.sparse import Rows
from gofast.evaluation.splits import stratified_folds


def test_every_code_is_spread_over_every_fold():
    random = np.random.default_rng(0)
    labels = np.zeros((1500, 200), bool)
    for code, size in enumerate(5 + random.zipf(1.6, 200) % 300 - 1):
        labels[random.choice(1500, size, replace=False), code] = True
    folds = stratified_folds(Rows.of(labels), 5, random)
    counts = np.array([labels[folds == fold].sum(0) for fold in range(5)])
    assert counts.min() >= 1
    assert np.ptp(counts, axis=0).max() <= 2
    assert np.ptp(np.bincount(folds)) <= 15


def test_the_seed_decides_the_folds():
    labels = Rows.of(np.eye(3)[np.arange(60) % 3])
    first, again, other = (stratified_folds(labels, 4, np.random.default_rng(seed)).tolist() for seed in (1, 1, 2))
    assert first == again != other
