"""Example, model, alpha and prediction files."""

import gzip
import os
import re
import threading
from pathlib import Path

import numpy as np
import pytest

from gofast._core import svmlight
from gofast.core.sparse import Rows

PLAIN = "+1 1:2 2:1\n+1 1:1 3:1\n-1 1:-1 2:0.5\n-1 3:-2\n"
HEADER = "SVM-light Version V6.02\n0 #\n3 #\n1 #\n1 #\n1 #\nempty#\n3 #\n7 #\n"
MODEL = f"{HEADER}2 #\n0.5 #\n1 1:1 2:1 3:-0.25 #\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(" ", " \t "),
        PLAIN.replace("\n", "#tight\n\n  # alone\n \t\n"),
        PLAIN.replace("+1", "2.5").replace("\n-1", "\n-3e0"),
        PLAIN.replace(" 1:", " qid:-4 +01:").replace("\n", " sid:2 cost:5 cost:1\n"),
        PLAIN.replace("0.5", "+.50000000000000000000000000").replace(":2", ":20E-1"),
        PLAIN.replace(" 3:", " 99999999:"),
        PLAIN.replace(" 3:", " 2147483645:"),
        PLAIN.replace("\n", f" #{'long' * 40_000}\n"),
        PLAIN.rstrip(),
        f"\ufeff{PLAIN}",
    ],
    ids=range(11),
)
def test_spellings_of_one_file_give_the_same_scores(scores, text):
    assert scores(text) == pytest.approx(scores(PLAIN), abs=1e-3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        *((f"{label} 2:1", f"one label, such as +1 or -1, found '{label}'") for label in ("1x", "1,2", "abc", "1:1")),
        *((f"1 {pair}", f"found '{pair}'") for pair in ("1:1x", "1:", "1", "foo:1", "-1:1", "1.5:1", "1:1,5", "1:.")),
        *((f"1 1:{value}", "a finite value") for value in ("nan", "inf", "1e39", "1e99999999999999999999", "1e")),
        *((f"1 {pair}", f"found '{pair}'") for pair in ("qid:a", "sid:0", "cost:-1", "cost:1e39", "cost:")),
        ("1 1: 1", "found '1:'"),
        ("1 0:1", "must start at 1"),
        ("1 2:1 2:1", "must increase, but 2 follows 2"),
        ("1 3:1 qid:1 2:1", "must increase, but 2 follows 3"),
        ("1 2147483646:1", "at most 2147483645"),
        ("1 18446744073709551617:1", "at most 2147483645"),
        ("1 1:1\r-1 2:1", "a carriage return alone"),
        ("1 \x1b[2J\xe9", r"'\x1b[2J\xc3\xa9'"),
    ],
)
def test_bad_line_is_named_and_nothing_is_lost(learn, classify, line, message):
    Path("bad").write_bytes(f"# note\n{PLAIN}{line}\n".encode())
    Path("model").write_text(MODEL)
    Path("old").write_text("0.25\n-1\n")
    for printed in (learn("bad", "model", status=1), classify("bad", "model", "old", status=1)):
        assert "bad, line 6: " in printed.err
        assert message in printed.err
    assert (Path("model").read_text(), Path("old").read_text()) == (MODEL, "0.25\n-1\n")
    assert sorted(path.name for path in Path().iterdir()) == ["bad", "model", "old"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "there are no examples"),
        (b"# only this\n", "there are no examples"),
        (b"+1\n-1\n", "give one with -c"),
        (b"+1 1:1\n0 1:2\n", "line 2: label 0 asks for transduction"),
        (gzip.compress(PLAIN.encode(), mtime=0), "decompress"),
        (PLAIN.encode("utf-16"), "UTF-8"),
    ],
    ids=range(6),
)
def test_what_cannot_be_trained_on_is_refused(learn, content, message):
    Path("train").write_bytes(content)
    assert message in learn("train", status=1).err
    assert [path.name for path in Path().iterdir()] == ["train"]


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("+1 1:1\n+1 2:1\n", "", [1, 1]),
        ("-1 1:1\n+1 2:1 cost:0\n", "", [-1, -1]),
        ("+1 1:1\n+1 2:1\n", "-b 0 -c 9", [1, 1]),
        ("+1\n-1\n", "-c 1", [0, 0]),
        ("+1 1:1\n-1 1:1\n", "", [0, 0]),
        ("+1 1:1\n-1 1:1\n", "-i 1", [0, 0]),
        ("+1 1:1.7e7\n-1 1:0.12\n", "-c 1", [1, -1]),
    ],
)
def test_degenerate_problem(scores, text, flags, expected):
    assert scores(text, *flags.split()) == pytest.approx(expected, abs=1e-3)


def assorted_floats():
    """Of every size, with many around the limits of the quick paths and halfway between two roundings."""
    random = np.random.default_rng(0)
    powers = (10.0 ** np.arange(-6, 3)).astype(np.float32)
    edges = [
        0,
        1e-45,
        3.4e38,
        *powers,
        *np.nextafter(powers, 0),
        *np.nextafter(powers, 999),
        *np.arange(1, 1024) / 1024,
    ]
    spread = [*10 ** random.uniform(-5, 1.5, 2000), *10 ** random.uniform(-44, 38, 300)]
    values = np.array([*edges, *spread], np.float32)
    return (values * random.choice([-1, 1], len(values))).tolist()


