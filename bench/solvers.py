"""The exact solvers, which train every code on every row, and the table that compares them on one workload."""

import importlib.util
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from bench import PEERS, Clock, Environment, Measurement, Table, data, measure, peers, svm_light
from bench.workloads import Workload, even_sample, load

CHECKED = 8  # Codes whose objective is compared. Every sample is an odd multiple of this, so it includes them.
PROTOTYPE = data.SHARED / "solver-sketch/run.py"

SETTINGS = f"""\
gofast runs `train_svms` with its defaults: hinge loss, a free bias, tolerance 0.001 and no pruning. Its time includes
checking and packing the matrix and writing out the weights. The peers get the same C and their own tolerance of 0.1,
which favours them: LIBLINEAR as `-s 3 -B 1`, with its matrix converted beforehand, and PECOS flat as `MLModel.train`
with `L2R_L1LOSS_SVC_DUAL` and no pruning. Targets are set against those; their default squared hinge, which is another
problem, is timed too. A row that solves fewer codes takes an even sample, from the commonest to the rarest.
**Objective** is the hinge-loss SVM's, on {CHECKED} such codes, over gofast's: lower is nearer the optimum."""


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


def liblinear(clock: Clock, name: str, n_codes: int, squared: bool) -> dict[str, float]:
    from liblinear import liblinearutil

    workload = load(name).sample(n_codes)
    n_documents, n_features = workload.X.shape
    signs = [_signs(workload, code) for code in range(workload.Y.shape[1])]
    problem = liblinearutil.problem(signs[0], workload.X.astype(np.float64), bias=1)
    labels = np.ctypeslib.as_array(problem.y, (n_documents,))
    settings = liblinearutil.parameter(f"-s {1 if squared else 3} -B 1 -c {workload.default_cost} -q")
    for _ in clock:
        models = []
        for labels[:] in signs:
            models.append(liblinearutil.liblinear.train(problem, settings))
        models = [liblinearutil.toPyModel(model) for model in models]

    def model(code: int) -> tuple[np.ndarray, float]:
        weights = np.ctypeslib.as_array(models[code].w, (n_features + 1,)) * models[code].get_labels()[0]
        return weights[:-1], weights[-1]

    return _objective(workload, _checked(name, n_codes), model)


def pecos_flat(clock: Clock, name: str, n_codes: int, squared: bool) -> dict[str, float]:
    from pecos.xmc import MLModel, MLProblem

    X, Y = workload = load(name).sample(n_codes)
    if X.nnz == X.shape[0] * X.shape[1]:
        X = X.toarray()  # It has a faster path for dense rows.
    C, loss = workload.default_cost, "L2R_L2LOSS_SVC_DUAL" if squared else "L2R_L1LOSS_SVC_DUAL"
    settings = MLModel.TrainParams(solver_type=loss, Cp=C, Cn=C, threshold=0.0, threads=1)
    for _ in clock:
        W = MLModel.train(MLProblem(X, Y), train_params=settings).W
    return _objective(workload, _checked(name, n_codes), lambda code: (W[:-1, code], W[-1, code]))


def svm_learn(clock: Clock, name: str, n_codes: int) -> dict[str, float]:
    workload = load(name).sample(n_codes)
    rows = [" ".join(f"{j + 1}:{x:.8g}" for j, x in zip(row.indices, row.data, strict=True)) for row in workload.X]
    seconds, objectives = 0.0, []
    with tempfile.TemporaryDirectory() as folder:
        for code in range(workload.Y.shape[1]):
            lines = (f"{sign:+.0f} {row}\n" for sign, row in zip(_signs(workload, code), rows, strict=True))
            Path(folder, "examples").write_text("".join(lines))
            said = peers.run(svm_light() / "svm_learn", "examples", "model", cwd=folder, timeout=300)
            runtime, loss, norm = (
                float(re.findall(re.escape(label) + r"([\d.]+)", said)[0])
                for label in ("Runtime in cpu-seconds: ", "loss=", "|w|=")
            )
            seconds += runtime
            objectives.append(norm**2 / 2 + workload.default_cost * loss)
    clock.record(seconds)
    return {"Objective": sum(objectives[code] for code in _checked(name, n_codes))}


def prototype(clock: Clock, name: str, n_codes: int) -> None:
    import ctypes

    specification = importlib.util.spec_from_file_location("prototype", PROTOTYPE)
    driver = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(driver)
    library = ctypes.CDLL(
        str(data.made("prototype.so", lambda path: path.write_bytes(Path(driver.build()._name).read_bytes())))
    )
    X, Y = load(name).sample(n_codes)
    for _ in clock:
        driver.train(library, X, Y)


class SolverTable:
    """Builds the comparison on one workload. Each method takes the number of codes to sample."""

    def __init__(self, name: str, title: str, note: str, n_codes: int | None = None, seconds: float = 1.0) -> None:
        X, Y = load(name)
        self.name, self.total, self.seconds = name, Y.shape[1], seconds
        shape = f"{X.shape[0]:,} rows by {X.shape[1]:,} features, {X.nnz / X.shape[0]:,.0f} entries a row"
        self.table = Table(title, f"{note} {shape}.", per="code")
        ours, codes = self._measure(gofast, n_codes or self.total)
        self._optimum = ours.figures["Objective"]
        self.table.add("gofast", ours, **self._columns(ours, codes))

    def _measure(
        self, solver: Callable[..., Any], n_codes: int, *more: object, environment: Environment | None = None
    ) -> tuple[Measurement, int]:
        codes = min(n_codes, self.total)
        assert codes == self.total or codes % (2 * CHECKED) == CHECKED
        taken = measure(solver, self.name, codes, *more, environment=environment, repeats=25, seconds=self.seconds)
        return taken, codes

    def _columns(self, taken: Measurement, codes: int) -> dict[str, Any]:
        objective = {"Objective": taken.figures["Objective"] / self._optimum} if taken.figures else {}
        return {"items": codes, "figures": objective | {"Codes": codes}}

    def add_linear_peers(self, n_codes: int, target: float | None) -> None:
        for squared in (False, True):
            for label, solver in (("LIBLINEAR", liblinear), ("PECOS flat", pecos_flat)):
                taken, codes = self._measure(solver, n_codes, squared, environment=PEERS)
                name = f"{label}, squared hinge" if squared else label
                self.table.add_peer(name, taken, target=None if squared else target, **self._columns(taken, codes))
        self._time_ours_again()

    def _time_ours_again(self) -> None:
        """With runs on both sides of the peers', a drift in the machine's speed matters less."""
        ours = self.table.rows[0]
        again, _ = self._measure(gofast, ours.items)
        ours.measurement.wall += again.wall
        ours.measurement.cpu += again.cpu

    def add_avx2(self) -> None:
        """What a processor without AVX-512 would get."""
        from gofast._core import supported_isas

        if "avx512" in supported_isas():
            taken, codes = self._measure(gofast_with_avx2, self.table.rows[0].items)
            self.table.add("gofast, AVX2 only", taken, **self._columns(taken, codes))

    def add_svm_light(self, n_codes: int, target: float) -> None:
        taken, codes = self._measure(svm_learn, n_codes)
        self.table.add_peer("SVM Light, solver alone", taken, target=target, **self._columns(taken, codes))

    def add_prototype(self, n_codes: int, target: float) -> None:
        """The throwaway AVX2 program in which the method was first tried, for those who have it."""
        if PROTOTYPE.exists() and "avx2" in Path("/proc/cpuinfo").read_text():
            taken, codes = self._measure(prototype, n_codes)
            self.table.add("Prototype of the method", taken, target=target, **self._columns(taken, codes))
