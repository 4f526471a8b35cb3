"""Running blocks on this machine's threads."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, CancelledError, ThreadPoolExecutor, wait

from gofast.core.index import take
from gofast.core.sparse import Rows
from gofast.core.threads import thread_count
from gofast.svm.running.blocks import Block, Codes, Job
from gofast.svm.running.planning import plan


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
