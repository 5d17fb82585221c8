"""Keeping a store within its bounds."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from server.settings import Settings
from server.store.base import Store
from server.store.errors import StoreDown


async def sweep(store: Store, settings: Settings, update_clock: Callable[[], None]) -> None:
    unused, earlier = settings.timing.unused, store.now()
    while True:
        update_clock()
        now = store.now()
        with suppress(StoreDown):
            # If the clock has just stepped forward, tables in play have yet to catch up with it.
            await store.expire(min(earlier, now) - unused)
            await store.expire(min(earlier, now) - round(settings.club_days * 86_400_000), "club")
            await store.records.expire(now)
            await store.records.trim(settings.max_players, settings.max_replays)
        earlier = now
        await asyncio.sleep(min(60, unused / 4000))
