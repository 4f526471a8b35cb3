import pickle
import re
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from gofast import Document, InputError, Vectorizer, weight
from gofast.core.document import Features
from gofast.features import STOP_WORDS
from gofast.io.archive import Archive, write_archive


@pytest.fixture(scope="module")
def texts():
    """More than one batch of them, with empty ones, and new words in every batch."""
    random = np.random.default_rng(0)
    common = ["The", "of", "cell", "Cells", "binding", "binds", "T", "kinase", "kinases,", "p53-"]
    return [
        " ".join([*random.choice(common, size), *(f"gene{n}" for n in random.zipf(1.3, size))])
        for size in random.integers(0, 12, 5000)
    ]


def same(first, second):
    return first.shape == second.shape and all(
        np.array_equal(getattr(first, name), getattr(second, name)) for name in ("indptr", "indices", "data")
    )


def slow_stems(text):
    words = [word for word in re.findall("[a-z0-9]+", text.lower()) if word not in STOP_WORDS]
    return Stemmer.Stemmer("porter").stemWords(words)


@pytest.mark.parametrize("min_documents", [1, 3])
def test_counts_equal_scikit_learns(texts, min_documents):
    ours, theirs = Vectorizer(min_documents=min_documents), CountVectorizer(analyzer=slow_stems, min_df=min_documents)
    assert same(ours.fit_counts(texts[:4500]).to_scipy(), theirs.fit_transform(texts[:4500]).sorted_indices())
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    assert same(ours.counts(texts[4500:]).to_scipy(), theirs.transform(texts[4500:]))


@pytest.mark.parametrize("scheme", ["atc", "ltc", "Lnu", "dtb"])
def test_a_row_is_the_same_in_training_and_later_alone(texts, scheme):
    vectorizer = Vectorizer(scheme)
    rows = vectorizer.fit_transform(texts)
    assert same(rows, weight(vectorizer.counts(texts).to_scipy(), scheme, sizes=list(map(len, texts))))
    assert same(rows[7:9], vectorizer.transform(texts[7:9]))


def test_threads_change_nothing(texts):
    assert same(Vectorizer(threads=1).fit_transform(texts), Vectorizer(threads=5).fit_transform(iter(texts)))


def test_one_vectorizer_serves_many_callers(texts):
    vectorizer = Vectorizer(threads=2)
    expected = vectorizer.fit_transform(texts)
    with ThreadPoolExecutor(4) as pool:
        assert all(same(rows, expected) for rows in pool.map(vectorizer.transform, [texts] * 4))


def test_batches_that_are_counted_while_others_are_read_keep_their_order():
    texts = [f"word{number} " * (1 + number % 3) + f"common{number % 7}" for number in range(5000 + 1)]
    one, two = Vectorizer("ltb", threads=1), Vectorizer("ltb", threads=2)
    assert same(one.fit_transform(texts), two.fit_transform(iter(texts)))
    assert same(one.transform(texts), two.transform(iter(texts)))


def test_a_stream_is_not_held_whole():
    class Text(str):
        pass

    alive, most = weakref.WeakSet(), 0

    def stream():
        nonlocal most
        for number in range(20_000):
            alive.add(text := Text(f"word{number}"))
            most = max(most, len(alive))
            yield text

    assert Vectorizer().fit_rows(stream()).height == 20_000
    assert most <= 5000


def test_documents_give_their_title_and_abstract():
    vectorizer = Vectorizer().fit([Document("1", "Livers", "of rats")])
    assert [vectorizer.word(column) for column in range(len(vectorizer.idf_))] == ["liver", "rat"]


def test_stop_words_and_stemming_can_be_changed():
    assert list(Vectorizer(stem=False, stop_words=None).fit(["the cells"]).get_feature_names_out()) == ["cells", "the"]
    assert list(Vectorizer(stop_words=["Célls"]).fit(["the cells"]).get_feature_names_out()) == ["the"]


