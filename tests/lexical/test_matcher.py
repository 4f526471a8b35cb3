import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gofast import Document, InputError, Matcher
from gofast.lexical import MatchSettings
from gofast.vocabulary import Synonym, Term, Vocabulary


def vocabulary(*names):
    return Vocabulary(Term(name, name) for name in names)


def found(names, text, settings="default"):
    return [(m.code, text[m.start : m.end], m.cost) for m in Matcher(vocabulary(*names), settings).find(text)]


@pytest.mark.parametrize(
    ("term", "text", "cost"),
    [
        ("cell cycle", "cell division cycle", 1),
        ("cell cycle", "cell of the cycle", 2),
        ("programmed cell death", "programmed death", 2),
        ("phosphorylation", "phosphorilation", 1),
        ("phosphorylation", "phosphorlyation", 1),
        ("apoptosis", "apoptsis", 1),
        ("acetylcholine", "acetycholine", 1),
        ("ophthalmic", "opthalmic", 1),
        ("synapse", "synaptic", 1),
        ("Antibody", "antibodies", 0),
        ("viruses", "virus", 0),
        ("nucleus", "nuclei", 0),
        ("Mitochondria", "mitochondrion", 0),
        ("mitosis", "mitoses", 0),
        ("Mice", "mouse", 0),
        ("Leukemia, Myeloid, Acute", "acute myeloid leukaemia", 0),
        ("Leukemia, Myeloid", "leukemia, myeloid", 0),
        ("diarrhea", "diarrhoea", 0),
        ("tumor", "Tumours", 0),
        ("muscle fiber", "muscle fibres", 0),
        ("cell signaling", "cell signalling", 0),
        ("NF-kappa B", "NF-κB", 0),
        ("NF-κB", "NFkappaB", 0),
        ("TGF-beta 1", "TGFβ1", 0),
        ("IL-2", "IL2", 0),
        ("CD4+ T cell", "CD4(+) T cells", 0),
        ("CD4+ T cell", "CD4 T cells", 0),
        ("CD4+ T cell", "CD4-positive T cells", 1),
        ("CD4+ T cell", "CD4+ CD8- T cells", 1),
        ("CD4- T cell", "CD4− T cells", 0),
        ("Na+-K+ ATPase", "Na-K-ATPase", 0),
        ("Na(+)-Cl(-) symporter", "Na+/Cl- symporter", 0),
        ("Ca(2+) pump", "Ca2+-pump", 0),
        ("Diabetes Mellitus, Type 2", "type II diabetes mellitus", 0),
        ("collagen type I", "collagen type 1", 0),
        ("IL-4", "IL-2 and 4", 2),
        ("caspase 7", "caspase-3/7", 1),
        ("Crohn's disease", "Crohn disease", 0),
        ("Crohn’s disease", "Crohns disease", 0),
        ("T-cell receptor", "T‑cell–receptor", 0),
        ("E. coli", "E coli", 0),
        ("Sjögren syndrome", "Sjogren syndrome", 0),
        ("eye development", "development of the eye", 1),
        ("protein kinase activity", "protein kinase", 0),
        ("apoptosis", "apoptotic", 1),
        ("nucleus", "nuclear", 1),
        ("phosphorylation", "phosphorylated", 1),
        ("DNA repair", "dna repair", 0),
        ("MAP", "MAPs", 0),
        ("A band", "A band", 0),
        ("one two three four five six seven", "one two three four five six seven", 0),
        ("细胞凋亡", "细胞凋亡", 0),
    ],
)
def test_a_variant_is_found_at_its_cost(term, text, cost):
    assert found([term], f"See {text}.") == [(term, text, cost)]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("hypertension", "hypotension"),
        ("hypotension", "hypertension"),
        ("symmetrical", "asymmetrical"),
        ("microphage", "macrophage"),
        ("adduction", "abduction"),
        ("methylation", "demethylation"),
        ("demethylation", "dimethylation"),
        ("intracellular", "intercellular"),
        ("osteoblast", "osteoclast"),
        ("galactose", "galactase"),
        ("transfection", "transection"),
        ("estivation", "estimation"),
        ("neuroregeneration", "neurodegeneration"),
        ("cardiotonic", "cardiotoxic"),
        ("depletion", "deletion"),
        ("liability", "lability"),
        ("Marasmius", "marasmus"),
        ("metaphysics", "metaphysis"),
        ("hydrolase", "hydrolyse"),
        ("pyroptosis", "proptosis"),
        ("addiction", "addition"),
        ("deceased", "decreased"),
        ("stimulation", "simulation"),
        ("selectin", "selection"),
        ("ribonucleotide", "ribonucleoside"),
        ("constriction", "construction"),
        ("lactation", "lactate"),
        ("Missions", "missing"),
        ("Mentum", "mental"),
        ("synapsis", "synapses"),
        ("synapsis", "synaptic"),
        ("interleukin12", "interleukin13"),
        ("interleukin 2 receptor complex", "interleukin receptor complex"),
        ("chromosome 21", "chromosome 2"),
        ("IL-1", "IL-6 (1)"),
        ("IL-1", "IL-6 at 1 h"),
        ("cytokine", "cytokina"),
        ("CD", "CD4"),
        *[("CD4+ T cell", f"CD4{sign} T cells") for sign in ("-", "−", "–", "⁻", "(-)", "(−)", "-negative", "- CD8+")],
        *[("CD4- T cell", f"CD4{sign} T cells") for sign in ("+", "⁺", "(+)", " positive")],
        ("CD4-positive T cell", "CD4- T cells"),
        ("CD4+CD25+ T cell", "CD4-CD25+ T cells"),
        ("CD4+CD25+ T cell", "CD4+CD25- T cells"),
        ("Rh+", "Rh-"),
        ("p53-/- mouse", "p53+/- mice"),
        ("p53+/+ mouse", "p53+/- mice"),
        ("(+)-menthol", "(-)-menthol"),
        ("(+)-menthol", "of (+/-)-menthol"),
        ("type 2 diabetes", "type I diabetes"),
        ("cell cycle", "cell of all the cycle"),
        ("cell cycle", "cycle"),
        ("cell cycle", "in the cell. Cycle"),
        ("cell cycle", "cell\n\ncycle"),
        ("A band", "band"),
        ("A band", "a band"),
        ("MAP", "we map genes"),
        ("NO", "no change"),
        ("cAMP", "CAMP"),
        ("News", "new"),
        ("Methods", "METHODS: We did."),
    ],
)
def test_another_meaning_is_not_found(term, text):
    assert found([term], text) == []