@pytest.mark.parametrize("form", ["{!r}", "{:.3g}", "{:.8f}", "{:.9g}", "{:.14f}", "{:.15f}", "{:+.30E}", "{:.70f}"])
def test_values_are_read_as_python_reads_them(form):
    words = [form.format(value) for value in assorted_floats()]
    text = " ".join(f"{number**2 * 150}:{word}" for number, word in enumerate(words))
    _, columns, values, _ = svmlight.read_pairs(iter([text.encode()]), "file")
    assert columns.tolist() == [number**2 * 150 for number in range(len(words))]
    assert values.tolist() == np.array(list(map(float, words)), np.float32).tolist()


def test_values_are_written_as_python_writes_them(learn):
    pairs = list(enumerate(assorted_floats(), 1))
    Path("train").write_text(f"+1 {' '.join(f'{number}:{value!r}' for number, value in pairs)}\n-1\n")
    learn("train")
    exact = [f"{n}:{value:.{8 if np.float32(float(f'{value:.8g}')) == value else 9}g}" for n, value in pairs]
    assert Path("svm_model").read_text().splitlines()[11].split()[1:-1] == exact
    row = Rows(*svmlight.read_pairs(iter([Path("train").read_bytes()[3:-3]]), "file"))
    assert svmlight.print_matrix_rows(row, row, 0, 1, 0).decode().split()[1:] == [f"{n}:{v:.9g}" for n, v in pairs]


def test_model_and_alphas_as_written(learn):
    Path("train").write_text("+1 qid:1 1:1 7:0 cost:3 # first\r\n-1 1:-1\n-1 1:-3.3333333333\n+1 1:5\n")
    learn("-c", 0.125, "-j", 1 / 3, "-a", "alphas", "-d", 5, "-g", 0.25, "-u", "a b", "train")
    lines = Path("svm_model").read_text().splitlines()
    assert [line.partition("#")[0].strip() for line in lines[1:9]] == ["0", "5", "0.25", "1", "1", "a b", "7", "4"]
    assert re.fullmatch(r"0\.12\d* 1:1 7:0 # first", lines[11])
    assert int(lines[9].split()[0]) == len(lines) - 10
    alphas = np.loadtxt("alphas")
    assert np.signbit(alphas).tolist() == [False, True, True, False]
    assert alphas[alphas != 0].tolist() == [float(line.split()[0]) for line in lines[11:]]


@pytest.mark.parametrize(
    "model",
    [MODEL, MODEL.replace("\n", "\r\n"), MODEL.replace(" #", ""), f"{MODEL}5 1:1 #\n", MODEL.replace("25 #", "25 9:1")],
    ids=["plain", "CRLF", "no remarks", "surplus vector", "id above the highest"],
)
def test_predictions_as_written(classify, model):
    Path("model").write_bytes(model.encode())
    Path("test").write_text("+1 1:2\n\n-1 1:0.5 9:4\n+1\n")
    printed = classify("test", "model").out
    assert Path("svm_predictions").read_text() == "1.5\n0\n-0.5\n"
    assert "66.67% (2 correct, 1 incorrect, 3 total)\nPrecision/recall on test set: 100.00%/50.00%" in printed
    assert classify("-v", 0, "-f", 0, "test", "model").out == ""
    assert Path("svm_predictions").read_text() == "1.5:+1 -1.5:-1\n-0:-1 0:+1\n0.5:-1 -0.5:+1\n"


def test_accuracy_needs_labels_of_one(classify):
    Path("model").write_text(MODEL)
    Path("test").write_text("0 1:2\n+1 1:2\n")
    assert "Accuracy" not in classify("test", "model").out
    Path("test").write_text("")
    assert "Precision/recall on test set: -nan%/-nan%" in classify("test", "model").out
    assert Path("svm_predictions").read_text() == ""


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PLAIN, "line 1: expected a model"),
        (MODEL.replace("V6.02", "V5.00"), "expected version V6.02, found 'V5.00'"),
        (MODEL.replace("\n0 #", "\n2 #"), "line 2: the model has kernel type 2"),
        (HEADER, "ends inside the header"),
        (f"{HEADER}9000000000000 #\n0 #\n1 1:1 #\n", "it has 1 of its 8999999999999 support vectors"),
        (f"{HEADER}0 #\n0 #\n", "line 10: expected the number of support vectors plus 1"),
        (MODEL.replace("0.5", "nan"), "line 11: expected the threshold b"),
        (MODEL.replace("1 1:1", "1e308 1:1e38"), "too large"),
    ],
    ids=range(8),
)
def test_bad_model_is_refused(classify, model, message):
    Path("model").write_text(model)
    Path("test").write_text(PLAIN)
    assert message in classify("test", "model", status=1).err


def test_a_pipe_is_read_whole(learn):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[PLAIN * 5000], daemon=True).start()
    assert "(20000 examples read)" in learn("pipe").out
