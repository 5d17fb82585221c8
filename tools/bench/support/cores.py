"""The server gets one core, and whatever measures it gets another."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Final

from tools.processes import Process

SERVER: Final = min(os.sched_getaffinity(0))
LOAD: Final = max(os.sched_getaffinity(0))


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Run on one core. A process that is started meanwhile stays there, with all its threads."""
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, usual)


@asynccontextmanager
async def started(process: Process) -> AsyncIterator[None]:
    """Keep a process running on the server's core."""
    async with AsyncExitStack() as stack:
        with on_core(SERVER):
            await stack.enter_async_context(process)
        yield
