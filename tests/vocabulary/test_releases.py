"""Obsolete labels and changed vocabularies, from the command line."""

import csv
import io
import json

import pytest

NAMES = ["nucleus", "ribosome", "vacuole", "flagellum", "chloroplast"]


def stanza(number, *lines):
    return "\n".join(["[Term]", f"id: GO:000000{number}", *lines, "namespace: cellular_component", "", ""])


LIVE = [stanza(number, f"name: {name}") for number, name in enumerate(NAMES)]
OBSOLETE = [
    stanza(7, "name: obsolete a", "is_obsolete: true", "replaced_by: GO:0000000"),
    stanza(8, "name: obsolete b", "is_obsolete: true", "consider: GO:0000001"),
]


@pytest.fixture(scope="module")
def trained(run, tmp_path_factory):
    """A folder with a model of the first four terms, and what training printed."""
    folder = tmp_path_factory.mktemp("releases")
    labels = [[7, 8], [1], [2], [3]]
    papers = [
        {"id": f"p{copy}{i}", "title": f"{NAMES[i]} study {copy}", "codes": [f"GO:000000{n}" for n in labels[i]]}
        for i in range(4)
        for copy in range(3)
    ]
    (folder / "papers.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    (folder / "old.obo").write_text("".join(LIVE[:4] + OBSOLETE))
    return folder, run(
        "train", "papers.jsonl", "--vocabulary", "old.obo", "--method", "svm", "--output", "model", cwd=folder
    ).stderr


def suggest(run, folder, *options):
    done = run("suggest", "papers.jsonl", "--model", "model", *options, cwd=folder)
    rows = csv.DictReader(io.StringIO(done.stdout), delimiter="\t")
    return {(row["document"], row["code"]): row["score"] for row in rows}, done.stderr


def test_obsolete_labels_are_reported_and_never_predicted(run, trained):
    folder, printed = trained
    assert "GO:0000007 to GO:0000000" in printed
    assert "GO:0000008 (consider GO:0000001)" in printed
    assert {code for _, code in suggest(run, folder)[0]} == {f"GO:000000{number}" for number in range(4)}


def test_surviving_terms_keep_their_scores_when_one_is_added_one_removed_and_the_file_reordered(run, trained):
    folder, _ = trained
    (folder / "new.obo").write_text("".join(LIVE[number] for number in (4, 3, 0, 1)))
    before, _ = suggest(run, folder)
    after, printed = suggest(run, folder, "--vocabulary", "new.obo")
    assert after == {pair: score for pair, score in before.items() if pair[1] != "GO:0000002"}
    assert "3 kept, 0 merged, 0 replaced, 1 retired, 1 new" in printed
