"""What any program that imports gofast can rely on, checked for every public call."""

import ast
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import gofast
from gofast import _core
from gofast.core.sparse import Rows
from gofast.sklearn import LinearSVM
from gofast.vocabulary import Term

PACKAGE = Path(gofast.__file__).parent
LONG_STRETCH = 0.025  # Seconds: several of the scheduler's time slices.
WORDS = np.array([f"{a}{b}{c}ase" for a in ("hy", "ly", "ki", "pro") for b in "bcdfgklmnp" for c in ("o", "i", "ar")])


@cache
def world():
    """Small fitted objects, which all the calls share."""
    random = np.random.default_rng(0)
    picks = random.integers(len(WORDS), size=(200, 30))
    texts = [" ".join(words) for words in WORDS[picks]]
    Y = (picks[:, :, None] == np.arange(12)).any(axis=1).astype(int)
    vocabulary = gofast.Vocabulary(Term(f"T{i}", word) for i, word in enumerate(WORDS.tolist()))
    vectorizer = gofast.Vectorizer().fit(texts)
    X = vectorizer.transform(texts)
    documents = [
        gofast.Document(str(i), abstract=text, codes=tuple(f"T{j}" for j in Y[i].nonzero()[0]))
        for i, text in enumerate(texts)
    ]
    inputs = {"texts": texts, "documents": documents, "X": X, "Y": Y}
    fitted = {
        "vectorizer": vectorizer,
        "models": gofast.train_svms(X, Y),
        "classifier": LinearSVM().fit(X, Y),
        "matcher": gofast.Matcher(vocabulary),
        "ranker": gofast.Ranker(vocabulary),
        "model": gofast.Model.train(documents, vocabulary),
    }
    return inputs, fitted


def dense(matrix):
    return matrix.toarray().tolist()


# Each takes the inputs and the fitted objects by name, and returns something that == compares.
MATRIX_CALLS = {
    "train_svms": lambda X, Y, **_: dense(gofast.train_svms(X, Y).weights),
    "decision_function": lambda X, models, **_: models.decision_function(X).tolist(),
    "top_k": lambda X, models, **_: dense(models.top_k(X, 3)),
    "weight": lambda X, **_: dense(gofast.weight(X, "atc")),
    "LinearSVM.fit": lambda X, Y, **_: LinearSVM().fit(X, Y).coef_.tolist(),
    "LinearSVM.predict": lambda X, classifier, **_: classifier.predict(X).tolist(),
}
TEXT_CALLS = {
    "fit_transform": lambda texts, **_: dense(gofast.Vectorizer().fit_transform(texts)),
    "transform": lambda texts, vectorizer, **_: dense(vectorizer.transform(texts)),
    "find_all": lambda texts, matcher, **_: matcher.find_all(texts),
    "Ranker.suggest": lambda texts, ranker, **_: ranker.suggest(texts, explain=True),
    "Model.suggest": lambda texts, model, **_: model.suggest(texts, explain=True),
}
CALLS = (
    MATRIX_CALLS
    | TEXT_CALLS
    | {
        "Model.train": lambda documents, texts, **_: gofast.Model.train(documents).suggest(texts),
        "evaluate": lambda documents, ranker, **_: gofast.evaluate(ranker, documents).as_dict(),
    }
)


def call(name, **changed):
    inputs, fitted = world()
    return CALLS[name](**inputs | fitted | changed)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CALLS)
def test_is_silent_safe_from_threads_and_leaves_its_arguments(name, capfd):
    before = pickle.dumps(world()[0])
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(call, [name] * 4))
    assert together == [call(name)] * 4
    assert pickle.dumps(world()[0]) == before
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", MATRIX_CALLS)
def test_an_untidy_read_only_matrix_is_read_rightly(name):
    X = world()[0]["X"]
    order = np.concatenate([np.arange(start, end)[::-1].repeat(2) for start, end in pairwise(X.indptr)])
    untidy = sparse.csr_array((X.data[order] / 2, X.indices[order], X.indptr * 2), shape=X.shape)
    for array in (untidy.data, untidy.indices, untidy.indptr):
        array.flags.writeable = False
    assert call(name, X=untidy) == call(name)
    assert untidy.nnz == 2 * X.nnz


