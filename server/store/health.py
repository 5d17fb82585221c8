"""This module tracks whether a move could be saved now.

One line is logged when that changes, and none in between.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Final

from server.store.errors import StoreDown

_BETWEEN_PROBES_SECONDS: Final = 0.05
_WHILE_DOWN_SECONDS: Final = 0.5

logger = logging.getLogger("four_colors")


class Health:
    """This says whether the store works. While it does not, `cause` says why.

    Any failure marks the store as down, but only a probe marks it as back, because a small write
    may fit where most do not.
    """

    def __init__(self, probe: Callable[[], Awaitable[None]]) -> None:
        self.cause: str | None = None
        self._probe = probe
        self._probing = asyncio.Lock()
        self._probed_at = -1.0
        self._is_damaged = False
        self._is_down = asyncio.Event()

    def damaged(self, cause: str) -> None:
        """Mark the store as down for good. No probe undoes this, and no later failure hides it."""
        if not self._is_damaged:
            logger.error("store damaged", extra={"cause": cause})
            self.cause, self._is_damaged = cause, True

    def failed(self, cause: object) -> None:
        """Mark the store as down until a probe succeeds."""
        if self._is_damaged:
            return
        if self.cause is None:
            logger.warning("store down", extra={"cause": str(cause)})
        self.cause = str(cause)
        self._is_down.set()

    async def watch(self) -> None:
        """Probe the store whenever it is down, so that its return is noticed.

        This never returns.
        """
        while True:
            await self._is_down.wait()
            await asyncio.sleep(_WHILE_DOWN_SECONDS)
            if self.cause:
                await self.check()

    async def check(self) -> bool:
        """Probe the store, and say whether it works. Callers who wait together share one probe."""
        asked_at = monotonic()
        async with self._probing:
            if self._probed_at <= asked_at:
                await asyncio.sleep(self._probed_at + _BETWEEN_PROBES_SECONDS - monotonic())
                self._probed_at = monotonic()
                try:
                    await self._probe()
                except StoreDown as error:
                    self.failed(error)
                else:
                    if self.cause is not None and not self._is_damaged:
                        logger.warning("store back")
                        self.cause = None
                        self._is_down.clear()
        return self.cause is None
