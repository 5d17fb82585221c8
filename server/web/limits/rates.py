"""These are allowances that refill with time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic


class RateLimit:
    """This allows `count` every `seconds`, all of which may be spent at once."""

    __slots__ = ("_cost", "_full_at", "_seconds")

    def __init__(self, count: float, seconds: float) -> None:
        self._cost, self._seconds, self._full_at = seconds / count, seconds, 0.0

    def seconds_until(self, amount: int) -> float:
        """Say how long it is until this much is left. The answer is negative if more is left."""
        return max(0, self._full_at - monotonic()) + amount * self._cost - self._seconds

    def has(self, amount: int = 1) -> bool:
        return self.seconds_until(amount) <= 1e-6

    def spend(self, amount: int = 1) -> bool:
        if not self.has(amount):
            return False
        self.charge(amount)
        return True

    def charge(self, amount: int = 1) -> None:
        """Spend it even if that leaves a debt."""
        self._full_at = max(self._full_at, monotonic()) + amount * self._cost


class DepositLimit(RateLimit):
    """This is an allowance for work whose price is known only once it has been done.

    Each piece of work holds a deposit while it runs. Otherwise any number of them could begin
    together, on an allowance that is enough for one.
    """

    __slots__ = ("_held", "_line", "_returned")

    def __init__(self, count: float, seconds: float) -> None:
        super().__init__(count, seconds)
        self._held, self._line = 0, asyncio.Lock()
        self._returned: asyncio.Future[None] | None = None

    @asynccontextmanager
    async def deposit(self, amount: int, leaving: int = 0) -> AsyncIterator[bool]:
        """Hold `amount`, and say whether it could be had with `leaving` still left over.

        If only other deposits are in the way it waits for them, because they may cost nothing.
        """
        needed = amount + leaving
        async with self._line:
            while (granted := self.has(needed)) and not self.has(self._held + needed):
                self._returned = asyncio.get_running_loop().create_future()
                await self._returned
        held = amount if granted else 0
        self._held += held
        try:
            yield granted
        finally:
            self._held -= held
            if self._returned and not self._returned.done():
                self._returned.set_result(None)
