import csv
import json
import subprocess
import sys

import bioc
import msgspec
import numpy as np
import pytest
from bioc import biocjson, pubtator

from gofast import Document, Matcher, Vocabulary
from gofast.cli import main
from gofast.output.matches import write_matches

DOCUMENTS = [
    Document("1", "β-cell apoptosis & <b>", "😀 The\x01 plasma\nmembrane | and\tnuclei."),
    Document("2", "Nothing", "here"),
    Document("3", abstract="A nucleolus."),
    Document("4", title="DNA repair"),
]
MENTIONS = [["apoptosis", "plasma membrane", "nuclei"], [], ["nucleolus"], ["DNA repair"]]


def written(documents, path):
    path.write_bytes(msgspec.json.Encoder().encode_lines(documents))
    return str(path)


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_match_writes_a_row_for_each_match_and_each_document(run, obo, tmp_path):
    source = written([Document("1", "Apoptosis", "In the nuclear envelope"), DOCUMENTS[1]], tmp_path / "in.jsonl")
    assert run("match", source, "--vocabulary", obo).stdout.splitlines() == [
        "document\tcode\tname\tsynonym\ttext\tstart\tend\tcost",
        "1\tGO:0006915\tapoptotic process\tapoptosis\tApoptosis\t0\t9\t0",
        "1\tGO:0005634\tnucleus\tnucleus\tnuclear\t17\t24\t1",
        "2" + "\t" * 7,
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["apoptosis", "nuclear", "plasma membrane"]),
        (["--max-cost", "0"], ["apoptosis", "plasma membrane"]),
        (["--synonyms", "none"], ["nuclear", "plasma membrane"]),
        (["--within", "BP"], ["apoptosis"]),
        (["--window", "1"], ["apoptosis", "nuclear", "membrane"]),
        (["--matcher", "exact"], ["apoptosis", "plasma membrane", "membrane"]),
    ],
)
def test_the_options_of_match(obo, tmp_path, options, expected):
    source, output = (
        written([Document("1", "apoptosis, nuclear, plasma membrane")], tmp_path / "in.jsonl"),
        tmp_path / "o.jsonl",
    )
    assert main(["match", source, "--vocabulary", str(obo), "-o", str(output), *options]) == 0
    assert [match["text"] for match in json.loads(output.read_text())["matches"]] == expected


@pytest.mark.parametrize("format", ["bioc", "bioc-json"])
def test_the_bioc_library_reads_what_is_written(obo, tmp_path, format):
    write_matches(Matcher.load(obo), DOCUMENTS, tmp_path / "out", format)
    collection = (biocjson if format == "bioc-json" else bioc.biocxml).loads((tmp_path / "out").read_text())
    bioc.validate(collection)  # Each annotation's text is at its offsets.
    found = [[a for passage in document.passages for a in passage.annotations] for document in collection.documents]
    assert [[" ".join(a.text.split()) for a in each] for each in found] == MENTIONS
    assert found[0][0].infons["identifier"] == "GO:0006915"


def test_pubtator_offsets_run_over_title_separator_and_abstract(obo, tmp_path):
    write_matches(Matcher.load(obo), [*DOCUMENTS, Document("a|b c", "nucleus")], tmp_path / "out.pubtator")
    documents = pubtator.loads((tmp_path / "out.pubtator").read_text())
    assert [document.pmid for document in documents] == ["1", "2", "3", "4", "a_b_c"]
    for document, expected in zip(documents, MENTIONS, strict=False):
        text = f"{document.title or ''} {document.abstract or ''}"
        assert (
            [text[a.start : a.end] for a in document.annotations] == [a.text for a in document.annotations] == expected
        )


def test_suggesting_from_a_compiled_vocabulary_needs_no_scipy(obo, tmp_path):
    words = ["suggest", written(DOCUMENTS, tmp_path / "in.jsonl"), "--vocabulary", str(obo), "--reasons"]
    program = f"import sys, gofast.cli; assert gofast.cli.main({words}) == 0; assert 'scipy' not in sys.modules"
    assert "GO:0005730" in subprocess.check_output([sys.executable, "-c", program], text=True)


