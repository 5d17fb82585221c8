"""This shares out the event loop: however much an address asks for, it gets one step a turn."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Final

_LONG_JOB_SECONDS: Final = 0.003
_LONGEST_REST_SECONDS: Final = 0.01


class FairQueue:
    """This runs one address's work in order, one piece in each turn of the event loop."""

    __slots__ = ("_jobs", "_started_at")

    def __init__(self) -> None:
        self._jobs: deque[Callable[[], object]] | None = None  # None while nothing is running
        self._started_at = 0.0

    def run(self, job: Callable[[], object]) -> None:
        """Call this now if the queue is idle, and otherwise in its turn."""
        if self._jobs is None:
            self._jobs = deque()
            self._start(job)
        else:
            self._jobs.append(job)

    async def turn(self) -> None:
        """Wait until everything that was queued earlier has had its turn."""
        ours: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.run(lambda: ours.done() or ours.set_result(None))  # type: ignore[func-returns-value]
        await ours

    def _start(self, job: Callable[[], object]) -> None:
        self._started_at = perf_counter()
        try:
            job()
        finally:
            asyncio.get_running_loop().call_soon(self._finish)

    def _finish(self) -> None:
        """Go on to the next piece. After a long one, rest first, as a move needs several turns."""
        took = perf_counter() - self._started_at
        if self._jobs and took > _LONG_JOB_SECONDS:
            asyncio.get_running_loop().call_later(min(took, _LONGEST_REST_SECONDS), self._next)
        else:
            self._next()

    def _next(self) -> None:
        if self._jobs:
            self._start(self._jobs.popleft())
        else:
            self._jobs = None


class NoQueue(FairQueue):
    """This stands in for the queue under `--unlimited`, and makes nothing wait."""

    __slots__ = ()

    def run(self, job: Callable[[], object]) -> None:
        job()

    async def turn(self) -> None:
        pass
