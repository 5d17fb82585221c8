"""The worker runs a node's background jobs, and gives all of them one answer to failure.

A job says where its items wait and how to do one. The worker decides when: at once if this node
stored the item, and otherwise at the job's next check. Each job has a task of its own, so a slow
one holds up no other. An item that fails is set aside, logged once, shown to the operator and
tried again after longer and longer pauses, while the job's other items go on.
"""

import asyncio
import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Final, NamedTuple

from server.formats.document import Change
from server.formats.entries import UnreadableLog
from server.rooms.node import Node
from server.store import meter
from server.store.base import REST_SECONDS
from server.store.errors import StoreDown
from server.store.set_aside import DAMAGED, NEWER, WAITING, Unreadable

# A node that has its store to itself hears of all work as it is stored, so its check is only a
# safeguard. It is also when the documents that could not be read are tried again.
CHECK_ALONE_SECONDS = 60.0
FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS: Final = 60
FAULT: Final = "the server made a mistake"
_THE_SEARCH: Final = ""  # stands for an item's id when it is finding the items that fails

logger = logging.getLogger("four_colors")


class MustWait(Exception):
    """An item cannot be finished until something else that is set aside has been mended."""


class _Retry(NamedTuple):
    at: float  # on the monotonic clock
    pause: float  # the next one is twice as long
    cause: str | None  # None while only the store has failed, which is no fault of the item's


class Job(ABC):
    """A job is one kind of background work, made of items that each have an id.

    A subclass sets `name`, usually `index`, and writes `take` and `do`. Then `server/app.py` lists
    it. A job makes its own transactions, and neither loops, sleeps nor catches failures.
    """

    name: str  # what the log and the operator's page call one of its items
    index: str | None = None  # storing a document that is in this index wakes the job
    check_seconds: float = 5  # how often a node that is awake checks a shared store
    fed_from_outside = False  # it checks that often on any store, as the command line feeds it
    at_once = 1  # how many of its items may be under way together
    payer: meter.Payer | None = None  # who is charged for the items that it takes

    def __init__(self) -> None:
        # The worker keeps these. Only `wake`, `add` and `holds` are for a job's own use.
        self.changed = asyncio.Event()
        self.wake_at, self.check_at = math.inf, 0.0
        self.queued: dict[str, meter.Payer | None] = {}
        self.under_way: set[str] = set()
        self.retries: dict[str, _Retry] = {}

    async def take(self) -> Iterable[str]:
        """Give the ids of items that wait. A job that leaves some behind calls `wake`."""
        return ()

    async def check(self) -> Iterable[str]:
        """Like `take`, but called at the start and then regularly, for work that woke nobody."""
        return await self.take()

    @abstractmethod
    async def do(self, id: str, /) -> None:
        """Do one item. It may be called again, even for an item that is done or gone."""

    def notice(self, change: Change) -> None:
        """Hear of a document that this node has stored. Moves wait for this, so it is quick."""
        if self.index in change.indexes:
            self.wake()

    def wake(self, after_seconds: float = 0) -> None:
        """Have `take` called within this time. Only the earliest such request is remembered."""
        if (at := monotonic() + after_seconds) < self.wake_at:
            self.wake_at = at
            self.changed.set()

    def add(self, id: str) -> None:
        """Have this item done now, at the expense of whoever pays for the calling task.

        If it is under way, it is done once more afterwards.
        """
        self.queued[id] = meter.payer.get()
        self.changed.set()

    def holds(self, id: str) -> bool:
        """Say whether the worker has this item in hand, and will see it through."""
        return id in self.queued or id in self.under_way or id in self.retries


