import csv
import gzip
import json
import shutil
from pathlib import Path

import pytest

from gofast.cli import main
from gofast.cli.demo import SAMPLE

TEST, TERMS = SAMPLE / "test.jsonl", SAMPLE / "terms.obo"


@pytest.fixture(scope="module")
def demo(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, run("demo", "--keep", folder).stdout


@pytest.fixture
def model(demo):
    return demo[0] / "demo.gofast"


@pytest.fixture
def gofast(capfd):
    """Runs a command in this process, which is quicker, and returns its output or its complaint."""

    def command(*words, status=0):
        assert main([*map(str, words)]) == status
        return capfd.readouterr()[status]

    return command


def test_the_demo_says_what_its_sample_is_and_finds_the_right_codes(demo):
    assert "model-written and model-labelled" in demo[1]
    assert "GO:0006915\tapoptotic process" in demo[1]
    assert float(demo[1].split("micro")[1].split()[2]) > 0.7  # Its F1


def test_the_demo_leaves_a_folder_in_use_alone(gofast, demo):
    assert "not empty" in gofast("demo", "--keep", demo[0], status=1)


def test_suggest_reads_standard_input_and_keeps_the_order(run, model):
    text = '{"id": "b", "title": "Caspases in apoptosis"}\n{"id": "a", "title": ""}\n'
    lines = run("suggest", "-", "--model", model, "--top", 1, input=text).stdout.splitlines()
    assert [line.split("\t")[:2] for line in lines] == [["document", "code"], ["b", "GO:0006915"], ["a", ""]]


def test_suggest_maps_onto_a_slim_file(gofast, model, tmp_path):
    terms = "[Term]\nid: GO:0043226\nname: organelle\n\n[Term]\nid: GO:0008150\nname: biological_process\n"
    (tmp_path / "slim.obo").write_text(f"format-version: 1.2\n\n{terms}")
    words = "suggest", SAMPLE / "new.jsonl", "--model", model, "--slim", tmp_path / "slim.obo"
    rows = list(csv.DictReader(gofast(*words, "--format", "CSV").splitlines()))
    assert [(row["name"], row["via"]) for row in rows] == [("organelle", "GO:0005739"), ("organelle", "GO:0005634")]


def test_the_ranker_shows_the_matched_phrase_unasked(gofast):
    output = gofast("suggest", SAMPLE / "new.jsonl", "--vocabulary", TERMS, "--format", "jsonl")
    found = {s["code"]: s for s in json.loads(output.splitlines()[0])["suggestions"]}
    assert found["GO:0006915"]["matched"] == "apoptosis"


@pytest.mark.parametrize("command, option", [("suggest", "--slim"), ("suggest", "--ranker"), ("review", "--ranker")])
def test_no_file_that_an_option_names_is_replaced(gofast, tmp_path, command, option):
    (named := tmp_path / "named.tsv").write_text("kept")
    assert "one of the inputs" in gofast(command, TEST, "--vocabulary", TERMS, option, named, "-o", named, status=1)


def test_a_review_page_goes_where_other_outputs_do(gofast, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gofast("review", TEST, "--model", model, "-o", "review.gz")
    assert (
        gofast("review", TEST, "--model", model, "-o", "-") == gzip.decompress(Path("review.gz").read_bytes()).decode()
    )
    assert not Path("-").exists()


def test_a_broken_input_leaves_no_output_and_an_input_is_never_replaced(gofast, model, tmp_path):
    documents = shutil.copyfile(TEST, tmp_path / "papers.jsonl")
    for command in ("suggest", "evaluate"):
        assert "one of the inputs" in gofast(command, documents, "--model", model, "-o", documents, status=1)
    documents.write_text(TEST.read_text() + '{"id": ')
    assert "line 19" in gofast("suggest", documents, "--model", model, "-o", tmp_path / "out.tsv", status=1)
    assert list(tmp_path.iterdir()) == [documents]


def test_evaluate_gives_saved_suggestions_the_figures_of_their_model(gofast, model, tmp_path):
    gofast("suggest", TEST, "--model", model, "--top", 20, "-o", tmp_path / "s.tsv")
    files = "--per-code", tmp_path / "codes.csv", "--qrels", tmp_path / "qrels"
    direct = json.loads(gofast("evaluate", TEST, SAMPLE / "train.jsonl", "--model", model, "--json", *files))
    saved = json.loads(gofast("evaluate", TEST, "--suggestions", tmp_path / "s.tsv", "--json"))
    assert direct["left_out"] == {"trained_on": 54}
    assert [direct[name] for name in ("documents", "micro_f1", "MAP@15")] == [18, saved["micro_f1"], saved["MAP@15"]]
    assert len((tmp_path / "qrels").read_text().splitlines()) == direct["labels"]
    assert "GO:0006915,apoptotic process,3," in (tmp_path / "codes.csv").read_text()


def test_folds_and_the_ranker_beat_the_commonest_codes(gofast):
    for words in (["--folds", 3], []):
        report = json.loads(gofast("evaluate", SAMPLE / "train.jsonl", "--vocabulary", TERMS, "--json", *words))
        assert report["documents"] == 54
        assert report["P@1"] > 2 * report["commonest"]["P@1"]


def test_a_split_by_date_tests_on_the_later_documents(gofast, tmp_path):
    parts = ((SAMPLE / "train.jsonl", 2019), (TEST, 2020))
    records = [json.loads(line) | {"year": year} for path, year in parts for line in path.read_text().splitlines()]
    (tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert gofast("evaluate", tmp_path / "all.jsonl", "--split-date", 2020).startswith("18 documents")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "say what to evaluate"),
        (["--model", "m", "--folds", 2], "choose one"),
        (["--folds", 2, "--split-date", 2020], "choose one"),
        (["--folds", 2, "--min-score", 1], "--suggestions"),
        (["--model", "m", "--threshold", 0], "nothing is trained"),
        (["--folds", 2, "--relaxed"], "hierarchy"),
    ],
)
def test_evaluate_refuses_options_that_do_not_go_together(gofast, words, message):
    assert message in gofast("evaluate", TEST, *words, status=1)


def test_a_missing_offset_is_empty(gofast, tmp_path):
    (tmp_path / "a.txt").write_text("The repair that these cells make of their broken chromosomal DNA is slow.")
    words = "suggest", tmp_path / "a.txt", "--vocabulary", TERMS, "--top", "1", "--output"
    gofast(*words, tmp_path / "a.jsonl")
    [found] = json.loads((tmp_path / "a.jsonl").read_text())["suggestions"]
    assert (found["matched"], found["start"], found["end"], found["sentence_start"]) == ("repair; DNA", None, None, 0)
