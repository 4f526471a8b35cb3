"""Both pages, in a real browser."""

import csv
import json

import pytest

from gofast import Document, Ranker, Vocabulary
from gofast.output.review import write_review
from gofast.vocabulary import Term

HOSTILE = "<button>Press</button> </script><script>alert(1)</script> <!-- $script"  # Readers remove tags such as b.
PAPERS = [
    {
        "id": "31000001",
        "title": "𝛼 and 𝛽 drive apoptosis",
        "abstract": "We saw 𝛾 foci. They lie in the nucleus.",
        "codes": ["GO:0006915", "GO:0005739"],
    },
    {"id": "=1+1", "title": HOSTILE, "abstract": "A marked kinase shows formula binding."},
    {"id": "__proto__", "title": "", "abstract": "Nothing of note."},
]


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "papers.jsonl"
    path.write_text("".join(f"{json.dumps(paper)}\n" for paper in PAPERS))
    return path


@pytest.fixture(scope="module")
def review(papers, ontology, run):
    run("review", papers, "--vocabulary", ontology, "--output", papers.with_name("batch.html"))
    return papers.with_name("batch.html").as_uri()


def row(page, name):
    return page.locator("#codes li").filter(has=page.locator(".name", has_text=name))


def export(page, path):
    with page.expect_download() as download:
        page.keyboard.press("e")
    download.value.save_as(path)
    return list(csv.reader(path.read_text().splitlines(), delimiter="\t"))


def test_suggestions_stand_beside_the_labels_with_their_evidence_and_links(page, review):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(review)
    statuses = [row(page, name).locator(".status").inner_text() for name in ("apoptotic", "nucleus", "mitochondrion")]
    assert statuses == ["agreed", "new", "missed"]
    # The Greek letters take two units each in JavaScript's strings, but one in gofast's offsets.
    assert page.locator("mark.match").all_inner_texts() == ["apoptosis", "nucleus"]
    row(page, "nucleus").locator(".name").click()
    assert page.locator("mark.chosen").all_inner_texts() == ["nucleus"]
    assert "".join(page.locator("mark.sentence").all_text_contents()) == "They lie in the nucleus."
    assert page.get_attribute("#source a", "href") == "https://pubmed.ncbi.nlm.nih.gov/31000001/"
    assert row(page, "nucleus").locator("a.code").get_attribute("href").endswith("0005634")
    assert requests == [review]


def test_decisions_survive_a_reload_and_amend_the_labels(page, review, papers, ontology, run, tmp_path):
    page.goto(review)
    for name, keys in {"nucleus": "a", "mitochondrion": "r", "apoptotic": "rku"}.items():
        row(page, name).locator(".name").click()
        page.keyboard.type(keys)
    page.reload()
    assert page.inner_text("#tally") == "1 of 3 documents · 1 accepted · 1 rejected"
    assert export(page, tmp_path / "decisions.tsv") == [
        ["document", "code", "name", "decision"],
        ["31000001", "GO:0005634", "nucleus", "accepted"],
        ["31000001", "GO:0005739", "mitochondrion", "rejected"],
    ]
    merged = run("convert", papers, "--annotations", tmp_path / "decisions.tsv", "--vocabulary", ontology).stdout
    assert sorted(json.loads(merged.splitlines()[0])["codes"]) == ["GO:0005634", "GO:0006915"]


def test_markup_stays_text_and_a_formula_stays_text(page, review, papers, run, tmp_path):
    page.goto(review)
    page.keyboard.press("n")
    assert page.text_content("#title") == HOSTILE
    assert "<img src=x onerror=alert(1)> kinase</script>" in page.locator(".name").all_inner_texts()
    assert page.locator("main img, #title button, #source a").count() == 0
    row(page, "SUM").locator(".accept").click()
    assert export(page, tmp_path / "out.tsv")[1] == ["'=1+1", "GO:0000002", '\'=SUM(A1), "quoted"', "accepted"]
    merged = run("convert", papers, "--annotations", tmp_path / "out.tsv").stdout
    assert json.loads(merged.splitlines()[1])["codes"] == ["GO:0000002"]


def test_two_tabs_share_their_decisions(page, review):
    other = page.context.new_page()
    page.goto(review)
    other.goto(review)
    other.keyboard.type("na")
    page.locator("#tally", has_text="1 accepted").wait_for()
    page.keyboard.type("r")
    other.locator("#tally", has_text="2 of 3 documents · 1 accepted · 1 rejected").wait_for()
    assert other.locator(".decided").count() == 2


def test_a_page_made_again_keeps_decisions_on_codes_that_it_no_longer_suggests(page, ontology, tmp_path):
    path, documents, ranker = tmp_path / "again.html", ["Apoptosis in the nucleus"], Ranker.load(ontology)
    write_review(path, documents, ranker)
    page.goto(path.as_uri())
    page.keyboard.type("ja")
    before = export(page, tmp_path / "before.tsv")
    write_review(path, documents, ranker, top=1)
    page.reload()
    assert len(before) == 2 and export(page, tmp_path / "after.tsv") == before
    write_review(path, ["Another text about the nucleus, also numbered 1"], ranker)
    page.reload()
    assert "0 accepted" in page.inner_text("#tally")


