import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

PLAIN = "+1 1:2 2:1\n+1 1:1 3:1\n-1 1:-1 2:0.5\n-1 3:-2\n"


@pytest.fixture(autouse=True)
def training_file(in_scratch_folder):
    Path("train").write_text(PLAIN)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-t 2 train", "an RBF kernel"),
        ("-z r train", "regression"),
        ("-z p train", "preference ranking"),
        ("-k 5 train", "extended xi-alpha search"),
        ("-c -1 train", "-c must be 0 or more"),
        ("-c abc train", "got 'abc'"),
        ("-c nan train", "got 'nan'"),
        ("-j 0 train", "-j must be above 0"),
        ("-e 0 train", "-e must be above 0"),
        ("-i 4 train", "from 0 to 3"),
        ("-h train model", "-h must be a number"),
        ("-u a#b train", "without a #"),
        ("-c1 train model", "write -c 1"),
        ("-E 1 train", "unknown option '-E'"),
        ("-c", "-c needs a value"),
        ("", "expected an example file"),
        ("train -c 1", "options come before the file names"),
        ("train ./train", "one of the inputs"),
        ("-a train train", "one of the inputs"),
    ],
)
def test_bad_command_line_is_refused_by_name(learn, words, message):
    printed = learn(*words.split(), status=2)
    assert message in printed.err
    assert (printed.out, [path.name for path in Path().iterdir()], Path("train").read_text()) == ("", ["train"], PLAIN)


@pytest.mark.parametrize(
    "flags",
    ["-cost 0.1", "-c 9 -c 0.1", "-c 0.1 -b 2 -v 3 -t 0 -z c -k 0 -y x -w 1 -p 0.5 -l x -q 2 -n 2 -m 9 -h 5 -f 0 -# 9"],
)
def test_flags_without_effect(scores, flags):
    assert scores(PLAIN, *flags.split()).tolist() == scores(PLAIN, "-c", 0.1).tolist()


def test_words_after_the_files_are_ignored_aloud(learn):
    printed = learn("train", "model", "-c", 5)
    assert "Setting default" in printed.out
    assert "ignored after the file names, as in SVM Light: '-c 5'" in printed.err


def test_help_and_silence(learn, classify):
    assert "usage: gofast-svm-learn" in learn("-?").out
    assert "usage: gofast-svm-classify" in classify("-h").out
    assert learn("-v", 0, "train") == ("", "")
    assert "Runtime" not in classify("-v", 1, "train", "svm_model").out
    assert "-f must be" in classify("-f", 2, "train", "svm_model", status=2).err


def test_missing_file_or_folder(learn):
    assert "absent: No such file" in learn("absent", status=1).err
    assert "absent/model" in learn("train", "absent/model", status=1).err


def test_leave_one_out_says_when_it_cannot_run(learn):
    assert "when removing inconsistent examples" in learn("-x", 1, "-i", 1, "train").out
    Path("train").write_text(PLAIN.replace("+1", "-1", 1))
    assert "only one example in one class" in learn("-x", 1, "train").out


def test_linked_under_svm_lights_names_they_start_light_and_stay_small():
    for name in ("learn", "classify"):
        Path(name).write_text(
            f"#!{sys.executable}\nimport collections.abc, contextlib, sys\nbefore = set(sys.modules)\n"
            f"from gofast.svmlight.{name} import main\nstatus = main(sys.argv[1:])\n"
            "assert all(name.startswith('gofast') for name in set(sys.modules) - before)\n"
            "import resource\nprint(resource.getrusage(resource.RUSAGE_SELF).ru_minflt)\nsys.exit(status)\n"
        )
        Path(name).chmod(0o755)
        Path(f"svm_{name}").symlink_to(name)

    def pages_touched(*words):
        return int(subprocess.run(words, check=True, capture_output=True).stdout.split()[-1])

    Path("wide").write_text(PLAIN.replace(" 3:", " 99999999:"))
    for words in (["./svm_learn", "{}", "{}.model"], ["./svm_classify", "{}", "{}.model"]):
        narrow, wide = (pages_touched(*(word.format(file) for word in words)) for file in ("train", "wide"))
        assert wide < 1.2 * narrow
    assert subprocess.run(["./svm_learn"], capture_output=True).stderr.startswith(b"svm_learn: expected")


def test_classifying_does_not_keep_the_file_in_memory(learn, classify):
    learn("train")
    Path("long").write_text(f"1 1:1 #{'x' * 10_000}\n" * 1000)
    tracemalloc.start()
    classify("long", "svm_model")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_the_script_loses_no_output_and_keeps_the_status():
    def script(*words, **streams):
        command = [sys.executable, "-c", "from gofast.svmlight.learn import script; script()", *words]
        return subprocess.run(command, env=os.environ | {"PYTHONUNBUFFERED": ""}, stderr=subprocess.PIPE, **streams)

    done = script("train", stdout=subprocess.PIPE)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, b"Writing model file...done")
    missing = script("absent")
    assert (missing.returncode, missing.stderr) == (1, b"-c: absent: No such file or directory\n")
    reading, writing = os.pipe()
    os.close(reading)
    closed = script("train", stdout=writing)
    os.close(writing)
    assert (closed.returncode, closed.stderr) == (141, b"")


def test_rows_that_all_cost_nothing_score_zero(scores):
    assert scores("1 cost:0 1:1\n-1 cost:0 2:1\n").tolist() == [0, 0]
