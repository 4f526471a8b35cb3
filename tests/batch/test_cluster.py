"""Dask, with a real scheduler and worker processes on loopback."""

import os
import signal
import socket
import time
from contextlib import contextmanager

import numpy as np
import pytest

from gofast import GofastError
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.svm import Solver
from gofast.svm.rejections import Rejections
from gofast.svm.running import Job, Resources, solve_codes
from gofast.svm.running.blocks import plan
from gofast.svm.running.cluster import connect

dask = pytest.importorskip("dask")

pytestmark = pytest.mark.usefixtures("small_blocks")


@pytest.fixture
def client(cluster):
    with connect(cluster.scheduler_address) as connected:
        connected.wait_for_workers(2)
        yield connected


def test_the_cluster_leaves_out_what_a_rejection_does_not_judge(case, client):
    positives = case.positives.keep(case.positives.columns < 300)
    rejected = np.random.default_rng(0).random((100, 90)) < 0.05
    omitted = Rows.of(np.hstack([np.zeros((90, 300)), ~rejected.T]))
    expected = Solver(case.X).solve(positives, case.settings, omitted=omitted).models
    job = Job(case.X, case.settings, rejections=Rejections(300, Rows.of(rejected)))
    solved = solve_codes(job, positives, Resources(client=client))
    np.testing.assert_equal([solved.models.rows, solved.models.intercepts], [expected.rows, expected.intercepts])


def watch_jobs(delay):
    """On a worker: count the matrices that arrive, and slow each block so that a kill lands midway."""
    from gofast.svm.running.blocks import Job

    Job.seen, solve = [], Job.__dict__.get("plain", Job.solve)

    def watched(job, *arguments):
        Job.seen.append(job)
        time.sleep(delay)
        return solve(job, *arguments)

    Job.plain, Job.solve = solve, watched


def by_value(function):
    """Workers cannot import this module, so they get a copy of the function that belongs to none."""
    copy = type(function)(function.__code__, {"time": time})
    copy.__module__ = "__main__"
    return copy


def test_the_cluster_gives_the_local_arrays_and_each_worker_one_matrix(case, client):
    client.run(by_value(watch_jobs), 0.05)
    case.check(solve_codes(Job(case.X, case.settings), case.positives, Resources(client=client)))

    def seen():
        from gofast.svm.running.blocks import Job

        return len(Job.seen), len({id(job) for job in Job.seen})

    blocks, matrices = zip(*client.run(seen).values(), strict=True)
    assert sum(blocks) == len(plan(np.arange(90), case.positives, 2))
    assert matrices == (1, 1)


@pytest.mark.parametrize("victims", [1, 2])
def test_killing_workers_midway_changes_nothing(case, client, victims):
    client.run(by_value(watch_jobs), 0.05)
    doomed = list(client.run(os.getpid).values())[:victims]

    class Killer(Progress):
        @contextmanager
        def step(self, name, total=None):
            def advance(finished):
                while doomed:
                    os.kill(doomed.pop(), signal.SIGKILL)

            yield advance

    case.check(solve_codes(Job(case.X, case.settings), case.positives, Resources(client=client, progress=Killer())))
    assert not doomed


def test_a_scheduler_that_does_not_answer_is_named():
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(GofastError, match=f"no Dask scheduler answers at {address}"), connect(address):
            pass


@pytest.mark.parametrize("address", ["nonsense://scheduler", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_refused_at_once(address):
    with pytest.raises(GofastError, match="no Dask scheduler answers"), connect(address):
        pass


def test_a_worker_with_another_gofast_is_named(case, client):
    client.run(exec, "import gofast; gofast.real, gofast.__version__ = gofast.__version__, '0.0'", {})
    try:
        with pytest.raises(GofastError, match=r"worker at tcp://\S+ has gofast 0\.0"):
            solve_codes(Job(case.X, case.settings), case.positives, Resources(client=client))
    finally:
        client.run(exec, "import gofast; gofast.__version__ = gofast.real", {})
