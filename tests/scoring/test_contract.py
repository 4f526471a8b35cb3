"""What every Scorer promises. A new one joins by adding a line to SCORERS."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise

import pytest
from msgspec.structs import replace

import gofast
from gofast import Document, InputError
from gofast.cli.demo import SAMPLE
from gofast.output.reshaping import Reshaped


def vocabulary():
    return gofast.Vocabulary.load(SAMPLE / "terms.obo")


def older_vocabulary():
    return gofast.Vocabulary(term for term in vocabulary().values() if term.name != "autophagy")


def train(method, vocabulary):
    return gofast.Model.train(gofast.read_documents(SAMPLE / "train.jsonl"), vocabulary, method=method)


def with_rejections(method):
    tests = gofast.read_documents(SAMPLE / "test.jsonl")
    rejecting = [replace(each, codes=(), rejected=each.codes) for each in islice(tests, 5)]
    return gofast.Model.train([*gofast.read_documents(SAMPLE / "train.jsonl"), *rejecting], vocabulary(), method=method)


def reloaded(model, folder):
    model.save(folder / "model.gofast")
    return gofast.Model.load(folder / "model.gofast")


SCORERS = {
    "svm": lambda folder: train("svm", vocabulary()),
    "svm with no vocabulary": lambda folder: train("svm", None),
    "svm from its file": lambda folder: reloaded(train("svm", vocabulary()), folder),
    "svm on a newer release": lambda folder: train("svm", older_vocabulary()).on_release(vocabulary()),
    "svm with rejections": lambda folder: with_rejections("svm"),
    "blend": lambda folder: train("blend", vocabulary()),
    "blend with no vocabulary": lambda folder: train("blend", None),
    "blend from its file": lambda folder: reloaded(train("blend", vocabulary()), folder),
    "blend on a newer release": lambda folder: train("blend", older_vocabulary()).on_release(vocabulary()),
    "blend with rejections": lambda folder: reloaded(with_rejections("blend"), folder),
    "ranker": lambda folder: gofast.Ranker(vocabulary()),
    "ranker from the cache": lambda folder: [gofast.Ranker.load(SAMPLE / "terms.obo") for _ in range(2)][1],
    "most specific": lambda folder: Reshaped(train("svm", vocabulary()), most_specific=True),
}
SAME = [("blend", "blend from its file"), ("svm", "svm from its file"), ("ranker", "ranker from the cache")]
ODD = [
    "",
    " \n",
    "zzxqy wvvkj",
    "the of and",
    "\u2003β-cell 😀 apoptosis\0",
    "lone \ud800 apoptosis",
    "DNA repair " * 3000,
]


@pytest.fixture(scope="module")
def scorers(tmp_path_factory):
    return {name: make(tmp_path_factory.mktemp("scorer")) for name, make in SCORERS.items()}


@pytest.fixture(params=SCORERS)
def scorer(request, scorers):
    return scorers[request.param]


@pytest.fixture(scope="module")
def documents():
    return [*gofast.read_documents(SAMPLE / "test.jsonl"), *(Document("odd", abstract=text) for text in ODD)]


def test_a_plain_case_is_right(scorer):
    (found,) = scorer.suggest(["Caspases were activated and the cells died by apoptosis."], top=1)
    assert [(s.code, s.name) for s in found] == [("GO:0006915", scorer.vocabulary.name("GO:0006915"))]


def test_lists_are_ranked_with_no_code_twice(scorer, documents):
    assert len(set(scorer.codes)) == len(scorer.codes) == len(scorer.names)
    for found in scorer.suggest(documents):
        assert all(one.score >= other.score for one, other in pairwise(found))
        assert len({s.code for s in found}) == len(found)
        assert all(s.code in scorer.vocabulary for s in found)
        assert all(abs(s.score) < 100 if scorer.margins else 0 < s.score <= 1 for s in found)


def test_text_with_no_known_word_gets_nothing(scorer):
    assert scorer.suggest(ODD[:4]) == scorer.suggest(ODD[:4], explain=True) == [[], [], [], []]
    assert scorer.suggest([]) == []


@pytest.mark.parametrize("top", [1, 1000])
def test_a_document_with_no_text_gets_nothing_whatever_else_it_has(scorer, documents, top):
    bare = [replace(documents[0], title=title, abstract="", chemicals=("Caspases",)) for title in ("", " ", "[...]")]
    assert scorer.suggest([*bare, documents[0]], top)[:3] == [[], [], []]


def test_a_batch_equals_its_documents_one_by_one(scorer, documents):
    assert scorer.suggest(documents, explain=True) == [scorer.suggest([d], explain=True)[0] for d in documents]


def test_threads_change_nothing(scorer, documents):
    many = documents[:-1] * 12
    expected = scorer.suggest(many, threads=1)
    assert scorer.suggest(many, threads=4) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scorer.suggest, [many] * 4)) == [expected] * 4


def test_a_cut_changes_no_score_and_loses_no_assigned_code(scorer, documents):
    whole, cut = scorer.score(documents, 1000), scorer.score(documents, 2)
    kept = whole.keep((whole.ranks <= 2) | whole.assigned)
    for field in ("starts", "columns", "values", "assigned"):
        assert getattr(cut, field).tolist() == getattr(kept, field).tolist()
    assert max(map(len, scorer.suggest(documents, top=2))) == 2


def test_reasons_change_no_score_and_can_be_written(scorer, documents, tmp_path):
    plain, explained = scorer.score(documents), scorer.score(documents, explain=True)
    assert (plain.columns.tolist(), plain.values.tolist()) == (explained.columns.tolist(), explained.values.tolist())
    assert explained.details and all(len(detail) == len(plain.values) for detail in explained.details.values())
    assert list(scorer.score([Document("empty")], explain=True).details) == list(explained.details)
    for name in ("s.tsv", "s.jsonl", "s.xlsx", "s.trec"):
        gofast.write_suggestions(scorer, documents, tmp_path / name, explain=True)
        assert (tmp_path / name).stat().st_size


def test_a_documents_own_labels_play_no_part(scorer, documents):
    bare = [Document("other", document.title, document.abstract) for document in documents]
    assert scorer.suggest(bare) == scorer.suggest(documents)


@pytest.mark.parametrize(
    ("texts", "options"), [("one text", {}), ([None], {}), (["a"], {"top": 0}), (["a"], {"threads": 0})]
)
def test_bad_arguments_are_refused(scorer, texts, options):
    with pytest.raises(InputError):
        scorer.suggest(texts, **options)


@pytest.mark.parametrize(("original", "copy"), SAME)
def test_a_reloaded_scorer_equals_its_original(scorers, documents, original, copy):
    assert scorers[copy].suggest(documents, explain=True) == scorers[original].suggest(documents, explain=True)
