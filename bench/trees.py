"""gofast against the label-tree learners. A workload NAME is trained on, and NAME-test is predicted."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy import sparse

from bench import PEERS, Clock, Measurement, data, measure
from bench.workloads import load

TOP = 10


def _precision(name: str, best: np.ndarray) -> dict[str, float]:
    """P@1 and P@5, given each test document's codes, best first."""
    gold = load(f"{name}-test").Y.tocsr()
    hits = gold[np.arange(len(best))[:, None], best[:, :5]].toarray()
    return {"P@1": float(hits[:, 0].mean()), "P@5": float(hits.mean())}


def _ranked(scores: sparse.csr_matrix) -> np.ndarray:
    return np.array([np.resize(row.indices[np.argsort(-row.data)], TOP) for row in sparse.csr_matrix(scores)])


def _gofast_models(name: str, prune: float):
    from gofast.sparse import Rows
    from gofast.svm import Solver, SolverSettings

    X, Y = load(name)
    return Solver(Rows.of(X)).solve(Rows.of(Y.T), SolverSettings(prune=prune), threads=1).models


def gofast_training(clock: Clock, name: str) -> dict[str, float]:
    from gofast import train_svms

    X, Y = load(name)
    for _ in clock:
        models = train_svms(X, Y, threads=1)
    return _precision(name, _ranked(models.top_k(load(f"{name}-test").X, TOP)))


def gofast_top(clock: Clock, name: str, prune: float) -> dict[str, float]:
    models, X = _gofast_models(name, prune), load(f"{name}-test").X
    models.top_k(X[:1], TOP)  # Builds its index, as loading does for the peers.
    for _ in clock:
        best = models.top_k(X, TOP, threads=1)
    return _precision(name, _ranked(best))


def xr_linear_training(clock: Clock, name: str, folder: str) -> dict[str, float]:
    from pecos.xmc import Indexer, LabelEmbeddingFactory
    from pecos.xmc.xlinear import XLinearModel

    X, Y = load(name)
    for _ in clock:
        tree = Indexer.gen(LabelEmbeddingFactory.create(Y, X, method="pifa", threads=1), threads=1)
        model = XLinearModel.train(X, Y, C=tree, threads=1)
    model.save(folder)
    return _precision(name, _ranked(model.predict(load(f"{name}-test").X, only_topk=TOP, threads=1)))


def xr_linear_once(name: str) -> Measurement:
    """XR-Linear's training, which on a large workload is slow enough to be measured once and remembered."""

    def write(path: Path) -> None:
        load(name), load(f"{name}-test")
        with tempfile.TemporaryDirectory() as folder:
            path.write_text(json.dumps(asdict(measure(xr_linear_training, name, folder, environment=PEERS))))

    return Measurement(**json.loads(data.made(f"measured/xr-linear-{name}.json", write).read_text()))


def xr_linear_top(clock: Clock, name: str, folder: str, layout: str) -> dict[str, float]:
    from pecos.xmc.xlinear import XLinearModel

    model, X = XLinearModel.load(folder, is_predict_only=True, weight_matrix_type=layout), load(f"{name}-test").X
    for _ in clock:
        best = model.predict(X, only_topk=TOP, threads=1)
    return _precision(name, _ranked(best))


# Omikuji is called through its C interface, so that its times hold neither its file reader nor Python's lists.


def omikuji_training(clock: Clock, name: str, folder: str) -> dict[str, float]:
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
    return omikuji_top(Clock(1, 1), name, folder)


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
