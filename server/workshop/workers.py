"""Jobs on all cores, in processes that can be ended when a bot hangs.

Only built-in types travel to and fro once a worker has started: after a bot file has loaded, the
names of our packages may lead to its author's modules.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Final, Generic, TypeVar

import msgspec
from msgspec import Struct

from protocol.view import View
from server.workshop.files import BadBot, position

R = TypeVar("R")

LOADING_SECONDS: Final = 60
_PROCESSES: Final = get_context("spawn")


class Doing(Struct, frozen=True):
    bot: str
    seated: tuple[str, ...]
    seed: int
    number: int  # of the round
    view: View | None = None


class Fault(Exception):
    def __init__(self, doing: Doing, cause: str) -> None:
        where = f"\nThe position:\n{position(doing.view)}" if doing.view else ""
        super().__init__(f"{doing.bot} {cause}{where}")
        self.doing = doing


class Watch:
    """Shared memory that says what a bot was asked, and outlives a worker that hangs or dies."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._doing, self._due = _PROCESSES.RawArray("c", 65_536), _PROCESSES.RawValue("d")

    def begin(self, doing: Doing, seconds: float = 0) -> None:
        self._doing.value = msgspec.json.encode(doing)
        self._due.value = monotonic() + (seconds or self.seconds)

    def end(self) -> None:
        self._due.value = 0

    def overdue(self) -> bool:
        now = monotonic()
        return bool(0 < self._due.value < now)

    def fault(self, cause: str) -> Fault:
        if not self._doing.value:
            raise ChildProcessError("a worker ended before it had played")
        return Fault(msgspec.json.decode(self._doing.value, type=Doing), cause)


def on_all_cores(
    work: Callable[[Watch, range], R], jobs: Sequence[range], seconds: float
) -> Iterator[R]:
    """Results come in the order of `jobs`, and so does a `Fault`: the same one on every run."""
    waiting, done = list(enumerate(jobs))[::-1], dict[int, R | Fault]()
    workers = [_Worker(work, seconds) for _ in range(min(len(jobs), os.cpu_count() or 1))]
    try:
        for place in range(len(jobs)):
            while place not in done:
                for worker in workers:
                    if worker.place is None and waiting and not worker.failed:
                        worker.give(*waiting.pop())
                busy = [worker for worker in workers if worker.place is not None]
                wait([worker.pipe for worker in busy], 0.1)
                for worker in busy:
                    worker.collect(done)
            if isinstance(result := done.pop(place), Fault):
                raise result
            yield result
    finally:
        for worker in workers:
            worker.process.kill()
            worker.process.join()


class _Worker(Generic[R]):
    def __init__(self, work: Callable[[Watch, range], R], seconds: float) -> None:
        self.place: int | None = None
        self.failed = False
        self.pipe, theirs = _PROCESSES.Pipe()
        self._watch = Watch(seconds)
        os.environ["PYTHONHASHSEED"] = "0"  # or a bot's sets would come in a new order each run
        self.process = _PROCESSES.Process(target=_serve, args=(work, self._watch, theirs))
        self.process.start()
        theirs.close()

    def give(self, place: int, job: range) -> None:
        self.place = place
        self.pipe.send(job)

    def collect(self, done: dict[int, R | Fault]) -> None:
        assert self.place is not None
        try:
            if self.pipe.poll():
                result, cause = self.pipe.recv()
            elif self._watch.overdue():
                result, cause = (
                    None,
                    f"gave no answer in time (--move-seconds {self._watch.seconds:g})",
                )
            else:
                return
        except (EOFError, ConnectionError):
            result, cause = None, "ended its process"
        if cause:
            self.failed = True
            self.process.kill()
        done[self.place], self.place = self._watch.fault(cause) if cause else result, None


def _serve(work: Callable[[Watch, range], object], watch: Watch, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a bot's prints must not spoil --json
    sys.stdout = sys.stderr
    while True:
        try:
            pipe.send((work(watch, pipe.recv()), ""))
        except BadBot as bad:
            pipe.send((None, str(bad)))
        except (EOFError, BrokenPipeError):
            return
