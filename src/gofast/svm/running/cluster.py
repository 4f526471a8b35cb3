"""Running blocks on a `dask.distributed` cluster."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

import gofast
from gofast.core.errors import GofastError
from gofast.core.index import take
from gofast.core.sparse import Rows
from gofast.svm.running.blocks import Block, Codes, Job, plan

MAX_SENDINGS = 3  # The matrix is sent again only if every worker that held it has died.


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address."""
    try:
        from distributed import Client
        from distributed.comm import get_address_host
    except ImportError:
        raise GofastError("training on a cluster needs Dask: install gofast with its `dask` extra") from None
    try:
        get_address_host(address)  # The client would retry a malformed address until it timed out.
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GofastError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client


def builds_of(client: Any) -> set[str]:
    """Wait for a worker, check that every worker has this version of gofast, and name their builds."""
    client.wait_for_workers(1)
    # A lambda travels by value, so it runs on a worker that cannot import this module.
    answers = client.run(lambda: import_module("gofast.core.build_id").build_name(), on_error="return")
    builds = {address: found for address, found in answers.items() if isinstance(found, str | ImportError)}
    for address, found in builds.items():
        if not str(found).startswith(f"{gofast.__version__}+"):
            has = f"gofast {found}" if isinstance(found, str) else "no gofast, or an older one"
            raise GofastError(f"the Dask worker at {address} has {has}: install gofast {gofast.__version__} on all")
    return set(map(str, builds.values()))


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
        # These come first, since Dask soon drops the copies of a matrix that no task waits for.
        tasks = [(block, take(positives, block)) for block in blocks]
        [sent] = client.scatter([job], broadcast=True, hash=False)
        futures = [client.submit(Job.solve, sent, *task, pure=False, priority=-n) for n, task in enumerate(tasks)]
        try:
            for future in as_completed(futures, loop=client.loop):
                solved: Block = future.result()
                future.release()
                waiting[solved.codes] = False
                advance(len(codes) - int(waiting.sum()))
                yield solved
        except CancelledError:
            pass  # The matrix was lost, and with it the blocks that were waiting.
        except KilledWorker as error:
            raise GofastError(f"Dask workers keep dying on one block, perhaps for want of memory: {error}") from None
        finally:
            client.cancel([*futures, sent])
        if not waiting.any():
            return
    raise GofastError(f"the Dask cluster lost all its copies of the matrix {MAX_SENDINGS} times: see its workers' logs")
