"""Time that passes only when asked, and chance that follows a seed. A run can then be repeated."""

import asyncio
import math
import secrets
import selectors
import sys
import time
from random import Random
from types import SimpleNamespace

from tests.support.tables import START


class VirtualLoop(asyncio.SelectorEventLoop):
    """When it has nothing to do, its clock jumps to the next timer."""

    def __init__(self):
        selector = selectors.SelectSelector()
        selector.select = self._jump
        self.seconds, self._until = 1000.0, math.inf
        super().__init__(selector)
        self._clock_resolution = 1e-6  # after weeks, a float no longer holds nanoseconds

    def time(self):
        return self.seconds

    def run_for(self, seconds=0):
        """It returns with all work done, but for what waits on a later timer."""
        self._until = self.seconds + seconds
        try:
            self.run_forever()
        finally:
            self._until = math.inf

    def run_turns(self, count):
        """It returns with work half done."""
        for _ in range(count):
            self.call_soon(self.stop)
            self.run_forever()

    def run_in_executor(self, _, function, *arguments):
        """No thread, but the caller still yields, so other work comes in between."""
        future = self.create_future()
        self.call_soon(
            lambda result: future.done() or future.set_result(result), function(*arguments)
        )
        return future

    async def create_server(self, factory, *arguments, **options):
        self.accept = factory
        return await super().create_server(factory, *arguments, **options)

    def _jump(self, timeout):
        timeout = math.inf if timeout is None else timeout
        if timeout <= self._clock_resolution:
            self.seconds += timeout
        elif self.seconds < self._until:  # a timer may be due at the very end, so do not stop yet
            self.seconds = min(self._until, self.seconds + timeout)
            assert self.seconds < math.inf, "everything is waiting, and no timer is set"
        else:
            self.stop()
        return []


def read(coroutine):
    """SQLite's reads never wait, so the loop need not run."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        return done.value
    raise AssertionError("a read had to wait")


def replace_clocks_and_chance(patch, loop, rng):
    """In every module of the server, so a new module needs nothing here."""

    def epoch():
        return START / 1000 + loop.seconds

    stand_ins = {
        id(time.monotonic): loop.time,
        id(time.time): epoch,
        id(time): SimpleNamespace(
            monotonic=loop.time, time=epoch, time_ns=lambda: round(epoch() * 1e9)
        ),
        id(Random): lambda seed=None: Random(rng.random() if seed is None else seed),
        id(secrets): SimpleNamespace(
            choice=rng.choice,
            token_hex=lambda size: rng.randbytes(size).hex(),
            token_urlsafe=lambda size: rng.randbytes(size).hex()[: size * 4 // 3],
        ),
    }
    for name, module in list(sys.modules.items()):
        if name.startswith("server."):
            for attribute, value in list(vars(module).items()):
                if id(value) in stand_ins:
                    patch.setattr(module, attribute, stand_ins[id(value)])
