"""Running blocks on a `dask.distributed` cluster."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import numpy as np

import gofast
from gofast.batch.blocks import Block, Codes, Job, plan
from gofast.errors import GofastError
from gofast.product import take
from gofast.sparse import Rows

MAX_SENDINGS = 3  # The matrix is sent again only if every worker that held it has died.


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise GofastError("training on a cluster needs Dask: install gofast with its `dask` extra") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GofastError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client


def _solve(job: Job, codes: Codes, positives: Rows, version: str) -> Block:
    if version != gofast.__version__:
        raise GofastError(f"a Dask worker has gofast {gofast.__version__}, not {version}: install one version on all")
    return job.solve(codes, positives)


def run_on_cluster(
    job: Job, positives: Rows, codes: Codes, advance: Callable[[int], None], client: Any
) -> Generator[Block, None, None]:
    """Yield each block as it ends. Each worker thread takes one at a time, and Dask reruns those of a dead worker."""
    from distributed import KilledWorker, as_completed

    waiting = np.zeros(positives.height, bool)
    waiting[codes] = True
    for _ in range(MAX_SENDINGS):
        client.wait_for_workers(1)
        blocks = plan(np.flatnonzero(waiting), positives, max(1, sum(client.nthreads().values())))
        [sent] = client.scatter([job], broadcast=True, hash=False)
        futures = [client.submit(_solve, sent, b, take(positives, b), gofast.__version__, pure=False) for b in blocks]
        try:
            for future in as_completed(futures, loop=client.loop):
                block: Block = future.result()
                future.release()
                waiting[block.codes] = False
                advance(len(codes) - int(waiting.sum()))
                yield block
        except CancelledError:
            pass  # The matrix was lost, and with it the blocks that were waiting.
        except KilledWorker as error:
            raise GofastError(f"Dask workers keep dying on one block, perhaps for want of memory: {error}") from None
        finally:
            client.cancel([*futures, sent])
        if not waiting.any():
            return
    raise GofastError(f"the Dask cluster lost all its copies of the matrix {MAX_SENDINGS} times: see its workers' logs")
