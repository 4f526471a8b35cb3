"""gofast and the label-tree learners, each as two contenders.

The first trains on the workload NAME and saves its model in a folder. The second loads that, and predicts NAME-test.
"""

import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from bench import Clock, Environment, Measurement, measure
from bench.workloads import load

TOP = 10
PRUNE = 0.05

Contender = Callable[..., Any]


def trained_and_tested(
    name: str, training: Contender, top: Contender, *settings: object, environment: Environment | None = None
) -> tuple[Measurement, Measurement]:
    """One run of training, and the prediction. Both have the prediction's precision as their figures."""
    load(name), load(f"{name}-test")  # A peer's environment cannot make them.
    with tempfile.TemporaryDirectory() as folder:
        trained = measure(training, name, folder, *settings, environment=environment, repeats=1)
        tested = measure(top, name, folder, environment=environment)
    trained.figures = tested.figures
    return trained, tested


def _precision(name: str, best: np.ndarray) -> dict[str, float]:
    """P@1 and P@5, given each test document's codes, best first."""
    gold = load(f"{name}-test").Y.tocsr()
    hits = gold[np.arange(len(best))[:, None], best[:, :5]].toarray()
    return {"P@1": float(hits[:, 0].mean()), "P@5": float(hits.mean())}


def _ranked(scores: sparse.csr_matrix) -> np.ndarray:
    return np.array([np.resize(row.indices[np.argsort(-row.data)], TOP) for row in sparse.csr_matrix(scores)])


def gofast_training(clock: Clock, name: str, folder: str, prune: float) -> None:
    from gofast import train_svms

    X, Y = load(name)
    for _ in clock:
        models = train_svms(X, Y, threads=1, prune=prune)
    with Path(folder, "models").open("wb") as file:
        pickle.dump(models, file, protocol=5)


def gofast_top(clock: Clock, name: str, folder: str) -> dict[str, float]:
    with Path(folder, "models").open("rb") as file:
        models, X = pickle.load(file), load(f"{name}-test").X
    models.top_k(X[:1], TOP)  # Builds its index, as loading does for the peers.
    for _ in clock:
        best = models.top_k(X, TOP, threads=1)
    return _precision(name, _ranked(best))


def xr_linear_training(clock: Clock, name: str, folder: str) -> None:
    from pecos.xmc import Indexer, LabelEmbeddingFactory
    from pecos.xmc.xlinear import XLinearModel

    X, Y = load(name)
    for _ in clock:
        tree = Indexer.gen(LabelEmbeddingFactory.create(Y, X, method="pifa", threads=1), threads=1)
        model = XLinearModel.train(X, Y, C=tree, threads=1)
    model.save(folder)


def xr_linear_top(clock: Clock, name: str, folder: str) -> dict[str, float]:
    """In the faster of its two layouts for prediction."""
    from pecos.xmc.xlinear import XLinearModel

    X, trials = load(f"{name}-test").X, []
    for layout in ("BINARY_SEARCH_CHUNKED", "HASH_CHUNKED"):
        model = XLinearModel.load(folder, is_predict_only=True, weight_matrix_type=layout)
        for _ in (trial := Clock(clock.repeats, clock.seconds)):
            best = model.predict(X, only_topk=TOP, threads=1)
        trials.append(trial.measurement)
        del model
    clock.measurement = min(trials, key=lambda taken: min(taken.wall))
    return _precision(name, _ranked(best))


def napkinxc_training(clock: Clock, name: str, folder: str) -> None:
    from napkinxc.models import PLT

    X, Y = load(name)
    Y = Y.tocsr()
    for _ in clock:
        PLT(folder, threads=1, seed=0).fit(X, Y)  # It writes its model as it trains.


def napkinxc_top(clock: Clock, name: str, folder: str) -> dict[str, float]:
    from napkinxc.models import PLT

    model, X = PLT(folder, threads=1), load(f"{name}-test").X
    model.load()
    for _ in clock:
        best = model.predict(X, top_k=TOP)
    return _precision(name, np.array(best))


# Omikuji is called through its C interface, so that its times hold neither its file reader nor Python's lists.


def omikuji_training(clock: Clock, name: str, folder: str) -> None:
    from omikuji import Model, lib

    X, Y = load(name)
    pool = lib.init_omikuji_thread_pool(1)
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "examples").open("w") as file:
            print(*X.shape, Y.shape[1], file=file)
            for row, codes in zip(X, Y.tocsr(), strict=True):
                entries = (f"{column}:{value:.8g}" for column, value in zip(row.indices, row.data, strict=True))
                print(",".join(map(str, codes.indices)), *entries, file=file)
        examples = lib.load_omikuji_data_set(file.name.encode(), pool)
    for _ in clock:
        model = Model(lib.train_omikuji_model(examples, Model.default_hyper_param(), pool))
    model.save(folder)


def omikuji_top(clock: Clock, name: str, folder: str) -> dict[str, float]:
    from omikuji import ffi, lib

    model, pool, X = lib.load_omikuji_model(folder.encode()), lib.init_omikuji_thread_pool(1), load(f"{name}-test").X
    lib.densify_omikuji_model(model, 0.1, pool)
    best, scores = np.zeros((X.shape[0], TOP), np.uint32), ffi.new("float[]", TOP)
    calls = [
        (row.nnz, ffi.new("uint32_t[]", row.indices.tolist()), ffi.new("float[]", row.data.tolist()), TOP, codes)
        for row, codes in zip(X, (ffi.from_buffer("uint32_t[]", codes) for codes in best), strict=True)
    ]
    for _ in clock:
        for call in calls:
            lib.omikuji_predict(model, 10, *call, scores, pool)  # 10 is its default beam.
    return _precision(name, best)
