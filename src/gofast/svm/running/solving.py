"""Solving every code, wherever the blocks run."""

import os
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofast.core.build_id import build_name
from gofast.core.progress import SILENT, Progress
from gofast.core.sparse import Rows
from gofast.svm import Solved, SolverSettings
from gofast.svm.rejections import Rejections
from gofast.svm.running.blocks import Job, join
from gofast.svm.running.checkpoints import Checkpoints
from gofast.svm.running.cluster import builds_of, run_on_cluster
from gofast.svm.running.local import run_locally
from gofast.svm.selected import Selection


def solve_codes(
    X: Rows,
    positives: Rows,
    settings: SolverSettings,
    *,
    rejections: Rejections | None = None,
    selection: Selection | None = None,
    tuning_documents: NDArray[np.bool_] | None = None,
    name: str = "codes",
    threads: int | None = None,
    progress: Progress = SILENT,
    checkpoints: str | os.PathLike[str] | None = None,
    client: Any = None,
) -> Solved:
    """What `Solver.solve` gives with held-out scores, to the bit, solved a block at a time.

    rejections: X's last rows, which only the codes that they reject may learn from.
    selection: gives each code only its own best words, as a `SelectingSolver` does.
    tuning_documents: marks the documents whose held-out scores are wanted, where not all are.
    name: what the progress bar and the checkpoints call this job, such as "fold 2".
    checkpoints: a folder that keeps each finished block. A later call with the same data and settings reuses them.
    client: a `dask.distributed` client, whose workers then run the blocks in place of local threads.
    """
    if client is not None and not client.nthreads():
        progress.note("waiting for a worker to join the Dask cluster")
    builds = {build_name()} if client is None else builds_of(client)
    job = Job(X, settings, selection, tuning_documents, rejections)
    kept = None if checkpoints is None else Checkpoints(checkpoints, name, job, positives)
    blocks = kept.finished(builds, progress) if kept else []
    waiting = np.ones(positives.height, bool)
    for block in blocks:
        waiting[block.codes] = False
    if waiting.any():
        codes = np.flatnonzero(waiting)
        with progress.step(f"Solving {name}", len(codes)) as advance:
            run, workers = (run_locally, threads) if client is None else (run_on_cluster, client)
            with closing(run(job, positives, codes, advance, workers)) as running:
                for block in running:
                    if kept:
                        kept.keep(block)
                    blocks.append(block)
    del job  # Its packed matrix makes room for the joined arrays.
    return join(blocks, X.width, X.height, progress)
