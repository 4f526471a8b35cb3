"""Solving every code, wherever the blocks run."""

import os
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast.batch.blocks import Job, join
from gofast.batch.checkpoints import Checkpoints
from gofast.batch.cluster import run_on_cluster
from gofast.batch.local import run_locally
from gofast.progress import SILENT, Progress
from gofast.sparse import Rows
from gofast.svm import Solved, SolverSettings


def solve_codes(
    X: Rows,
    positives: Rows,
    settings: SolverSettings,
    *,
    threads: int | None = None,
    progress: Progress = SILENT,
    checkpoints: str | os.PathLike[str] | None = None,
    client: Any = None,
    tuning_documents: NDArray[np.bool_] | None = None,
) -> Solved:
    """What `Solver(X).solve(positives, settings)` gives, to the bit, solved a block at a time.

    checkpoints: a folder that keeps each finished block. A later call with the same data and settings reuses them.
    client: a `dask.distributed` client, whose workers then run the blocks in place of local threads.
    tuning_documents: marks the documents whose held-out scores are wanted, where not all are.
    """
    job = Job(X, settings, tuning_documents)
    kept = None if checkpoints is None else Checkpoints(checkpoints, job, positives)
    blocks = kept.finished(progress) if kept else []
    waiting = np.ones(positives.height, bool)
    for block in blocks:
        waiting[block.codes] = False
    if waiting.any():
        codes = np.flatnonzero(waiting)
        if client is not None and not client.nthreads():
            progress.note("waiting for a worker to join the Dask cluster")
        with progress.step("Solving codes", len(codes)) as advance:
            run, workers = (run_locally, threads) if client is None else (run_on_cluster, client)
            with closing(run(job, positives, codes, advance, workers)) as running:
                for block in running:
                    if kept:
                        kept.keep(block)
                    blocks.append(block)
    del job  # Its packed matrix makes room for the joined arrays.
    return join(blocks, X.width, X.height)
