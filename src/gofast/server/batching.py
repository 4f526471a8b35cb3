"""Scoring the documents of concurrent requests together: a call's fixed costs are most of one abstract's time."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from gofast.core.document import Document
from gofast.core.scorer import Scorer, Suggestion
from gofast.server.messages import LONG_REQUEST

_DOCUMENTS_A_THREAD = 64  # Fewer are scored sooner than a thread starts.


class _Job(NamedTuple):
    documents: Sequence[Document]
    options: tuple[int | None, bool]  # `top` and `explain`: only jobs that agree on them share a call.
    answer: asyncio.Future[list[list[Suggestion]]]


class Batcher:
    """Runs one call at a time, off the event loop. Requests that arrive meanwhile make up the next: none waits idly.

    Long requests are scored beside those calls, one at a time, and very long ones likewise beside both.
    """

    def __init__(self, scorer: Scorer, threads: int) -> None:
        self._scorer = scorer
        self._threads = threads
        self._waiting: list[_Job] = []
        self._worker: asyncio.Task[None] | None = None
        self._long_turn, self._very_long_turn = asyncio.Lock(), asyncio.Lock()

    async def suggest(
        self, documents: Sequence[Document], top: int | None, *, explain: bool = False
    ) -> list[list[Suggestion]]:
        size = sum(len(document.title) + len(document.abstract) for document in documents)
        if size > LONG_REQUEST:
            async with self._very_long_turn if size > 10 * LONG_REQUEST else self._long_turn:
                return await self._call(documents, top, explain)
        job = _Job(documents, (top, explain), asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(job.answer)

    async def _call(self, documents: Sequence[Document], top: int | None, explain: bool) -> list[list[Suggestion]]:
        threads = min(self._threads, 1 + len(documents) // _DOCUMENTS_A_THREAD)
        return await asyncio.to_thread(self._scorer.suggest, documents, top, explain=explain, threads=threads)

    async def _work(self) -> None:
        while self._waiting:
            options = self._waiting[0].options
            jobs = [job for job in self._waiting if job.options == options]
            self._waiting = [job for job in self._waiting if job.options != options]
            try:
                found = await self._call([document for job in jobs for document in job.documents], *options)
            except Exception as error:
                for job in jobs:
                    job.answer.set_exception(error)
            else:
                answers = iter(found)
                for job in jobs:
                    job.answer.set_result([next(answers) for _ in job.documents])
