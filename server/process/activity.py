"""This module lets regular work stop while nothing happens, so that an idle server is free."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

LINGER_SECONDS = 3.0


class Activity:
    """This knows whether something is in use. It rests from a little after the last use."""

    def __init__(self) -> None:
        self.on_wake: Callable[[], None] = lambda: None
        self._uses = 0
        self._awake_until = time.monotonic() + LINGER_SECONDS
        self._woken = asyncio.Event()

    @property
    def is_resting(self) -> bool:
        return not self._uses and time.monotonic() >= self._awake_until

    def stir(self, seconds: float = 0) -> None:
        """Note a use that lasts this long."""
        was_resting = self.is_resting
        self._awake_until = max(self._awake_until, time.monotonic() + seconds + LINGER_SECONDS)
        if was_resting:
            self._woken.set()
            self.on_wake()

    def begin(self) -> None:
        """Note a use that lasts until `end` is called."""
        self.stir()
        self._uses += 1

    def end(self) -> None:
        self.stir()
        self._uses -= 1

    async def rest(self, most_seconds: float | None = None) -> None:
        """Wait for the next use, or for this long. While in use, this returns at once."""
        if self.is_resting:
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(most_seconds):
                    await self._woken.wait()