def spoiled(form, part, place, value):
    matrix = form(world()[0]["X"], copy=True)
    getattr(matrix, part)[place] = value
    return matrix


@pytest.mark.parametrize("name", MATRIX_CALLS)
def test_a_malformed_matrix_is_refused(name):
    X = world()[0]["X"]
    bad = [
        *(spoiled(sparse.csr_array, "data", 5, value) for value in (np.nan, np.inf)),
        *(spoiled(form, "indices", 5, value) for form in (sparse.csr_array, sparse.csc_array) for value in (-1, 10**9)),
        *(spoiled(sparse.csr_array, "indptr", place, 10**9) for place in (0, 5, -1)),
        spoiled(sparse.coo_array, "col", 5, 10**9),
        X.astype(np.float64) * 1e60,
        X.astype(complex),
        np.where(X.toarray() > 0.3, np.nan, 0),
        np.zeros((*X.shape, 2)),
        np.full(X.shape, "a"),
        [[1, 2], [3]],
        None,
    ]
    for matrix in bad:
        with pytest.raises(ValueError):
            call(name, X=matrix)


@pytest.mark.parametrize("name", TEXT_CALLS)
def test_what_is_not_a_list_of_texts_is_refused(name):
    for texts in ("one text", b"bytes", ["a text", None], [float("nan")]):
        with pytest.raises(gofast.InputError):
            call(name, texts=texts)


def long_calls():
    """Calls that spend nearly all their time in native work."""
    inputs, fitted = world()
    random = np.random.default_rng(0)
    X = Rows.of(random.normal(size=(3000, 120)))
    Y = random.random((3000, 500)) < 0.3
    wide = gofast.LinearModels(Rows.of(random.normal(size=(32000, 120))), np.zeros(32000, np.float32))
    texts = [" ".join(inputs["texts"])] * 4000
    unmatched = [texts[0].replace("ase", "iumnot")] * 2500
    return {
        "train_svms": lambda: gofast.train_svms(X, Y, threads=1),
        "top_k": lambda: wide.top_k(X, 3, threads=1),
        "transform": lambda: fitted["vectorizer"].rows(texts, threads=1),
        "find_all": lambda: fitted["matcher"].find_all(unmatched, threads=1),
    }


def share_holding_up_python(work):
    """The share of `work` that passes in long stretches in which another Python thread cannot wake.

    It is counted in CPU time, which a busy machine does not lengthen.
    """
    times = [time.process_time()]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            time.sleep(0.001)
            times.append(time.process_time())
    running.result()
    stretches = np.diff([*times, time.process_time()])
    assert stretches.sum() > 2 * LONG_STRETCH, "the call is too short to tell: give it more work"
    return stretches[stretches > LONG_STRETCH].sum() / stretches.sum()


def test_other_threads_run_during_a_long_call():
    assert share_holding_up_python(lambda: sum(range(30_000_000))) > 0.9  # This call keeps the GIL.
    for name, work in long_calls().items():
        assert share_holding_up_python(work) < 0.5, name


def test_importing_loads_nothing_else():
    script = "import sys; before = set(sys.modules); import gofast; print(*set(sys.modules) - before)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "gofast\n"


def test_type_checkers_see_the_public_names():
    imports = (node for node in ast.walk(ast.parse(Path(gofast.__file__).read_text())) if type(node) is ast.ImportFrom)
    declared = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert declared.keys() == {*gofast.__all__, "sklearn"}
    assert set(gofast.__all__) <= set(dir(gofast))
    for name, module in declared.items():
        assert getattr(gofast, name) is getattr(import_module(module), name)


def test_every_native_name_has_a_stub():
    assert (PACKAGE / "py.typed").exists()
    for compiled in PACKAGE.rglob("_*.so"):
        stub = compiled.with_name(compiled.name.partition(".")[0])
        assert stub.with_suffix(".pyi").exists() or (stub / "__init__.pyi").exists(), compiled
    modules = {name: module for name, module in vars(_core).items() if isinstance(module, type(_core))}
    for name, module in modules.items():
        stub = ast.parse((PACKAGE / "_core" / f"{name}.pyi").read_text())
        declared = {node.target.id if type(node) is ast.AnnAssign else getattr(node, "name", "_") for node in stub.body}
        assert {n for n in declared if n[0] != "_"} == {n for n in vars(module) if n[0] != "_"}, name
