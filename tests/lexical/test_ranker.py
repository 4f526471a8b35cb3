import math
import os
import random
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from gofast import Document, InputError, Matcher, Ranker, Vocabulary
from gofast._core.match import sentences
from gofast._core.text import stem
from gofast.features import STOP_WORDS
from gofast.io.archive import Archive, write_archive
from gofast.lexical import RANKERS, FusionSettings, Signals, tune
from gofast.lexical.ranker.noun_phrases import noun_phrases
from gofast.lexical.settings import save_settings
from gofast.vocabulary import Term


@pytest.fixture(scope="module")
def go(obo):
    return Vocabulary.load(obo)


def codes(ranker, text, top=None):
    return [suggestion.code for suggestion in ranker.suggest([text], top)[0]]


def papers_scores(go, settings, text):
    """Equations 1 and 2, an entry at a time, with ltc.atn."""

    def counts(string):
        return Counter(stem(word) for word in re.findall(r"[^\W_]+", string.lower()) if word not in STOP_WORDS)

    entries = [(t.code, s) for t in go.suggestible.values() for s in (t.name, *(each.text for each in t.synonyms))]
    frequencies = Counter(word for _, string in entries for word in counts(string))
    idf = {word: math.log(len(entries) / frequency) for word, frequency in frequencies.items()}
    query = {word: count for word, count in counts(text).items() if word in idf}
    longest = max(len(re.findall(r"\w+", string)) for _, string in entries)
    scores = {}
    for code, string in entries:
        weights = {word: (1 + math.log(count)) * idf[word] for word, count in counts(string).items()}
        score = sum(
            weight * (0.5 + 0.5 * query[word] / max(query.values())) * idf[word]
            for word, weight in weights.items()
            if word in query
        ) / math.hypot(*weights.values())
        words = len(re.findall(r"\w+", string))
        matches = Matcher(Vocabulary([Term(code, string)]), "paper").find(text) if settings.modules == "both" else []
        if matches:
            score *= math.log(len(string) * max(words, 3) * settings.k)
        if settings.noun_phrases and not any(m.cost < 2 and (m.start, m.end) in noun_phrases(text) for m in matches):
            score /= max(longest - words, 1)
        if score > 0:
            scores[code] = max(score, scores.get(code, 0))
    return scores


@pytest.mark.parametrize("name", ["paper", "paper-fusion", "paper-space"])
def test_the_fusion_follows_the_papers_equations(go, papers, name):
    settings = replace(RANKERS[name], k=5.0)
    texts = [paper.text for paper in papers[:25]] + ["Repair of the nucleus, a nucleus, in a mitotic cycle."]
    for text, suggestions in zip(texts, Ranker(go, settings).suggest(texts, 20), strict=True):
        assert {each.code: each.score for each in suggestions} == pytest.approx(papers_scores(go, settings, text), 1e-5)


def test_many_synonyms_of_one_code_do_not_crowd_out_the_others():
    from gofast.vocabulary import Synonym

    crowd = Term("1", "liver", tuple(Synonym("liver" + " of" * i) for i in range(1, 40)))
    terms = Vocabulary([crowd, Term("2", "liver cyst rupture"), Term("3", "heart")])
    assert codes(Ranker(terms, FusionSettings(modules="space", noun_phrases=False, assigned=0)), "liver", 2) == [
        "1",
        "2",
    ]


def test_the_matcher_alone_ranks_by_cost_then_length(go):
    ranked = codes(Ranker(go, "paper-matcher"), "The nucleus, the plasma membrane, and DNA damage repair")
    assert ranked == ["GO:0005886", "GO:0016020", "GO:0005634", "GO:0006281"]


def test_noun_phrases():
    text = "Cystic fibrosis of the liver was studied."
    assert {text[a:b] for a, b in noun_phrases(text)} >= {"Cystic fibrosis", "liver", "Cystic fibrosis of the liver"}
    assert "fibrosis" not in {text[a:b] for a, b in noun_phrases(text)}


@pytest.mark.parametrize("name", RANKERS)
def test_a_documents_suggestions_depend_on_nothing_else(go, papers, name, tmp_path):
    ranker, texts = Ranker(go, name), [*papers[:20], "", "zzz", "the"]
    together = ranker.suggest(texts, explain=True, threads=3)
    assert together == [ranker.suggest([text], explain=True, threads=1)[0] for text in texts]
    assert all(together[:20]) and together[20:] == [[], [], []]
    assert [each[:2] for each in together] == ranker.suggest(texts, 2, explain=True)
    write_archive(tmp_path / "ranker", "test", 1, None, ranker.parts())
    assert Ranker.from_archive(Archive(tmp_path / "ranker", "test", 1)).suggest(texts, explain=True) == together


