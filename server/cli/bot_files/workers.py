"""Jobs on all cores, in processes that can be ended when a bot hangs."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Final, Generic, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from protocol.view import View
from server.cli.bot_files.files import Events, position

R = TypeVar("R")

LOADING_SECONDS: Final = 60
_DOING_BYTES: Final = 4_000_000
_PROCESSES: Final = get_context("spawn")


class Doing(Struct, frozen=True):
    bot: str
    seated: tuple[str, ...]
    seed: int
    number: int  # of the round
    view: View | None = None  # none while it loads
    events: Events = []
    chance: str = ""  # the seed of `random`
    answer: str = ""  # if the engine refused it


class Fault(Exception):
    """A `costly` one loses much time: a hang, a crash, an endless round or a failed load."""

    def __init__(self, doing: Doing, cause: str, costly: bool = False) -> None:
        super().__init__(doing, cause, costly)
        self.doing, self.cause, self.costly = doing, cause, costly

    def __str__(self) -> str:
        view = self.doing.view
        where = f"\nThe position:\n{position(view)}" if view else ""
        return f"{self.doing.bot} {self.cause}{where}"


class Watch:
    """Shared memory that says what a bot was asked, and outlives a worker that hangs or dies."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._doing, self._due = _PROCESSES.RawArray("c", _DOING_BYTES), _PROCESSES.RawValue("d")

    def begin(self, doing: Doing, seconds: float = 0) -> None:
        self._doing.value = msgspec.json.encode(doing)
        self._due.value = monotonic() + (seconds or self.seconds)

    def end(self) -> None:
        self._due.value = 0

    def overdue(self) -> bool:
        now = monotonic()
        return bool(0 < self._due.value < now)

    def doing(self) -> Doing:
        if not self._doing.value:
            raise ChildProcessError("a worker ended before it had played")
        return msgspec.json.decode(self._doing.value, type=Doing)

    def fault(self, cause: str) -> Fault:
        doing = self.doing()
        return Fault(doing, cause if doing.view else f"{cause} while loading", costly=True)

    def late(self) -> Fault:
        fault = self.fault(f"gave no answer in time (--move-seconds {self.seconds:g})")
        if fault.doing.view:
            return fault
        return Fault(fault.doing, f"was still loading after {LOADING_SECONDS} seconds", costly=True)


Work: TypeAlias = Callable[[Watch, range], Iterable[R | Fault]]


def on_all_cores(
    work: Work[R], jobs: Sequence[range], seconds: float
) -> Iterator[list[tuple[int, R | Fault]]]:
    """`work` yields one result for each number of a job. This yields the newest, several times
    a second. A number at which a worker hangs or dies gets a `Fault`, and the rest go on.
    """
    waiting = list(jobs)[::-1]
    workers: list[_Worker[R]] = []
    try:
        while waiting or any(worker.job for worker in workers):
            for worker in workers:
                if waiting and not worker.job:
                    worker.give(work, waiting.pop())
            while waiting and len(workers) < (os.cpu_count() or 1):
                workers.append(_Worker(seconds))
                workers[-1].give(work, waiting.pop())
            wait([worker.pipe for worker in workers if worker.job], 0.1)
            news = [result for worker in workers for result in worker.collect()]
            for worker in [worker for worker in workers if worker.ended]:
                workers.remove(worker)
                waiting += [worker.job] if worker.job else []
            yield news
    finally:
        for worker in workers:
            worker.end()


class _Worker(Generic[R]):
    def __init__(self, seconds: float) -> None:
        self.job, self.ended = range(0), False  # what is left of it
        self.pipe, theirs = _PROCESSES.Pipe()
        self._watch = Watch(seconds)
        os.environ["PYTHONHASHSEED"] = "0"  # or a bot's sets would come in a new order each run
        self._process = _PROCESSES.Process(target=_serve, args=(self._watch, theirs))
        self._process.start()
        theirs.close()

    def give(self, work: Work[R], job: range) -> None:
        self.job = job
        with suppress(ConnectionError):  # `collect` reports it
            self.pipe.send((work, job))

    def collect(self) -> Iterator[tuple[int, R | Fault]]:
        while self.job and not self.ended:
            overdue = self._watch.overdue()  # first, so that no earlier result is missed
            try:
                if self.pipe.poll():
                    result = self.pipe.recv()
                elif overdue:
                    result = self._watch.late()
                    self.end()
                else:
                    return
            except (EOFError, ConnectionError):
                self.end()
                result = self._watch.fault("ended its process")
            number, self.job = self.job[0], self.job[1:]
            yield number, result

    def end(self) -> None:
        self.ended = True
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(watch: Watch, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a bot's prints must not spoil --json
    sys.stdout = sys.stderr
    with suppress(EOFError, ConnectionError):
        while True:
            work, job = pipe.recv()
            for result in work(watch, job):
                pipe.send(result)
