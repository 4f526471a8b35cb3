"""The commands against SVM Light's recorded output, the programs themselves, and libsvm."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

PARSED = re.compile(
    r"^(?:Setting default|Optimization finished|Number of SV|L1 loss|Norm of|Estimated VCdim|XiAlpha-estimate of"
    r"|Leave-one-out estimate|Actual leave|Reading model|Accuracy|Precision).*",
    re.MULTILINE,
)
NUMBER = re.compile(r"\d+\.?\d*")
MISCLASSIFIED = re.compile(r"\d+(?= misclassified)")


def assert_same_report(ours, theirs, ties=0):
    """`ties` rows score 0 at the optimum, so rounding decides whether either program counts them as misclassified."""
    for mine, other in zip(MISCLASSIFIED.findall(ours), MISCLASSIFIED.findall(theirs), strict=True):
        assert abs(int(mine) - int(other)) <= ties
    ours, theirs = (MISCLASSIFIED.sub("", text) for text in (ours, theirs))
    ours, theirs = ("\n".join(PARSED.findall(text)) for text in (ours, theirs))
    assert re.sub(r"\d", "0", ours) == re.sub(r"\d", "0", theirs)
    # Sums over the rows collect each row's share of the tolerance. A count that is out by one still fails.
    assert list(map(float, NUMBER.findall(ours))) == pytest.approx(
        list(map(float, NUMBER.findall(theirs))), abs=0.004, rel=0.002
    ), f"{ours}\n\n{theirs}"


@pytest.mark.parametrize("number", range(1, 11))
def test_recorded_example(shared, learn, classify, number):
    (folder,) = shared("svmlight-examples").glob(f"{number:02}-*")
    models = [folder / "model"]
    if (folder / "train.dat").exists():
        printed = learn(*(folder / "flags").read_text().split(), folder / "train.dat", "model")
        classify(folder / "train.dat", folder / "model", "predictions")
        ties = np.count_nonzero(abs(np.loadtxt("predictions")) < 1e-5)
        assert_same_report(printed.out, (folder / "learn.out").read_text(), ties)
        assert np.loadtxt("alphas") == pytest.approx(np.loadtxt(folder / "alphas"), abs=0.002)
        assert Path("model").read_text().splitlines()[:10] == (folder / "model").read_text().splitlines()[:10]
        models.append("model")
    for model, tolerance in zip(models, (1e-6, 0.002), strict=False):
        printed = classify(folder / "test.dat", model, "predictions")
        assert np.loadtxt("predictions") == pytest.approx(np.loadtxt(folder / "predictions"), abs=tolerance)
        assert_same_report(printed.out, (folder / "classify.out").read_text())


def oracle(problem, C, j=1, rows=slice(None)):
    weights = C * problem.costs * np.where(problem.y > 0, j, 1)
    return SVC(kernel="linear", tol=1e-8).fit(problem.X[rows], problem.y[rows], sample_weight=weights[rows])


@pytest.mark.parametrize(("seed", "C", "j"), [(0, 0, 1), (1, 0, 3), (2, 5, 1), (3, 0.3, 0.5)])
def test_scores_are_libsvms(generated, scores, seed, C, j):
    problem = generated(seed)
    expected = oracle(problem, C or np.linalg.norm(problem.X, axis=1).mean() ** -2, j).decision_function(problem.X)
    assert scores(problem.text, "-c", C, "-j", j) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("seed", range(3))
def test_leave_one_out_with_rho_2_is_brute_force(generated, learn, seed):
    problem = generated(seed)
    Path("train").write_text(problem.text)
    rows = np.arange(len(problem.y))
    guesses = np.array([oracle(problem, 1, rows=rows != i).predict(problem.X[[i]])[0] for i in rows])
    printed = learn("-c", 1, "-x", 1, "-o", 2, "train").out
    assert f"error={100 * np.mean(guesses != problem.y):.2f}%" in printed
    assert f"recall={100 * np.mean(guesses[problem.y > 0] > 0):.2f}%" in printed
    assert f"precision={100 * np.mean(problem.y[guesses > 0] > 0):.2f}%" in printed


FLAGS = ["", "-c 2", "-j 3", "-b 0", "-c 1 -i 1", "-c 1 -i 2", "-c 1 -i 3", "-x 1", "-x 1 -o 2 -j 2", "-b 0 -x 1"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("flags", FLAGS)
def test_each_side_reads_the_others_model(svm_light, generated, learn, classify, seed, flags):
    Path("train").write_text(generated(seed).text)
    words = [*flags.split(), "-e", "1e-5", "train"]
    assert_same_report(learn(*words, "ours").out, svm_light("svm_learn", *words, "theirs"))
    for model in ("ours", "theirs"):
        assert_same_report(classify("train", model, f"{model}.1").out, svm_light("svm_classify", "train", model, "2"))
        assert np.loadtxt(f"{model}.1") == pytest.approx(np.loadtxt("2"), abs=1e-6)
    assert np.loadtxt("ours.1") == pytest.approx(np.loadtxt("theirs.1"), abs=0.002)