def test_empty_and_unseen_texts_keep_their_rows():
    vectorizer = Vectorizer().fit(["liver", "kidney"])
    assert vectorizer.transform(["", "spleen", "liver"]).toarray().tolist() == [[0, 0], [0, 0], [0, 1]]
    assert vectorizer.transform([]).shape == (0, 2)


def test_pickled_and_archived_copies_give_the_same_rows(texts, tmp_path):
    vectorizer = Vectorizer("Ltu", stem=False, stop_words=["cell"])
    expected = vectorizer.fit_transform(texts)
    write_archive(tmp_path / "saved", "test", 1, None, vectorizer.parts())
    loaded = Vectorizer.from_archive(Archive(tmp_path / "saved", "test", 1))
    assert loaded.get_params() == vectorizer.get_params()
    for copy in (loaded, pickle.loads(pickle.dumps(vectorizer)), pickle.loads(pickle.dumps(loaded))):
        assert same(copy.transform(texts), expected)


@pytest.mark.parametrize(
    "part",
    [
        {"features/lines": b"a\n"},
        {"features/starts": np.array([0, 99, 13], np.uint32)},
        {"features/slots": np.zeros((64, 2), np.int32)},
        {"features/slots": np.array([[0, -1], [0, 2]], np.int32)},
        {"stop_words/slots": np.full((3, 2), -1, np.int32)},
        {"idf": np.ones(1, np.float32)},
        {"settings": b"{}"},
    ],
)
def test_parts_that_do_not_fit_are_refused(part, tmp_path):
    write_archive(tmp_path / "saved", "test", 1, None, Vectorizer().fit(["liver", "kidney"]).parts() | part)
    with pytest.raises(InputError, match="damaged"):
        Vectorizer.from_archive(Archive(tmp_path / "saved", "test", 1))


def test_words_lie_where_saved_models_have_them():
    slots = Vectorizer(stem=False).fit(["t liver phosphorylation"]).parts()["features/slots"]
    assert {int(number): slot for slot, number in enumerate(slots[:, 1]) if number >= 0} == {1: 1, 0: 56, 2: 57}


def test_it_can_be_searched_over_in_a_pipeline():
    texts, labels = ["liver cells", "hepatic livers", "kidney cells", "renal kidneys"] * 3, [0, 0, 1, 1] * 3
    pipeline = make_pipeline(Vectorizer(), LinearSVC())
    search = GridSearchCV(pipeline, {"vectorizer__weighting": ["atc", "ltc"]}, cv=2, error_score="raise")
    assert search.fit(np.array(texts), labels).predict(["Kidneys", "the liver"]).tolist() == [1, 0]
    assert make_pipeline(Vectorizer()).fit(texts).transform(texts).shape == (12, 5)
    assert repr(Vectorizer("ltc")) == "Vectorizer(weighting='ltc')"


def test_rows_need_no_scipy():
    script = "import sys, gofast; gofast.Vectorizer().fit(['a b', 'c']).rows(['b']); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Vectorizer().fit("one text"), "wrap it in a list"),
        (lambda: Vectorizer().fit(["text", None]), "text 2 is a NoneType"),
        (lambda: Vectorizer().fit([Document("1", features=Features(b"", b"", "", None, None))]), "rows of a matrix"),
        (lambda: Vectorizer().fit([]), "no texts"),
        (lambda: Vectorizer().fit(["", "of the"]), "only stop words"),
        (lambda: Vectorizer(min_documents=3).fit(["liver"]), "lower min_documents"),
        (lambda: Vectorizer("tfidf").fit(["liver"]), "three letters"),
        (lambda: Vectorizer(stop_words="french").fit(["foie"]), "a list of words"),
        (lambda: Vectorizer().transform(["liver"]), "not been fitted"),
        (lambda: Vectorizer().set_params(min_df=2), "no setting 'min_df'"),
    ],
)
def test_misuse_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