def test_a_word_of_the_vocabulary_is_no_slip_for_another():
    assert found(["Brucellus"], "brucelus") == [("Brucellus", "brucelus", 1)]
    assert found(["Brucellus", "infantile brucelus"], "brucelus") == []


def test_each_sign_finds_its_own_term():
    names = ["CD4+ T cell", "CD4- T cell"]
    assert [code for code, *_ in found(names, "CD4- T cells, CD4+ T cells")] == names[::-1]
    both = Matcher(Vocabulary([Term("1", names[0], (Synonym(names[1]),))]))
    assert [match.synonym for match in both.find("CD4- T cells, CD4+ T cells")] == names[::-1]


def test_the_papers_settings():
    assert found(["diarrhea"], "diarrhoea", "paper") == [("diarrhea", "diarrhoea", 1)]
    assert found(["mitotic cell cycle"], "cell cycle", "paper") == [("mitotic cell cycle", "cell cycle", 2)]
    assert found(["b c d e f g h"], "b c d e f g h", "paper") == []
    assert [code for code, *_ in found(["cystic fibrosis", "fibrosis"], "cystic fibrosis", "paper")] == [
        "cystic fibrosis",
        "fibrosis",
    ]
    assert found(["cystic fibrosis", "fibrosis"], "cystic fibrosis") == [("cystic fibrosis", "cystic fibrosis", 0)]


@pytest.mark.parametrize("before", ["\u2003", "é ", "😀😀 ", "İ ß ﬁ ", "\ud800 ", "\0"])
def test_offsets_count_characters(before):
    (match,) = Matcher(vocabulary("apoptosis")).find(f"{before}apoptosis")
    assert (match.start, match.end) == (len(before), len(before) + 9)


