import numpy as np
import pytest
from scipy import sparse

from gofast.core.sparse import Rows
from gofast.svm import Solver, SolverSettings


class Case:
    """A small problem, and its solution by one plain call of the solver."""

    def __init__(self):
        random = np.random.default_rng(0)
        self.X = Rows.of(sparse.random_array((400, 300), density=0.05, rng=random))
        self.positives = Rows.of(random.random((90, 400)) < random.random((90, 1)) ** 3 / 2)
        self.settings = SolverSettings(prune=0.01)
        self.expected = Solver(self.X).solve(self.positives, self.settings, estimate_held_out=True, threads=1)

    def check(self, solved):
        def arrays(of):
            return [*of.models.rows, of.models.intercepts, *of.held_out, of.converged]

        for found, expected in zip(arrays(solved), arrays(self.expected), strict=True):
            np.testing.assert_array_equal(found, expected, strict=True)


@pytest.fixture(scope="session")
def case():
    return Case()


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("gofast.svm.running.blocks.BLOCK_CODES", 8)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    # A call to a worker that has just been killed waits this long.
    patience = pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "5s"})
    with patience, distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running
