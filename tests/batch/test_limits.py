"""Shared machines' limits on cores, and matrices whose entries outnumber 32-bit indices."""

import math
import os

import numpy as np
import pytest

from gofast.core import threads
from gofast.core.index import take
from gofast.core.sparse import Rows
from gofast.svm import Solver


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, math.inf),
        ("0::/", {"cpu.max": "250000 100000"}, 2.5),
        ("0::/job/step", {"job/cpu.max": "200000 100000", "job/step/cpu.max": "800000 100000"}, 2),
        ("0::/seen/from/the/host", {"cpu.max": "300000 100000"}, 3),
        ("4:cpu,cpuacct:/job", {"cpu/job/cpu.cfs_quota_us": "50000", "cpu/job/cpu.cfs_period_us": "100000"}, 0.5),
        ("4:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, math.inf),
    ],
)
def test_the_tightest_container_quota_is_found(tmp_path, membership, files, cores):
    for name, content in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert threads._quota(tmp_path, tmp_path / "membership") == cores


@pytest.mark.parametrize(("allowed", "quota", "expected"), [(3, math.inf, 3), (64, 2.5, 3), (2, 8, 2), (4, 0.1, 1)])
def test_default_threads_keep_to_affinity_and_quota(monkeypatch, allowed, quota, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(allowed)), raising=False)
    monkeypatch.setattr(threads, "_quota", lambda: quota)
    assert threads.thread_count(None) == expected


def test_rows_that_lie_past_entry_2_to_the_31_are_solved(case, tmp_path):
    # A first row that costs nothing is never read, so its entries can be a hole in a file.
    hole = 2**31 + 5

    def after_hole(array, name):
        mapped = np.memmap(tmp_path / name, array.dtype, "w+", shape=hole + len(array))
        mapped[hole:] = array
        (tmp_path / name).unlink()
        return mapped

    columns, values = after_hole(case.X.columns, "columns"), after_hole(case.X.values, "values")
    X = Rows(np.r_[0, hole + case.X.starts], columns, values, case.X.width)
    positives = case.positives._replace(columns=case.positives.columns + 1, width=X.height)
    solved = Solver(X, costs=np.arange(X.height) > 0).solve(positives, case.settings, estimate_held_out=True)
    # Rows are numbered differently, so the two agree to the solver's tolerance and not to the bit.
    np.testing.assert_allclose(solved.models.intercepts, case.expected.models.intercepts, atol=0.01)
    np.testing.assert_array_equal(take(X, np.arange(1, X.height)).values, case.X.values)