@pytest.mark.parametrize("name", RANKERS)
def test_obsolete_terms_roots_and_grouping_terms_are_never_suggested(go, name):
    suggested = codes(Ranker(go, name), "aging, a biological process and the mitotic cell cycle")
    assert suggested[0] == "GO:0000278" and not {"GO:0007568", "GO:0008150", "GO:0007049"} & set(suggested)


def test_the_title_and_repeats_count(go):
    def score(title, abstract):
        suggestions = Ranker(go).suggest([Document("1", title, abstract)])[0]
        return next(each.score for each in suggestions if each.code == "GO:0005730")

    once = score("Apoptosis", "In the nucleolus.")
    assert score("Apoptosis and the nucleolus", "In it.") > once
    assert score("Apoptosis", "In the nucleolus, the nucleolus and the nucleolus.") > once


def test_every_suggestion_has_its_evidence(go):
    document = Document(
        "1", "A study", "Smith et al. (E. coli) began. Nuclei swelled. A strand had a break, then repair."
    )
    details = {each.code: each.details for each in Ranker(go).suggest([document], explain=True)[0]}
    nucleus, repair = details["GO:0005634"], details["GO:0006302"]
    assert (nucleus["matched"], nucleus["sentence"]) == ("Nuclei", "Nuclei swelled.")
    assert document.text[nucleus["start"] : nucleus["end"]] == "Nuclei"
    assert (repair["matched"], repair["start"]) == ("strand; break; repair", None)
    for each in details.values():
        assert each["matched"] and document.text[each["sentence_start"] : each["sentence_end"]] == each["sentence"]


def test_scattered_words_are_listed_in_the_order_of_the_text():
    ranker = Ranker(Vocabulary([Term("1", "cell wall"), Term("2", "liver")]))
    (found,) = ranker.suggest(["Subcellular parts of the wall around a cell"], explain=True)[0]
    assert found.details["matched"] == "wall; cell"


def test_evidence_for_pairs_that_have_none(go):
    ranker = Ranker(go)
    details = ranker.evidence(
        [Document("1"), Document("2", "nucleus")], [0, 1, 1], [0, -1, ranker.codes.index("GO:0006281")]
    )
    assert {name: set(values) for name, values in details.items()} == {
        name: {""} if name in ("matched", "sentence") else {-1} for name in details
    }


def test_sentences():
    text = "Title\fSmith et al. (E. coli) grew 1.5 cm. p53 rose? Yes.\n\nnext " + "word " * 500
    found = [text[start:end] for _, start, end in sentences([text])]
    assert found[:4] == ["Title", "Smith et al. (E. coli) grew 1.5 cm.", "p53 rose?", "Yes."]
    assert max(map(len, found)) <= 600 and " ".join(found[4:]).split() == ["next"] + ["word"] * 500


def test_sentences_agree_with_their_rules_as_patterns():
    abbreviations = r"(?<!\b[A-Z]\.)(?<!\bal\.)(?<!\bvs\.)(?<!\bFig\.)(?<!\be\.g\.)(?<!\bi\.e\.)"
    end = re.compile(rf"""[.!?]{abbreviations}["')\]]{{0,3}}(?=\s+["(\[]?\w?[A-Z0-9])|[。\f]|\n[ \r]{{0,3}}\n""")
    passage = re.compile(r"\S(?:.{0,598}\S(?!\S)|\S{0,599})", re.DOTALL)
    rng, parts = random.Random(0), [*'....   \n\n\f\r!?"()。Aaé7', "al", "Fig", "e.g", "x" * 299, "😀"]
    texts = ["".join(rng.choices(parts, k=rng.randrange(40))) for _ in range(3000)]
    assert sentences(texts).tolist() == [
        [number, *found.span()]
        for number, text in enumerate(texts)
        for span in pairwise([0, *(each.end() for each in end.finditer(text)), len(text)])
        for found in passage.finditer(text, *span)
    ]


def test_signals_agree_with_the_scores(go, papers):
    ranker = Ranker(go)
    signals, scores = ranker.signals(papers), ranker.score(papers, 20)
    order = np.lexsort((scores.columns, scores.rows))
    assert np.array_equal(signals.columns, scores.columns[order]) and np.array_equal(
        signals.scores, scores.values[order]
    )
    assert np.array_equal(scores.assigned, scores.values >= ranker.threshold)
    in_title = signals.values[Signals.NAMES.index("in_title")] > 0
    assert [ranker.codes[column] for column in signals.columns[in_title]] == [paper.codes[0] for paper in papers]


