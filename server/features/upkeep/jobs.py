"""This loop sweeps the store regularly, and keeps count of the server's own running time.

It is no job of the worker's, because it follows the clock and has no items that could wake it.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from server.features.upkeep import expiry
from server.settings import Settings
from server.store.base import Store
from server.store.errors import StoreDown


async def keep_sweeping(store: Store, settings: Settings, update_clock: Callable[[], None]) -> None:
    """Sweep at least once a minute, unless the node rests.

    `update_clock` lets the store's clock follow the system's.
    """
    earlier, ran = store.now(), 0
    longest = settings.timing.unused / 4000
    pause = min(60, longest)
    while True:
        update_clock()
        now = store.now()
        with suppress(StoreDown):
            # If the clock has just stepped forward, tables in play have yet to catch up with it.
            await expiry.sweep(store, settings, min(earlier, now), ran)
        await asyncio.sleep(pause)
        rested = await store.rest(longest - pause)
        # The pause is counted as it was asked for, so time spent frozen or asleep adds nothing.
        earlier, ran = now, round((pause + rested) * 1000)
