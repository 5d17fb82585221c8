"""This module runs bots in processes of their own, which can be ended when a bot hangs.

A job is a range of numbers, such as those of some rounds. The work is a function that runs in the
process, and yields one result for each number. `BotProcess` supervises one process, for a contest
or a live table alike, and `on_all_cores` shares jobs among several.
"""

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
from msgspec import Struct, structs

from four_colors.views import read_view
from protocol.view import View
from server.cli.bot_files.files import Events, position
from server.cli.bot_files.printouts import Printouts

R = TypeVar("R")

LOADING_SECONDS: Final = 60
_LOOK_SECONDS: Final = 0.1  # between two looks at whether a bot that is thinking is overdue
_DOING_BYTES: Final = 4_000_000
_PROCESSES: Final = get_context("spawn")


class Doing(Struct, frozen=True):
    """This is what a bot has been asked, with all that is needed to ask it again."""

    bot: str
    seated: tuple[str, ...]
    seed: int
    number: int  # of the round
    view: View | None = None  # none while it loads
    events: Events = []
    chance: str = ""  # the seed of `random`
    answer: str = ""  # if the engine refused it


class Fault(Exception):
    """A bot has failed at what it was `doing`.

    A `costly` fault loses much time: it is a hang, a crash, an endless round or a failed load.
    """

    def __init__(self, doing: Doing, cause: str, costly: bool = False) -> None:
        super().__init__(doing, cause, costly)
        self.doing, self.cause, self.costly = doing, cause, costly

    def __str__(self) -> str:
        view = self.doing.view
        where = f"\nThe position:\n{position(view)}" if view else ""
        return f"{self.doing.bot} {self.cause}{where}"


class Watch:
    """This is shared memory that says what a bot was asked, and when its answer is due.

    The bot's process writes it, and the parent can still read it after that process hangs or dies.
    """

    def __init__(self, seconds: float, printouts: Printouts | None = None) -> None:
        self.seconds, self._printouts = seconds, printouts
        self._doing, self._due = _PROCESSES.RawArray("c", _DOING_BYTES), _PROCESSES.RawValue("d")

    def begin(self, doing: Doing, seconds: float = 0) -> None:
        """Note a question, and start its time: `seconds` if given, and otherwise that of a move."""
        if self._printouts:
            self._printouts.divert(doing.bot)
        self._doing.value = msgspec.json.encode(doing)
        self._due.value = monotonic() + (seconds or self.seconds)

    def end(self) -> None:
        self._due.value = 0

    def overdue(self) -> bool:
        now = monotonic()
        return bool(0 < self._due.value < now)

    def doing(self) -> Doing:
        """Give the latest question. Raise `ChildProcessError` if there has been none."""
        if not self._doing.value:
            raise ChildProcessError("a process ended before it had played")
        fields = msgspec.json.decode(self._doing.value)
        view = fields.pop("view")  # a live table's server may be newer than this program
        return structs.replace(msgspec.convert(fields, Doing), view=view and read_view(view))

    def fault(self, cause: str) -> Fault:
        """Make the fault for a process that was lost during the latest question."""
        doing = self.doing()
        return Fault(doing, cause if doing.view else f"{cause} while loading", costly=True)

    def late(self) -> Fault:
        """Make the fault for a bot that has run out of time."""
        fault = self.fault(f"gave no answer in time (--move-seconds {self.seconds:g})")
        if fault.doing.view:
            return fault
        return Fault(fault.doing, f"was still loading after {LOADING_SECONDS} seconds", costly=True)


Work: TypeAlias = Callable[[Watch, range], Iterable[R | Fault]]


def on_all_cores(
    work: Work[R], jobs: Sequence[range], seconds: float, printouts: Printouts | None = None
) -> Iterator[list[tuple[int, R | Fault]]]:
    """Run jobs in up to one process for each core, and yield the new results as they come.

    Each list, which may be empty, pairs numbers with their results. One comes several times a
    second. A number at which a process hangs or dies gets a `Fault`, and a new process takes the
    rest of that job. What the bots print goes to `printouts`, or else to standard error.
    """
    waiting = list(jobs)[::-1]
    processes: list[BotProcess[R]] = []
    trimmed = monotonic()
    try:
        while waiting or any(process.job for process in processes):
            for process in processes:
                if waiting and not process.job:
                    process.give(work, waiting.pop())
            while waiting and len(processes) < (os.cpu_count() or 1):
                processes.append(BotProcess(seconds, printouts))
                processes[-1].give(work, waiting.pop())
            wait([process.pipe for process in processes if process.job], _LOOK_SECONDS)
            news = [result for process in processes for result in process.collect()]
            for process in [process for process in processes if process.ended]:
                processes.remove(process)
                waiting += [process.job] if process.job else []
            if printouts and monotonic() > trimmed + _LOOK_SECONDS:
                printouts.trim()
                trimmed = monotonic()
            yield news
    finally:
        for process in processes:
            process.end()


class BotProcess(Generic[R]):
    """This supervises one process that runs bots, and ends it if a bot takes too long."""

    def __init__(self, seconds: float, printouts: Printouts | None = None) -> None:
        self.job, self.ended = range(0), False  # `job` is the numbers that have no result yet
        self.pipe, theirs = _PROCESSES.Pipe()
        self._watch = Watch(seconds, printouts)
        os.environ["PYTHONHASHSEED"] = "0"  # or a bot's sets would come in a new order each run
        self._process = _PROCESSES.Process(target=_serve, args=(self._watch, theirs))
        self._process.start()
        theirs.close()

    def give(self, work: Work[R], job: range) -> None:
        """Start the process on a job. The work is pickled, so it cannot be a local function."""
        self.job = job
        with suppress(ConnectionError):  # `collect` reports it
            self.pipe.send((work, job))

    def collect(self) -> Iterator[tuple[int, R | Fault]]:
        """Yield the results that are ready, with their numbers, and do not wait for more.

        If the process has hung or died, it is ended, and the number that it was at gets a `Fault`.
        """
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

    def ask(self, work: Work[R]) -> R | Fault:
        """Run a job of one number, and wait for its result. The process must not have ended."""
        self.give(work, range(1))
        while True:
            wait([self.pipe], _LOOK_SECONDS)
            for _, result in self.collect():
                return result

    def kill(self) -> None:
        """Stop the process at once. Unlike `end`, this is safe while another thread is in `ask`."""
        self._process.kill()

    def end(self) -> None:
        self.ended = True
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(watch: Watch, pipe: Connection) -> None:
    """Do each job that the parent sends, until the pipe closes. This is the bot's process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a bot's prints must not spoil --json
    sys.stdout = sys.stderr
    with suppress(EOFError, ConnectionError):
        while True:
            work, job = pipe.recv()
            for result in work(watch, job):
                pipe.send(result)
