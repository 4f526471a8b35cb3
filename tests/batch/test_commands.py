"""Resuming, shards and merging, through the commands. Every way gives the model of an unbroken run."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gofast.cli import main
from gofast.io.archive import Archive
from gofast.model.model import FORMAT, KIND

# Trains as the command does, in small blocks, and dies without warning as it is about to rename its Nth file.
KILLED = """
import os, signal, sys
import gofast.svm.running.blocks, gofast.cli
gofast.svm.running.blocks.BLOCK_CODES = 8
left, replace = int(sys.argv[1]), os.replace
def dying(*names):
    global left
    left -= 1
    replace(*names) if left else os.kill(os.getpid(), signal.SIGKILL)
os.replace = dying
gofast.cli.main(sys.argv[2:])
"""

# Stands in for Slurm: runs each job at once, in a shell of its own, and refuses a dependency on no job.
SLURM = """
export PYTHON=$0
gofast() { "$PYTHON" -m gofast "$@"; }
export -f gofast
sbatch() {
    local tasks=0
    while [ "$1" != --wrap ]; do
        case $1 in
            --array=*) tasks=$(seq $(echo ${1#*=} | tr - ' '));;
            --dependency=*) [ "$1" = --dependency=afterok:7 ] || return;;
        esac
        shift
    done
    for task in $tasks; do SLURM_ARRAY_TASK_ID=$task bash -c "$2" || return; done
    echo 7
}
"""


def write_documents(path, seed=0):
    random = np.random.default_rng(seed)
    with path.open("w") as file:
        for number in range(300):
            codes = random.choice(40, 3, replace=False)
            words = [f"w{code}x{random.integers(4)}" for code in codes] + [
                f"n{n}" for n in random.integers(200, size=9)
            ]
            print(json.dumps({"id": number, "title": " ".join(words), "codes": [f"C{c}" for c in codes]}), file=file)


def contents(path):
    """Every array of the model's file, and its record without the date."""
    archive = Archive(path, KIND, FORMAT)
    return archive._map[archive._base :], archive.record | {"created": None}


@pytest.fixture
def gofast(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds docs.jsonl, and returns what it said."""
    monkeypatch.chdir(tmp_path)
    write_documents(tmp_path / "docs.jsonl")

    def command(line, status=0):
        quick = ["--method", "svm"] if line.startswith("train") and "--method" not in line else []
        assert main(line.split() + quick) == status
        return capsys.readouterr().err

    return command


@pytest.fixture
def whole(gofast):
    gofast("train docs.jsonl -o whole")
    return contents("whole")


@pytest.mark.parametrize(("rename", "solved"), [(1, 0), (3, 16), (6, 40)])
def test_the_same_command_goes_on_after_a_kill(gofast, whole, tmp_path, rename, solved):
    line = "train docs.jsonl -o model --threads 1 --method svm"
    assert subprocess.run([sys.executable, "-c", KILLED, str(rename), *line.split()]).returncode == -9
    assert not (tmp_path / "model").exists()
    said = gofast(line)
    assert f"resuming: {solved} of 40 codes" in said if solved else "resuming" not in said
    assert contents("model") == whole
    assert not (tmp_path / "model.blocks").exists()


@pytest.mark.parametrize("options", ["--method blend", "--method svm --select chi2 --words 5"])
def test_a_kill_among_the_folds_keeps_the_finished_ones(gofast, tmp_path, options):
    gofast(f"train docs.jsonl -o whole {options}")
    line = f"train docs.jsonl -o model --threads 1 {options}"
    assert subprocess.run([sys.executable, "-c", KILLED, "13", *line.split()]).returncode == -9
    said = gofast(line)
    assert re.findall(r"resuming: (\d+) of 40", said) == ["40", "40", "16"]
    assert "afresh" not in said
    assert contents("model") == contents("whole")
    assert not (tmp_path / "model.blocks").exists()


@pytest.mark.parametrize("options", ["--method blend", "--select df --threshold-folds 2", "--select chi2 --words 5"])
def test_merged_shards_are_the_unbroken_model(gofast, options):
    gofast(f"train docs.jsonl -o whole {options}")
    said = [gofast(f"train docs.jsonl -o model --shard {n}/3 --threads {n} {options}") for n in (3, 1, 2)]
    assert ["prepared the text" in words for words in said] == [True, False, False]
    gofast("merge model.shard-2-of-3 model.shard-1-of-3 model.shard-3-of-3 -o model")
    assert contents("model") == contents("whole")


def test_more_shards_than_codes_and_merging_by_the_models_name(gofast, whole):
    assert "prepared the text" in gofast("train docs.jsonl -o model --prepare")
    for number in range(1, 43):
        assert "using the text prepared" in gofast(f"train docs.jsonl -o model --shard {number}/42")
    gofast("merge model -o model")
    assert contents("model") == whole


def test_shards_that_start_together_prepare_the_text_once(gofast, whole):
    line = [sys.executable, "-m", "gofast", "train", "docs.jsonl", "--method", "svm", "--output"]
    jobs = [subprocess.Popen([*line, f"part{n}", "--shard", f"{n}/3"], stderr=subprocess.PIPE) for n in (1, 2, 3)]
    assert sum(b"prepared the text" in job.communicate()[1] for job in jobs) == 1
    gofast("merge part1 part2 part3 -o model")
    assert contents("model") == whole


def test_the_slurm_example_runs_as_written(gofast, tmp_path):
    [example] = re.findall(
        r"```bash\n([^`]*sbatch[^`]*)```", (Path(__file__).parents[2] / "docs/sizing.md").read_text()
    )
    Path("pubmed").mkdir()
    shutil.move("docs.jsonl", "pubmed")
    records = (
        f"<DescriptorRecord><DescriptorUI>C{code}</DescriptorUI>"
        f"<DescriptorName><String>w{code}x0</String></DescriptorName></DescriptorRecord>"
        for code in range(40)
    )
    Path("desc2025.xml").write_text(f"<DescriptorRecordSet>{''.join(records)}</DescriptorRecordSet>")
    done = subprocess.run(["bash", "-ec", SLURM + example, sys.executable], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (done.stderr.count("prepared the text"), done.stderr.count("using the text")) == (1, 8)
    gofast("train pubmed --vocabulary desc2025.xml -o whole --method blend")
    assert contents("mesh.gofast") == contents("whole")


def test_merge_names_missing_repeated_and_mismatched_shards(gofast, tmp_path):
    for shard in ("1/7", "3/7", "7/7", "1/2"):
        gofast(f"train docs.jsonl -o model --shard {shard}")
    gofast("train docs.jsonl -o model --shard 2/7 -C 2")
    write_documents(tmp_path / "docs.jsonl", seed=1)
    assert "prepared the text" in gofast("train docs.jsonl -o model --shard 4/7")
    shutil.copy("model.shard-3-of-7", "copy")
    (tmp_path / "model.shard-5-of-7.blocks").mkdir()
    assert gofast("merge model copy -o model", status=1) == (
        "gofast: cannot merge these shards; "
        "mismatched, from other data or settings than model.shard-1-of-7: model.shard-2-of-7, model.shard-4-of-7; "
        "mismatched, not from a split into 7: model.shard-1-of-2; "
        "repeated: 3 of 7 (model.shard-3-of-7, copy); missing: 2,4-6 of 7\n"
    )
    assert not (tmp_path / "model").exists()


def test_shards_of_a_copy_of_the_same_data_still_merge(gofast, whole):
    gofast("train docs.jsonl -o model --shard 1/2")
    shutil.copy("docs.jsonl", "staged.jsonl")
    gofast("train staged.jsonl -o model --shard 2/2")
    gofast("merge model -o model")
    assert contents("model") == whole


def test_merge_says_when_shards_come_from_different_processors(gofast, monkeypatch):
    gofast("train docs.jsonl -o model --shard 1/2")
    monkeypatch.setattr("gofast.core.build_id.instruction_set", lambda: "sve")
    gofast("train docs.jsonl -o model --shard 2/2")
    assert re.search("solved by .* with sve.* not to the bit", gofast("merge model -o model"))


def test_merge_refuses_shards_whose_shares_overlap(gofast, monkeypatch):
    gofast("train docs.jsonl -o model --shard 1/2")
    monkeypatch.setattr("gofast.svm.running.blocks.TEAM", 1)  # As in gofast 0.1.0.
    gofast("train docs.jsonl -o model --shard 2/2")
    assert "share out the codes differently" in gofast("merge model -o model", status=1)


def test_merge_refuses_what_would_lose_or_garble_work(gofast, whole, tmp_path):
    gofast("train docs.jsonl -o model --shard 1/1")
    assert "one of the inputs" in gofast("merge model -o model.shard-1-of-1", status=1)
    assert "standard output" in gofast("merge model -o -", status=1)
    assert "whole: a gofast model, not a shard" in gofast("merge whole -o model", status=1)
    [prepared] = tmp_path.glob("*.prepared")
    prepared.unlink()
    assert f"{prepared.name}: merging needs this file" in gofast("merge model -o model", status=1)


@pytest.mark.parametrize("shard", ["0/4", "5/4", "1", "1/0", "a/b", "1/999999999"])
def test_a_bad_shard_is_refused_before_any_work(gofast, tmp_path, shard):
    assert "I from 1 to N" in gofast(f"train docs.jsonl -o model --shard {shard}", status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["docs.jsonl"]


def test_shards_refuse_standard_input(gofast):
    assert "cannot share a pipe" in gofast("train - -o model --shard 1/2", status=1)


@pytest.mark.parametrize("options", ["--method blend", "--select z --words 5 --threshold-folds 2"])
def test_training_on_a_scheduler_gives_the_local_model(gofast, cluster, monkeypatch, options):
    gofast(f"train docs.jsonl -o whole {options}")
    monkeypatch.setattr("gofast.svm.running.solving.run_locally", None)  # The folds too go to the workers.
    gofast(f"train docs.jsonl -o model --scheduler {cluster.scheduler_address} {options}")
    assert contents("model") == contents("whole")
