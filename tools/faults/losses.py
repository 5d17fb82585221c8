"""Telling what a replica never got from any other loss.

While a replica is cut off, the checks read nothing. Before it is promoted, each round's ledger
forgets just the steps that the replica lacks, and is held to all the rest.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from tools.faults.ledger import Ledger


class Losses:
    def __init__(self) -> None:
        self.steps = 0
        self.settled = asyncio.Event()  # what the store holds now will stay
        self.settled.set()
        self._ledgers: dict[Ledger, str] = {}
        self._door = asyncio.Lock()
        self._spared = 0

    @asynccontextmanager
    async def spared(self) -> AsyncIterator[None]:
        """For work with no ledger. Every fault strikes it but one that may lose writes."""
        async with self._door:
            self._spared += 1
        try:
            yield
        finally:
            self._spared -= 1

    @asynccontextmanager
    async def following(self, code: str, ledger: Ledger) -> AsyncIterator[None]:
        self._ledgers[ledger] = code
        try:
            yield
            await self.settled.wait()
        finally:
            del self._ledgers[ledger]

    @asynccontextmanager
    async def at_risk(self) -> AsyncIterator[dict[Ledger, int]]:
        """Gives the step that each round had reached before."""
        async with self._door:
            while self._spared:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            self.settled.clear()
            yield {ledger: ledger.latest for ledger in self._ledgers}
            self.settled.set()

    async def rewind(
        self, before: dict[Ledger, int], kept: Callable[[str], Awaitable[int]]
    ) -> None:
        for ledger, code in list(self._ledgers.items()):
            if (step := await kept(code)) < before.get(ledger, 0):
                ledger.problems.append(
                    f"lost: step {before[ledger]}, from before the replica's cut"
                )
            self.steps += ledger.rewind(step)
