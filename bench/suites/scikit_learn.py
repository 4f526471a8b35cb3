"""In place of scikit-learn's LinearSVC.

The time of `fit`, with hinge loss and C = 1, on the 1970s set in `atc` weights. `LinearSVC` is handed float64, so that
it has nothing to convert.
"""

import warnings

import numpy as np

from bench import Table, measure
from bench.workloads import load

SAMPLE = 60  # Codes.


def _f1(model, n_codes, columns=slice(None)):
    from sklearn.metrics import f1_score

    X, Y = load("split-test").sample(n_codes)
    predicted = model.decision_function(X)[:, columns] > 0
    return {f"Micro-F1 on the {SAMPLE} codes": f1_score(Y.toarray()[:, columns], predicted, average="micro")}


def ours_all(clock):
    from bench.workloads import even_sample
    from gofast.sklearn import LinearSVM

    X, Y = load("split")
    for _ in clock:
        model = LinearSVM(C=1, threads=1).fit(X, Y)
    return _f1(model, Y.shape[1], even_sample(Y.shape[1], SAMPLE))


def theirs_sample(clock):
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    X, Y = load("split").sample(SAMPLE)
    X = X.astype(np.float64)
    warnings.simplefilter("ignore")
    for _ in clock:
        model = OneVsRestClassifier(LinearSVC(loss="hinge", random_state=0)).fit(X, Y)
    return _f1(model, SAMPLE)


def one_problem(clock, is_ours, largest_gap):
    """Time the loosest tolerance at which the objective is within `largest_gap` of its optimum; for None, 0.001."""
    from sklearn.svm import LinearSVC

    from gofast.sklearn import LinearSVM

    X, Y = load("balanced")
    X, y = X if is_ours else X.astype(np.float64), 2 * Y.toarray().ravel() - 1

    def fit(tol):
        if is_ours:
            return LinearSVM(C=1, tol=tol, threads=1).fit(X, y)
        return LinearSVC(loss="hinge", tol=tol, max_iter=100_000, random_state=0).fit(X, y)

    def objective(model):
        w, b = model.coef_[0].astype(np.float64), float(model.intercept_[0])
        penalty = w @ w + (0 if is_ours else b * b)  # LinearSVC regularises the intercept.
        return penalty / 2 + np.maximum(0, 1 - y * (X @ w + b)).sum()

    optimum = objective(fit(1e-5))
    for tol in [1e-3] if largest_gap is None else 0.5 * 0.7 ** np.arange(24):
        gap = objective(fit(tol)) / optimum - 1
        if gap <= (largest_gap or 0):
            break
    for _ in clock:
        model = fit(tol)
    return {"Tolerance": f"{tol:.2g}", "Gap": f"{gap:.1e}", "Training accuracy": model.score(X, y)}


def run():
    n_codes = load("split").Y.shape[1]
    note = f"The training part. gofast fits all {n_codes:,} codes; scikit-learn an even sample of {SAMPLE}."
    table = Table("LinearSVM, multi-label", note, per="code")
    table.add("gofast", measure(ours_all, repeats=3), items=n_codes)
    table.add_peer("OneVsRestClassifier(LinearSVC)", measure(theirs_sample, repeats=3), items=SAMPLE, target=30)
    yield table

    note = (
        "**Gap** is the objective's excess over its own optimum. LinearSVC has the loosest tolerance that matches ours."
    )
    table = Table("LinearSVM, one balanced problem", note)
    ours = measure(one_problem, True, None, repeats=25)
    table.add("gofast", ours)
    table.add_peer("LinearSVC", measure(one_problem, False, float(ours.figures["Gap"]), repeats=25), target=2)
    yield table
