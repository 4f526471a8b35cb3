import gzip
import json

import numpy as np
import pytest
from sklearn.preprocessing import MultiLabelBinarizer
from svm.optimality import assert_optimal, libsvm_scores, solve

import gofast


@pytest.fixture(scope="module")
def seventies(shared):
    """The 1970s citations' weights, and their codes from commonest to rarest."""
    with gzip.open(shared("data/mesh/citations-1970s.jsonl.gz")) as lines:
        citations = [json.loads(line) for line in lines]
    X = gofast.Vectorizer().fit_transform(f"{c['title']} {c['abstract']}" for c in citations)
    Y = MultiLabelBinarizer(sparse_output=True).fit_transform({m["ui"] for m in c["mesh"]} for c in citations).tocsc()
    return X, Y[:, np.argsort(-np.diff(Y.indptr), kind="stable")]


def test_every_code_meets_the_optimality_conditions(seventies):
    X, Y = seventies
    assert_optimal(X, Y, solve(X, Y, threads=None))


@pytest.mark.parametrize("rank", [0, 20, 1000, 4000, -1])
def test_scores_agree_with_libsvm_from_the_commonest_code_to_the_rarest(seventies, rank):
    X, Y = seventies
    rows = slice(3000 if 0 <= rank <= 20 else None)  # On all rows LIBSVM needs a minute for a common code.
    X, y = X[rows], Y[:, [rank]].toarray().ravel()[rows]
    assert abs(gofast.train_svms(X, y).decision_function(X)[:, 0] - libsvm_scores(X, y)).max() < 0.005
