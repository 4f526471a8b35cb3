import gzip
import json
import resource
import subprocess
import sys

import pytest
from documents.layouts import article, article_set, deletion, json_lines, medline

from gofast import Document, read_documents
from gofast.output.documents import write_documents

PAPERS = [
    Document(
        "1", "=1+1", '-5 "mg", at once', 1979, ("Liver", "Lymphoma, B-Cell"), "1979-06", "Gut", ("Liver",), ("2,4-D",)
    ),
    Document("2", "SEPT2", "", 1980, journal="Cell"),
]


@pytest.mark.parametrize("name", ["out", "out.jsonl.gz", "out.tsv", "out.csv.xz", "out.xlsx"])
def test_what_is_written_reads_back(tmp_path, name):
    write_documents(PAPERS, tmp_path / name)
    assert list(read_documents(tmp_path / name)) == PAPERS


def test_compressed_standard_input_is_joined_to_a_vocabulary(run, write):
    vocabulary = write("ui\tname\nD008099\tLiver\nD016393\tLymphoma, B-Cell\n")
    done = run("convert", "-", "--vocabulary", vocabulary, input=gzip.compress(medline(PAPERS).encode()), text=False)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["codes"], first["major"]) == (["D008099", "D016393"], ["D008099"])
    assert second.pop("pmid") == "2"
    assert second == {"id": "2", "title": "SEPT2", "abstract": "", "year": 1980, "codes": [], "journal": "Cell"}


def test_an_update_can_come_through_a_pipe(run, write):
    done = run("convert", write(article_set(article(1), article(2))), "-", input=article_set(deletion(1)))
    assert json.loads(done.stdout)["id"] == "2"
    assert "1 deleted" in done.stderr


@pytest.mark.parametrize("content", ["", json_lines(PAPERS)[:-9]])
def test_bad_input_leaves_the_old_output(run, write, content):
    output = write("old", "out.jsonl")
    assert run("convert", write(content), "--output", output, status=1).stderr.count("\n") == 1
    assert output.read_text() == "old"


def test_an_input_is_not_written_over(run, write):
    path = write("id,text,notes\n1,A,mine\n", "papers.csv")
    assert "one of the inputs" in run("convert", path, "--output", path, status=1).stderr
    assert "mine" in path.read_text()


def test_a_closed_pipe_ends_quietly(write):
    paths = [
        write(article_set(*(article(start + pmid) for pmid in range(12_000))), f"{start}.xml") for start in (1, 20_000)
    ]
    words = [sys.executable, "-m", "gofast", "convert", "--threads", "2", *paths]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "1"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_full_disk_names_the_output_and_keeps_the_old_one(run, write):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    source, old = write('{"text": "' + "word " * 100 + '"}'), write("old", "out.jsonl")
    done = run("convert", source, "--output", old, status=1, preexec_fn=limit_files)
    assert done.stderr == f"gofast: {old}: File too large\n"
    assert {path.name for path in old.parent.iterdir()} == {"input", "out.jsonl"}
    assert old.read_text() == "old"
    with old.open("wb") as redirected:
        options = {"capture_output": False, "stdout": redirected, "stderr": subprocess.PIPE}
        done = run("convert", source, status=1, preexec_fn=limit_files, **options)
    assert done.stderr == "gofast: standard output: File too large\n"


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_only_what_is_called_a_pmid_is_saved_as_one(run, write, suffix):
    source = write("pmid,id,text\n11,a,A\n,12,B\n,PMID: 13,C\nunknown,,D\n", "papers.csv")
    run("convert", source, "--output", saved := source.with_name(f"saved.{suffix}"))
    found = [(document.id, document.pmid) for document in read_documents(saved)]
    assert found == [("11", "11"), ("12", None), ("13", "13"), ("unknown", None)]
