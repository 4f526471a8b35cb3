"""No command destroys a file of the user's, and each runs again over its own output."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gofast.cli import main
from gofast.svmlight import classify, learn

pytestmark = pytest.mark.usefixtures("papers")
RANKER = "--vocabulary terms.obo"
SCORERS = [f"{command} {RANKER}" for command in ("suggest", "match", "evaluate", "review")]
COMMANDS = ["train", "convert", *SCORERS]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def expanded(line):
    """The words as a shell would pass them."""
    return [str(name) for word in line.split() for name in (sorted(Path().glob(word)) if "*" in word else [word])]


def link_first_paper():
    first = json.loads(Path("papers/p0.jsonl").read_text().partition("\n")[0])
    Path("links.tsv").write_text(f"gene\tdocument\nTP53\t{first['id']}\n")


@pytest.fixture
def refusal(capfd):
    def refused(line, command=main):
        before = contents()
        capfd.readouterr()
        assert command(expanded(line)) != 0
        assert contents() == before
        (message,) = capfd.readouterr().err.splitlines()
        return message

    return refused


@pytest.mark.parametrize("command", COMMANDS)
def test_no_name_of_a_file_in_a_folder_that_is_read_can_be_the_output(refusal, command):
    Path("link.jsonl").symlink_to("papers/p1.jsonl")
    os.link("papers/p1.jsonl", "hard.jsonl")
    for output in ("papers/p1.jsonl", "link.jsonl", "hard.jsonl"):
        assert f"{output}: this is one of the inputs" in refusal(f"{command} papers -o {output}")


def test_redirected_streams_are_guarded_too(run):
    before = contents()
    with Path("papers/p0.jsonl").open() as file:
        assert "one of the inputs" in run("convert", "-", "-o", file.name, stdin=file, status=1).stderr
    with Path("papers/p0.jsonl").open("a") as file:
        run("convert", "papers", capture_output=False, stdout=file, status=1)
    assert contents() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pattern_after_the_option_does_not_make_a_document_the_output(refusal, command):
    assert "papers/p0.jsonl: this" in refusal(f"{command} -o papers/p*.jsonl")


@pytest.mark.parametrize("command", [*COMMANDS, "fetch"])
@pytest.mark.parametrize("text", ["Caspases in apoptosis, part {}.", "1234567{}\n"])
def test_nor_a_plain_text_or_a_list_of_pmids(refusal, command, text):
    for part in range(2):
        Path(f"p{part}.txt").write_text(text.format(part))
    assert "p0.txt: this" in refusal(f"{command} -o p*.txt")


def test_the_codes_beside_a_text_are_an_input(refusal):
    Path("a.txt").write_text("Caspases in apoptosis.")
    Path("a.tsv").write_text("<http://example.org/1>\tapoptosis\n")
    assert "one of the inputs" in refusal(f"suggest a.txt {RANKER} -o a.tsv")


def test_results_replace_neither_documents_nor_a_model_and_a_model_only_a_model(refusal):
    assert main(expanded("train papers --method svm -o model")) == 0
    assert main(expanded("train papers --method svm -o model --shard 1/1")) == 0
    for command in SCORERS:
        assert "holds documents" in refusal(f"{command} papers/p0.jsonl -o papers/p1.jsonl")
        assert "a gofast model" in refusal(f"{command} papers -o model")
    for line in ("train papers -o terms.obo", "merge model -o terms.obo", "train papers -o model.shard-1-of-1"):
        assert "not a model" in refusal(line)
    for remains in (Path("model").read_bytes()[:20], b""):
        Path("model").write_bytes(remains)
        assert main(expanded("merge model -o model")) == 0


def test_two_outputs_cannot_be_one_file(refusal):
    Path("link").symlink_to("out.tsv")
    for second in ("--per-code ./out.tsv", "--qrels link"):
        assert "two of the outputs" in refusal(f"evaluate papers {RANKER} -o out.tsv {second}")
    assert main(expanded(f"evaluate papers {RANKER} -o /dev/null --qrels /dev/null")) == 0


def test_the_files_written_beside_an_output_are_guarded(refusal):
    assert main(expanded("convert papers -o data.tsv")) == 0
    assert "one of the inputs" in refusal(f"experiment svm data.tsv {RANKER} -o .")
    Path("data.tsv").rename("matrix.rows.tsv")
    assert "one of the inputs" in refusal("convert matrix.rows.tsv --format xc -o matrix")


@pytest.mark.parametrize(
    "line",
    [
        *(f"suggest {RANKER} -o papers/out.{suffix} papers" for suffix in ("csv", "jsonl", "xlsx", "run", "tsv.gz")),
        *(f"match {RANKER} -o papers/out.{suffix} papers" for suffix in ("tsv", "jsonl", "xlsx")),
        *(f"match {RANKER} -o out.{suffix} papers/p*" for suffix in ("xml", "pubtator", "json --format bioc-json")),
        *(f"convert -o all.{suffix} papers/p*" for suffix in ("jsonl", "csv", "xlsx", "txt --format libsvm")),
        *(f"genes {RANKER} --links links.tsv -o out.{suffix} papers/p*" for suffix in ("tsv", "jsonl", "xlsx")),
        *(
            f"evaluate {RANKER} --per-code c.{suffix} --qrels a -o b.txt papers/p*"
            for suffix in ("csv", "xlsx", "jsonl")
        ),
        f"evaluate {RANKER} -o out.json papers/p*",
        f"review {RANKER} -o out.html papers/p*",
        "train --method svm -o papers/model papers",
    ],
)
def test_a_command_runs_again_over_its_own_output(capfd, line):
    link_first_paper()
    assert main(expanded(line)) == 0
    said = capfd.readouterr()
    assert main(expanded(line)) == 0
    assert capfd.readouterr() == said


def test_the_svm_light_commands_keep_examples_and_models(refusal):
    for name in ("a.dat", "b.dat"):
        Path(name).write_text("# examples\n+1 1:1\n-1 2:1\n")
    for _ in range(2):
        assert learn.main(expanded("-a alphas a.dat model")) == learn.main(expanded("a.dat other")) == 0
        assert classify.main(expanded("-f 0 a.dat model scores")) == 0
    assert "not a model" in refusal("*.dat", learn.main)
    assert "two of the outputs" in refusal("-a new a.dat new", learn.main)
    assert "holds examples" in refusal("-a b.dat a.dat model", learn.main)
    assert "holds examples" in refusal("a.dat model b.dat", classify.main)
    assert "holds a model" in refusal("a.dat model other", classify.main)


@pytest.mark.parametrize(
    ("content", "held"),
    [
        ("document\tcode\tname\tdecision\n1\tA\ta\trejected\n", "a review's decisions"),
        ("!gaf-version: 2.2\n!generated-by: GOC\n", "annotations"),
        ("format-version: 1.2\n\n[Term]\nid: A:1\n", "a vocabulary"),
        ('<?xml version="1.0"?>\n<DescriptorRecordSet></DescriptorRecordSet>', "a vocabulary"),
        ("gene\tpmid\nTP53\t1234567\n", "a table"),
        ("TP53,1234567\nBRCA1,2345678\n", "a table"),
        ("code\tname\nA1\tapoptosis\n", "a table"),
    ],
)
def test_results_do_not_replace_curated_files_that_the_command_does_not_read(refusal, content, held):
    Path("mine.tsv").write_text(content)
    assert f"this holds {held}" in refusal(f"suggest papers {RANKER} -o mine.tsv")


@pytest.mark.parametrize("command", ["suggest", "match", "genes --links links.tsv"])
def test_a_workbook_of_results_among_the_documents_is_not_trained_on(refusal, command):
    link_first_paper()
    for _ in range(2):
        assert main(f"{command} papers {RANKER} -o papers/results.xlsx".split()) == 0
    assert "results.xlsx: this holds gofast's results" in refusal("train papers -q -o model.gofast")


def test_the_guard_does_not_load_numpy():
    Path("out.jsonl").write_text('{"id": "1", "title": "An earlier run"}\n')
    script = "import sys, gofast.cli; assert gofast.cli.main(sys.argv[1:]) == 0 and 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, "convert", "papers", "-o", "out.jsonl"], check=True)