@pytest.mark.parametrize(
    ("within", "expected"),
    [("CC", {"GO:0005634"}), ("tiny", {"GO:0005634", "GO:0006915"}), ("GO:0006281", {"GO:0006281", "GO:0006302"})],
)
def test_within_an_aspect_a_slim_or_a_branch(go, within, expected):
    assert set(codes(Ranker(go, within=[within]), "Apoptosis and DNA repair in the nucleus")) == expected


@pytest.mark.parametrize("names", [["asthma"], ["WHO"], ["asthma", "", "+", "heart failure"]])
def test_the_smallest_vocabularies_work(names):
    terms = Vocabulary(Term(str(i), text) for i, text in enumerate(names))
    (suggestion,) = Ranker(terms).suggest([f"On {names[0]}"], explain=True)[0]
    assert (suggestion.code, suggestion.assigned, suggestion.details["matched"]) == ("0", True, names[0])


def test_tuning_learns_what_the_labels_favour(go, papers, tmp_path):
    last = [replace(paper, codes=(Matcher(go).find(paper)[-1].code,)) for paper in papers]
    save_settings(tune(go, last[:60]), tmp_path / "tuned.json")

    def right(ranker):
        return sum(codes(ranker, paper, 1) == list(paper.codes) for paper in last[60:])

    assert right(Ranker(go, str(tmp_path / "tuned.json"))) >= right(Ranker(go)) + 8
    assert tune(go, papers, "paper-fusion").weighting.count(".") == 1
    by_name = [replace(paper, codes=(go.name(paper.codes[0]),)) for paper in papers]
    assert tune(go, by_name) == tune(go, papers)
    with pytest.raises(InputError, match="no document has a code"):
        tune(go, [Document("1", "nucleus")])


@pytest.mark.parametrize("kind", [Matcher, Ranker])
def test_the_compiled_copy_is_reused_but_never_stale(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("GOFAST_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "codes.tsv"
    path.write_text("code\tname\nA\tasthma\nB\tgout\n")
    assert kind.load(path).names == ["asthma", "gout"]
    with monkeypatch.context() as patch:
        patch.setattr(Vocabulary, "load", None)
        assert kind.load(path).names == ["asthma", "gout"]
    status = path.stat()
    path.write_text("code\tname\nA\tasthma\nB\tacne\n")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert kind.load(path).names == ["asthma", "acne"]
    assert kind.load(path, within=["B"]).names == ["acne"]
    for kept in (tmp_path / "cache").rglob("*/*"):
        kept.write_bytes(kept.read_bytes().replace(b"acne", b"acme"))
    assert kind.load(path).names == ["asthma", "acne"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"weighting": "ltc"}, "two SMART"), ({"weighting": "ltc.xyz"}, "three letters"), ({"k": 0}, "k must be")],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        FusionSettings(**changes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CD4- T cells", {"CD4- T cell"}),
        ("T cells that were CD4(+)", {"CD4+ T cell"}),
        ("T cells that were CD4+ or CD4(-)", {"CD4+ T cell", "CD4- T cell"}),
        ("T cells with CD4", {"CD4+ T cell", "CD4- T cell"}),
        ("Gram-positive cocci and other bacteria", {"Gram-Positive Bacteria"}),
    ],
)
def test_shared_words_do_not_propose_a_term_with_the_other_sign(text, expected):
    names = ["CD4+ T cell", "CD4- T cell", "Gram-Positive Bacteria", "Gram-Negative Bacteria"]
    ranker = Ranker(Vocabulary(Term(name, name) for name in names))
    assert {each.name for each in ranker.suggest(["CD4+", text, "CD4-"])[1]} == expected


def test_check_tags_are_suggested_from_their_cues():
    mesh = Vocabulary([Term("D006801", "Humans"), Term("D000818", "Animals"), Term("D001249", "Asthma")])
    found = Ranker(mesh).suggest(["Asthma in patients"], explain=True)[0]
    assert {each.name: each.details["matched"] for each in found} == {"Asthma": "Asthma", "Humans": "patients"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Asthma in patients", {"Female", "Male"}),
        ("The patients were women", {"Female"}),
        ("Pregnant patients", {"Female"}),
        ("Male patients", {"Male"}),
        ("The patients were men and women", {"Female", "Male"}),
    ],
)
def test_patients_are_of_both_sexes_unless_only_one_is_named(text, expected):
    ranker = Ranker(Vocabulary([Term("D005260", "Female"), Term("D008297", "Male")]))
    assert {each.name for each in ranker.suggest(["Men", text, "Women"])[1]} == expected
