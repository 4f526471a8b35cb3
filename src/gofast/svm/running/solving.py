"""Solving every code, on this machine's threads or on a cluster."""

import os
import threading
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, CancelledError, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from gofast.core.build_id import build_name
from gofast.core.index import take
from gofast.core.progress import SILENT, Progress
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count
from gofast.svm import Solved
from gofast.svm.running.blocks import Block, Codes, Job, join, plan
from gofast.svm.running.checkpoints import Checkpoints
from gofast.svm.running.cluster import builds_of, run_on_cluster


class Resources(NamedTuple):
    """Where a run does its work. None of it changes the model."""

    threads: int | None = None
    progress: Progress = SILENT
    # A folder that keeps each finished block. A later call with the same data and settings reuses them.
    checkpoints: str | os.PathLike[str] | None = None
    client: Any = None  # A `dask.distributed` client, whose workers then run the blocks in place of local threads.


def solve_codes(job: Job, positives: Rows, resources: Resources) -> Solved:
    """What `Solver.solve` gives with held-out scores, to the bit, solved a block at a time."""
    threads, progress, checkpoints, client = resources
    if client is not None and not client.nthreads():
        progress.note("waiting for a worker to join the Dask cluster")
    builds = {build_name()} if client is None else builds_of(client)
    kept = None if checkpoints is None else Checkpoints(checkpoints, job, positives)
    blocks = kept.finished(builds, progress) if kept else []
    waiting = np.ones(positives.height, bool)
    for block in blocks:
        waiting[block.codes] = False
    if waiting.any():
        codes = np.flatnonzero(waiting)
        with progress.step(f"Solving {job.name}", len(codes)) as advance:
            run, workers = (run_locally, threads) if client is None else (run_on_cluster, client)
            with closing(run(job, positives, codes, advance, workers)) as running:
                for block in running:
                    if kept:
                        kept.keep(block)
                    blocks.append(block)
    job.release()  # This makes room for the joined arrays.
    return join(blocks, job.X, progress)


def run_locally(
    job: Job, positives: Rows, codes: Codes, advance: Callable[[int], None], threads: int | None
) -> Generator[Block, None, None]:
    """Yield each block as it ends. Closing the generator, as Ctrl-C does, stops the blocks under way."""
    workers = thread_count(threads)
    blocks = plan(codes, positives, workers)
    finished = [0] * len(blocks)
    stopping = threading.Event()

    def run(number: int) -> Block:
        def poll(count: int) -> None:
            if stopping.is_set():
                raise CancelledError
            finished[number] = count

        block = job.solve(blocks[number], take(positives, blocks[number]), poll)
        finished[number] = len(block.codes)
        return block

    pool = ThreadPoolExecutor(workers)
    try:
        running = {pool.submit(run, number) for number in range(len(blocks))}
        while running:
            ended, running = wait(running, timeout=0.1, return_when=FIRST_COMPLETED)
            advance(sum(finished))
            yield from (future.result() for future in ended)
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