def test_the_study_on_go_tells_each_aspect_its_number_of_codes(obo, papers, tmp_path):
    def study(documents, name, *more):
        source = written(documents, tmp_path / f"{name}.jsonl")
        assert main(["experiment", "ranker", source, "--vocabulary", str(obo), "-o", str(tmp_path / name), *more]) == 0
        return json.loads((tmp_path / name / "results.json").read_text())

    results = study(papers, "first", "--save-ranker", str(tmp_path / "ranker.json"))
    assert list(results["tables"]) == ["data", "table3", "table4", "table5", "sign_tests", "tuning"]
    assert [skipped["what"] for skipped in results["skipped"]] == ["Table 2"]
    assert [row["hierarchy"] for row in results["tables"]["data"]] == ["biological_process", "cellular_component"]
    rows = table(tmp_path / "first/table5.tsv")
    assert (rows[0]["paper_MAP"], rows[-1]["system"]) == ("0.0753", "gofast's default")
    assert all(row["MAP"] == row["P@1"] for row in rows)  # One code each, so one is given.
    assert float(rows[-2]["MAP"]) > 0.9 > float(rows[0]["MAP"])  # Refitting learns that the title decides.
    assert study(papers[::-1], "second")["tables"] == results["tables"]
    assert list(study(papers, "third", "--table", "3", "--hierarchy", "CC")["tables"]) == [
        "data",
        "table3",
        "sign_tests",
    ]
    assert (
        main(
            [
                "suggest",
                str(tmp_path / "first.jsonl"),
                "--vocabulary",
                str(obo),
                "--ranker",
                str(tmp_path / "ranker.json"),
                "-o",
                str(tmp_path / "out.tsv"),
            ]
        )
        == 0
    )


def test_the_study_tunes_on_no_test_label(obo, papers):
    from gofast.experiments.ranker.study import Settings, run_study, split

    flat = Vocabulary(msgspec.structs.replace(term, hierarchies=()) for term in Vocabulary.load(obo).values())
    test = {document.id for document in split(papers, flat, Settings())[1]}
    changed = [msgspec.structs.replace(each, codes=("GO:0005634",)) if each.id in test else each for each in papers]
    first, second = (run_study(documents, flat, Settings(tables=("2", "4"))).tables for documents in (papers, changed))
    assert first["tuning"] == second["tuning"] and first["table2"] != second["table2"]
    assert "paper_MAP" not in first["table2"].header


def test_the_saved_ranker_has_seen_none_of_the_studys_test_documents(obo, papers, tmp_path):
    from gofast.experiments.ranker.study import Settings, split

    test = {document.id for document in split(papers, Vocabulary.load(obo), Settings(hierarchies=("CC",)))[1]}
    changed = [msgspec.structs.replace(each, codes=("GO:0005634",)) if each.id in test else each for each in papers]
    for name, documents in {"first": papers, "second": changed}.items():
        source, saved = written(documents, tmp_path / f"{name}.jsonl"), str(tmp_path / f"{name}.json")
        options = ["--hierarchy", "CC", "--table", "3", "--save-ranker", saved, "-o", str(tmp_path / name)]
        assert main(["experiment", "ranker", source, "--vocabulary", str(obo), *options]) == 0
    assert (tmp_path / "first.json").read_text() == (tmp_path / "second.json").read_text()


def test_too_few_documents_for_the_study_are_refused(obo, papers, tmp_path, capsys):
    source = written(papers[:4], tmp_path / "in.jsonl")
    assert main(["experiment", "ranker", source, "--vocabulary", str(obo), "-o", str(tmp_path / "out")]) == 1
    assert "needs 10 labelled documents" in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", [["match"], ["suggest"], ["suggest", "--ranker", "paper-space"]])
def test_a_matrix_is_not_taken_for_text(obo, tmp_path, capsys, command):
    (tmp_path / "rows.txt").write_text("2 5 3\n0,1 0:1\n2 2:1\n")
    assert main([*command, str(tmp_path / "rows.txt"), "--vocabulary", str(obo), "-o", str(tmp_path / "out")]) == 1
    assert "not text" in capsys.readouterr().err


def test_texts_may_be_numpys_strings(obo, tmp_path):
    for name, texts in {"array.tsv": np.array(["the nucleus"]), "list.tsv": ["the nucleus"]}.items():
        write_matches(Matcher.load(obo), texts, tmp_path / name)
    assert "\tnucleus\t4\t11\t" in (tmp_path / "array.tsv").read_text() == (tmp_path / "list.tsv").read_text()