@pytest.mark.parametrize("edits", [True, False])
def test_an_acronym_needs_its_case(edits):
    terms = Vocabulary([Term("1", "microtubule-associated protein", (Synonym("MAP"),))])
    wrong, (match,) = Matcher(terms, MatchSettings(character_edits=edits)).find_all(
        ["we map genes", "MAP binds tubulin"]
    )
    assert (wrong, match.code, match.name, match.synonym) == ([], "1", "microtubule-associated protein", "MAP")


def test_an_inexact_synonym_of_two_characters_is_not_looked_for():
    terms = Vocabulary([Term("1", "enolase", (Synonym("E1", "RELATED"), Synonym("EN"), Synonym("ENO", "RELATED")))])
    assert [match.synonym for match in Matcher(terms).find("E1, EN and ENO")] == ["EN", "ENO"]


def test_capitals_mean_nothing_in_a_vocabulary_that_has_only_those():
    assert found(["ASTHMA", "HEART FAILURE"], "asthma") == [("ASTHMA", "asthma", 0)]


def test_an_abbreviation_means_what_the_text_says():
    terms = Vocabulary([Term("er", "endoplasmic reticulum"), Term("room", "emergency room", (Synonym("ER"),))])
    codes = Matcher(terms).find_all(
        ["ER stress. The endoplasmic reticulum (ER) and ERs.", "The estrogen receptor (ER) and ER.", "In the ER."]
    )
    assert [[match.code for match in matches] for matches in codes] == [["er"] * 4, [], ["room"]]


def test_no_match_runs_on_from_the_title():
    assert Matcher(vocabulary("cell cycle")).find(Document("1", "The cell", "cycle")) == []
    assert found(["cell cycle"], "cell\ncycle") == [("cell cycle", "cell\ncycle", 0)]


def test_scopes_and_shared_synonyms():
    terms = Vocabulary(
        [
            Term("part", "execution phase", (Synonym("apoptosis", "NARROW"),), parents=("whole",)),
            Term("whole", "cell suicide", (Synonym("apoptosis", "NARROW"), Synonym("demise", "BROAD"))),
            Term("old", "apoptosis", obsolete=True),
        ]
    )
    assert [match.code for match in Matcher(terms).find("apoptosis and demise")] == ["whole"]
    assert [match.code for match in Matcher(terms, MatchSettings(scopes=("BROAD",))).find("demise")] == ["whole"]
    assert Matcher(terms, within=["part"]).find("apoptosis, cell suicide") == []


def test_threads_and_earlier_calls_change_nothing():
    matcher = Matcher(vocabulary("cell cycle", "apoptosis", "nucleus"))
    texts = [f"{'é' * (i % 2)} nuclei {i} cell w{i} cycle apoptotic {'😀' * (i % 3 == 0)}" for i in range(300)]
    expected = [Matcher(vocabulary(*matcher.codes)).find(text) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda threads: matcher.find_all(texts, threads), [1, 2, 3, 4])) == [expected] * 4


@pytest.mark.parametrize("unit", ["cell ", "cell cycle (CC) ", "cell", "a1", "(AB) ", "ae"])
def test_time_is_linear_in_the_text(unit):
    matcher = Matcher(vocabulary("cell", "cell cell cell cell cell cycle", "cell cycle", "a1a1"))
    start = time.process_time()
    matcher.mentions([Document("1", abstract=unit * 200_000)], 1)
    assert time.process_time() - start < 3  # It takes a tenth of a second; a quadratic scan would take minutes.


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Matcher(vocabulary("x")).find_all("text"), "wrap it in a list"),
        (lambda: Matcher(vocabulary("x")).find(["text"]), "find_all"),
        (lambda: Matcher("go.obo"), "use load"),
        (lambda: Matcher(vocabulary("x"), "best"), "default, paper, exact"),
        (lambda: Matcher(Vocabulary.from_codes(["1"])), "no names"),
        (lambda: MatchSettings(insertions=-1), "insertions must be"),
        (lambda: MatchSettings(scopes=("CLOSE",)), "scopes must be"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
