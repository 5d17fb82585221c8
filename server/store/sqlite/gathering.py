"""This module decides when a commit should wait a moment, so that more moves can share it.

A commit costs more CPU than all the rest of a move. On a fast disk it is over before the next
move comes, so each move would pay for one of its own.
"""

import asyncio
from time import monotonic
from typing import Final

GATHER_SECONDS = 0.01
ENOUGH_WRITES: Final = 8  # sharing a commit among more saves little
# The server is busy when this many logs are written to within this time, which is 160 a second.
BUSY_LOGS: Final = 40
BUSY_SECONDS: Final = 0.25


class Gathering:
    """This holds back a group of writes while others are likely to join it.

    It counts different logs, and not writes. A table's next move comes only after its last has
    been committed, so a few tables that play fast would wait for nothing.
    """

    def __init__(self) -> None:
        self._logs: set[str] = set()
        self._counting_since = self._busy_until = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._ready = asyncio.Event()

    def add(self, log: str | None, group_size: int) -> None:
        """Note that a write has joined the group. One that is to no log ends the wait."""
        if log is None or not self._is_busy_with(log) or group_size >= ENOUGH_WRITES:
            self._ready.set()
        elif group_size == 1:
            self._ready.clear()
            self._timer = asyncio.get_running_loop().call_later(GATHER_SECONDS, self._ready.set)

    async def wait(self) -> None:
        """Wait until the group is large enough, or its first write has waited long enough."""
        await self._ready.wait()
        if self._timer:
            self._timer.cancel()

    def _is_busy_with(self, log: str) -> bool:
        """Count a write to this log, and say whether the server is busy."""
        now = monotonic()
        if now - self._counting_since > BUSY_SECONDS:
            self._logs.clear()
            self._counting_since = now
        self._logs.add(log)
        if len(self._logs) >= BUSY_LOGS:
            self._busy_until = self._counting_since + 2 * BUSY_SECONDS  # until the next count ends
        return now < self._busy_until
