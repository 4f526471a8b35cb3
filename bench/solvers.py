"""The exact solvers, which train every code on every row, and the table that compares them on one workload."""

import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from bench import PEERS, Clock, Environment, Table, measure, peers, svm_light
from bench.workloads import Workload, even_sample, load, svm_light_rows, write_examples

CHECKED = 8  # Codes whose objective is compared. Every sample is an odd multiple of this, so it includes them.
PEERS_TOLERANCE = 0.1  # The default of both.


def _checked(name: str, n_codes: int) -> list[int]:
    """Where the checked codes are in a sample of `n_codes`."""
    total = load(name).Y.shape[1]
    return np.isin(even_sample(total, n_codes), even_sample(total, CHECKED)).nonzero()[0].tolist()


def _signs(workload: Workload, code: int) -> np.ndarray:
    return 2.0 * workload.Y[:, [code]].toarray().ravel() - 1


def _objective(workload: Workload, codes: list[int], model: Callable[[int], tuple[Any, float]]) -> dict[str, float]:
    total, C = 0.0, workload.default_cost
    for code in codes:
        weights, intercept = model(code)
        weights = np.asarray(weights.toarray() if sparse.issparse(weights) else weights, np.float64).ravel()
        margins = _signs(workload, code) * (workload.X @ weights + intercept)
        total += weights @ weights / 2 + C * np.maximum(0, 1 - margins).sum()
    return {"Objective": total}


def gofast(clock: Clock, name: str, n_codes: int, threads: int = 1) -> dict[str, float]:
    from gofast import train_svms

    X, Y = workload = load(name).sample(n_codes)
    for _ in clock:
        models = train_svms(X, Y, threads=threads)
    return _objective(workload, _checked(name, n_codes), lambda code: (models.weights[[code]], models.intercepts[code]))


def gofast_with_avx2(clock: Clock, name: str, n_codes: int) -> dict[str, float]:
    os.environ["GOFAST_ISA"] = "avx2"
    return gofast(clock, name, n_codes)


def liblinear(clock: Clock, name: str, n_codes: int, tolerance: float) -> dict[str, float]:
    from liblinear import liblinearutil

    workload = load(name).sample(n_codes)
    n_documents, n_features = workload.X.shape
    signs = [_signs(workload, code) for code in range(workload.Y.shape[1])]
    problem = liblinearutil.problem(signs[0], workload.X.astype(np.float64), bias=1)
    labels = np.ctypeslib.as_array(problem.y, (n_documents,))
    settings = liblinearutil.parameter(f"-s 3 -B 1 -c {workload.default_cost} -e {tolerance} -q")
    for _ in clock:
        models = []
        for labels[:] in signs:
            models.append(liblinearutil.liblinear.train(problem, settings))
        models = [liblinearutil.toPyModel(model) for model in models]

    def model(code: int) -> tuple[np.ndarray, float]:
        weights = np.ctypeslib.as_array(models[code].w, (n_features + 1,)) * models[code].get_labels()[0]
        return weights[:-1], weights[-1]

    return _objective(workload, _checked(name, n_codes), model)


def pecos_flat(clock: Clock, name: str, n_codes: int, tolerance: float) -> dict[str, float]:
    from pecos.xmc import MLModel, MLProblem

    X, Y = workload = load(name).sample(n_codes)
    if X.nnz == X.shape[0] * X.shape[1]:
        X = X.toarray()  # It has a faster path for dense rows.
    C = workload.default_cost
    settings = MLModel.TrainParams(solver_type="L2R_L1LOSS_SVC_DUAL", Cp=C, Cn=C, threshold=0.0, threads=1)
    if tolerance < PEERS_TOLERANCE:
        settings.eps, settings.max_iter = tolerance, 10_000  # gofast's limit. Its own, 100, would stop it short.
    for _ in clock:
        W = MLModel.train(MLProblem(X, Y), train_params=settings).W
    return _objective(workload, _checked(name, n_codes), lambda code: (W[:-1, code], W[-1, code]))


def svm_learn(clock: Clock, name: str, n_codes: int) -> dict[str, float]:
    workload = load(name).sample(n_codes)
    rows, seconds, objectives = svm_light_rows(workload.X), 0.0, []
    with tempfile.TemporaryDirectory() as folder:
        for code in range(workload.Y.shape[1]):
            write_examples(Path(folder, "examples"), rows, workload.Y[:, [code]])
            said = peers.run(svm_light() / "svm_learn", "examples", "model", cwd=folder, timeout=300)
            runtime, loss, norm = (
                float(re.findall(re.escape(label) + r"([\d.]+)", said)[0])
                for label in ("Runtime in cpu-seconds: ", "loss=", "|w|=")
            )
            seconds += runtime
            objectives.append(norm**2 / 2 + workload.default_cost * loss)
    clock.record(seconds)
    return {"Objective": sum(objectives[code] for code in _checked(name, n_codes))}


class SolverTable:
    """Builds the comparison on one workload. A contender solves an even sample of `n_codes`, by default all."""

    def __init__(self, table: Table, name: str, n_codes: int | None = None) -> None:
        self.table, self.name, self.total = table, name, load(name).Y.shape[1]
        self._optimum = None
        self.add("gofast", gofast, n_codes)

    def add(
        self,
        label: str,
        solver: Callable[..., Any],
        n_codes: int | None,
        *settings: object,
        environment: Environment | None = None,
    ) -> None:
        codes = n_codes or self.total
        assert codes == self.total or codes % (2 * CHECKED) == CHECKED
        taken = measure(solver, self.name, codes, *settings, environment=environment, repeats=25, seconds=1)
        objective = taken.figures.pop("Objective")
        if self._optimum is None:
            self._optimum = objective
        else:
            taken.figures["Objective"] = objective / self._optimum
        add = self.table.add if label.startswith("gofast") else self.table.add_peer
        add(label, taken, items=codes)

    def add_linear_peers(self, n_codes: int | None, tolerance: float = PEERS_TOLERANCE) -> None:
        self.add("LIBLINEAR", liblinear, n_codes, tolerance, environment=PEERS)
        self.add("PECOS flat", pecos_flat, n_codes, tolerance, environment=PEERS)
