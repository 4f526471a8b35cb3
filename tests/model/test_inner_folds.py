import numpy as np

from gofast import Vectorizer
from gofast.model.thresholds import _folds


def test_copies_of_a_text_share_a_fold(documents):
    folds = _folds(Vectorizer().fit_rows(documents[:40] * 3), 4)
    assert sorted(np.concatenate([fold.held for fold in folds])) == list(range(120))
    assert [(len(fold.held), len(set(fold.held % 40))) for fold in folds] == [(30, 10)] * 4


def test_too_few_different_texts_still_fill_every_fold(documents):
    assert [len(fold.held) for fold in _folds(Vectorizer().fit_rows(documents[:2] * 4), 4)] == [2] * 4