class Worker:
    """The worker runs these jobs until its node stops."""

    def __init__(self, node: Node, jobs: Sequence[Job]) -> None:
        self.jobs, self._node, self._aside = jobs, node, node.store.documents.aside

    def start(self) -> None:
        self._node.on_stored = self._notice
        self._node.on_unheard_work = self._check_all
        for job in self.jobs:
            self._node.spawn(self._run(job))

    def _check_all(self) -> None:
        for job in self.jobs:
            job.check_at = 0
            job.changed.set()

    def _between_checks(self, job: Job) -> float:
        store = self._node.store
        if store.shared:
            return REST_SECONDS if store.activity.is_resting else job.check_seconds
        return job.check_seconds if job.fed_from_outside else CHECK_ALONE_SECONDS

    def _notice(self, changes: tuple[Change, ...]) -> None:
        for change in changes:
            for job in self.jobs:
                job.notice(change)

    async def _run(self, job: Job) -> None:
        while True:
            job.changed.clear()
            self._start_items(job)
            # A job that is full takes no more, so that other nodes can.
            is_full = len(job.under_way) >= job.at_once
            look_at = math.inf if is_full else min(job.wake_at, job.check_at)
            if failed := job.retries.get(_THE_SEARCH):
                look_at = failed.at if look_at < math.inf else look_at
            if look_at > monotonic():
                await _sleep(job, look_at)
                continue
            is_check = bool(failed) or job.check_at <= monotonic()
            job.wake_at = math.inf
            if is_check:
                job.check_at = math.inf  # unless another is asked for meanwhile
            await self._look(job, is_check)
            if is_check:
                job.check_at = min(job.check_at, monotonic() + self._between_checks(job))
            await asyncio.sleep(0)  # tables in play go on between batches

    async def _look(self, job: Job, is_check: bool) -> None:
        try:
            for id in await (job.check() if is_check else job.take()):
                if id not in job.retries:
                    job.queued.setdefault(id, job.payer)
        except Exception as error:
            self._failed(job, _THE_SEARCH, error)
        else:
            self._succeeded(job, _THE_SEARCH)

    def _start_items(self, job: Job) -> None:
        for id, at in _retry_times(job).items():
            if at <= monotonic():
                job.queued.setdefault(id, job.payer)
        for id in list(job.queued):
            if len(job.under_way) >= job.at_once:
                return
            if id not in job.under_way:
                job.under_way.add(id)
                self._node.spawn(self._do(job, id, job.queued.pop(id)))

    async def _do(self, job: Job, id: str, payer: meter.Payer | None) -> None:
        meter.payer.set(payer)
        self._node.store.activity.begin()
        try:
            await job.do(id)
        except Exception as error:
            self._failed(job, id, error)
        else:
            self._succeeded(job, id)
        finally:
            self._node.store.activity.end()
            job.under_way.remove(id)
            job.changed.set()

    def _succeeded(self, job: Job, id: str) -> None:
        if job.retries.pop(id, None):
            self._aside.discard(job.name, id)

    def _failed(self, job: Job, id: str, error: Exception) -> None:
        last = job.retries.get(id, _Retry(0, 0, None))
        if isinstance(error, StoreDown):  # the store reports that itself, and may be back soon
            job.retries[id] = last._replace(at=monotonic() + FIRST_RETRY_SECONDS)
            return
        cause = _cause_of(error)
        if cause == FAULT and last.cause != FAULT:  # an id may be a table's code: it is not logged
            logger.error("a background job failed", exc_info=error, extra={"kind": job.name})
        pause = min(max(2 * last.pause, FIRST_RETRY_SECONDS), LONGEST_RETRY_SECONDS)
        job.retries[id] = _Retry(monotonic() + pause, pause, cause)
        self._aside.add(job.name, id, cause)


def _retry_times(job: Job) -> dict[str, float]:
    """Give when each item that has failed is next tried, unless it is being tried already."""
    return {
        id: retry.at
        for id, retry in job.retries.items()
        if id != _THE_SEARCH and id not in job.under_way and id not in job.queued
    }


async def _sleep(job: Job, until: float) -> None:
    """Sleep until this time, until an item is due for another try, or until the job has news."""
    seconds = min([until, *_retry_times(job).values()]) - monotonic()
    with suppress(TimeoutError):
        # An event loop's timer may fire a little early, so it is never asked for almost no time.
        async with asyncio.timeout(None if seconds == math.inf else max(seconds, 0.001)):
            await job.changed.wait()


def _cause_of(error: Exception) -> str:
    if isinstance(error, UnreadableLog):
        return NEWER if str(error) == NEWER else DAMAGED
    return WAITING if isinstance(error, Unreadable | MustWait) else FAULT