def test_decisions_follow_a_document_into_a_larger_batch_but_not_to_another_vocabulary(page, ontology, tmp_path):
    path, first, second = tmp_path / "page.html", Document("a", "Apoptosis"), Document("b", "The nucleus")
    write_review(path, [first], Ranker.load(ontology))
    page.goto(path.as_uri())
    page.keyboard.press("a")
    write_review(path, [second, first], Ranker.load(ontology))
    page.reload()
    assert page.inner_text("#tally") == "1 of 2 documents · 1 accepted · 0 rejected"
    page.keyboard.type("ng")  # From the last document, back round to the one with no decision.
    assert page.inner_text("#title") == "The nucleus"
    write_review(path, [first], Ranker(Vocabulary([Term("D017209", "Apoptosis", hierarchies=("G",))])))
    page.reload()
    assert "0 accepted" in page.inner_text("#tally")


def test_decisions_on_documents_without_ids_reach_them_and_no_others(page, run, tmp_path):
    old, new, model, table = (tmp_path / name for name in ("old.tsv", "new.tsv", "model.gofast", "decisions.tsv"))
    old.write_text("text\tcodes\nbile duct\tliver\nmitral valve\theart\n")
    new.write_text("text\tcodes\nvalve and urine\tkidney\n")
    run("train", old, "--output", model)
    run("review", new, "--model", model, "--output", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert row(page, "kidney").locator(".status").inner_text() == "missed"  # Though the model never met this code.
    row(page, "heart").locator(".accept").click()
    export(page, table)

    def labels(*files):
        return [
            json.loads(line)["codes"] for line in run("convert", *files, "--annotations", table).stdout.splitlines()
        ]

    assert labels(old, new) == [["liver"], ["heart"], ["kidney", "heart"]]
    assert labels(new) == [["kidney", "heart"]]
    assert labels(old) == [["liver"], ["heart"]]


@pytest.mark.parametrize(
    ("option", "shown"),
    [("--within", ["apoptotic process"]), ("--exclude", ["nucleus", "mitochondrion"])],
)
def test_a_code_that_is_left_out_is_neither_new_nor_missed(option, shown, page, papers, ontology, run, tmp_path):
    run("review", papers, "--vocabulary", ontology, option, "GO:0006915", "--output", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator(".name").all_inner_texts() == shown


def test_a_browser_that_cannot_store_says_so(page, review, tmp_path):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.goto(review)
    page.keyboard.press("a")
    assert "Export them" in page.inner_text("#alert")
    assert len(export(page, tmp_path / "out.tsv")) == 2


def test_2000_documents_are_filtered_with_only_one_drawn(page, ontology, tmp_path):
    documents = [Document(f"d{n}", f"Title {n}", "DNA repair in the nucleus. " * 40) for n in range(2000)]
    write_review(tmp_path / "large.html", documents, Ranker.load(ontology))
    page.goto((tmp_path / "large.html").as_uri())
    assert page.locator("*").count() < 2 * 2000 + 500
    page.keyboard.press("/")
    page.keyboard.insert_text("title 199")
    page.keyboard.press("Enter")
    page.keyboard.type("nan")
    assert page.inner_text("#title") == "Title 1991"
    assert page.inner_text("#tally").startswith("1 of 2,000 documents")


@pytest.mark.parametrize(
    ("documents", "cause"), [([], "no documents"), ([Document("1", "One"), Document("1", "Two")], "the id '1'")]
)
def test_a_batch_that_cannot_be_reviewed_writes_nothing(documents, cause, ontology, tmp_path):
    with pytest.raises(ValueError, match=cause):
        write_review(tmp_path / "page.html", documents, Ranker.load(ontology))
    assert list(tmp_path.iterdir()) == []


def test_the_servers_page_suggests_for_a_pasted_abstract(page, address):
    page.goto(address)
    page.fill("#new-title", HOSTILE)
    page.fill("#new-abstract", "A marked kinase drives apoptosis.")
    page.keyboard.press("Control+Enter")
    row(page, "apoptotic process").locator(".name").click()
    assert page.locator("mark.chosen").all_inner_texts() == ["apoptosis"]
    assert page.text_content("#title") == HOSTILE
    assert page.locator("main img, #title button").count() == 0


def test_a_rejected_code_is_not_offered_again(page, papers, ontology, run, tmp_path):
    (tmp_path / "decisions.tsv").write_text("document\tcode\tdecision\n31000001\tGO:0005634\trejected\n")
    options = ["--annotations", tmp_path / "decisions.tsv", "--output", tmp_path / "again.html"]
    run("review", papers, "--vocabulary", ontology, *options)
    page.goto((tmp_path / "again.html").as_uri())
    assert (row(page, "apoptotic").count(), row(page, "nucleus").count()) == (1, 0)
