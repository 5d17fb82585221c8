"""This module has Redis rewrite its append-only file after an erasure, at most once a day.

That file holds every write since it was last rewritten, erased names included. Redis rewrites it in
another process, so no move waits.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from server.store.base import PURGE_SECONDS
from server.store.errors import StoreDown
from server.store.redis.connections import Connections
from server.store.redis.inspection import info
from server.store.redis.pipeline import Refused

CHECK_SECONDS: Final = 60
_LEASE_SECONDS: Final = 3600  # after a failure or a kill, the next try waits this long
_WHILE_REWRITING_SECONDS: Final = 0.5

logger = logging.getLogger("four_colors")


class Purger:
    """This task looks for a requested rewrite now and then, and has Redis carry it out.

    Every node runs one, and whichever takes the lease does the work. A request stands until a
    rewrite has succeeded.
    """

    def __init__(self, redis: Connections, rest: Callable[[], Awaitable[object]]) -> None:
        """`rest` puts the next look off while the node has no work."""
        self._redis, self._rest = redis, rest
        self._wanted, self._granted, self._lease = (
            redis.key(f"purge:{name}") for name in ("wanted", "granted", "lease")
        )
        self._has_warned = False

    def start(self) -> None:
        self._task = asyncio.create_task(self._keep_purging())

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def request(self, unique: str) -> None:
        """Ask for a rewrite. `unique` tells this request from one that has been met already."""
        await self._redis.ask("SET", self._wanted, unique)

    async def _keep_purging(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            await self._rest()
            try:
                with suppress(StoreDown):
                    await self._purge_if_due()
            except Exception:
                logger.exception("rewriting Redis's file failed")

    async def _purge_if_due(self) -> None:
        ask = self._redis.ask
        backups = self._redis.key("backups")
        wanted, granted, copying = await ask("MGET", self._wanted, self._granted, backups)
        if copying:  # Redis holds old values for a back-up, and would write those out too
            return
        wanted = wanted or b"first"  # earlier releases left no request when they erased someone
        if wanted == granted or not await ask("SET", self._lease, "", "NX", "EX", _LEASE_SECONDS):
            return
        try:
            await self._rewrite()
        except Refused as refusal:
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "Redis did not rewrite its append-only file, which may still name erased "
                    "players: allow INFO and BGREWRITEAOF, or ask your provider how often it does",
                    extra={"cause": str(refusal)},
                )
            return
        await ask("SET", self._granted, wanted)
        # It ends a little early, so that the next rewrite is over within a day of any erasure.
        await ask("SET", self._lease, "", "EX", PURGE_SECONDS - _LEASE_SECONDS)

    async def _rewrite(self) -> None:
        # One that is under way may have begun before the erasure.
        if (await self._once_idle()).get("aof_enabled") == "0":
            return  # asking would make a file where there is none
        await self._redis.ask("BGREWRITEAOF")
        if (await self._once_idle()).get("aof_last_bgrewrite_status", "ok") != "ok":
            raise Refused("the rewrite failed: see Redis's own log")

    async def _once_idle(self) -> dict[str, str]:
        """Wait until no rewrite is running or scheduled, and give Redis's facts on persistence."""
        while True:
            about = await info(self._redis, "persistence")
            if "1" not in (
                about.get("aof_rewrite_in_progress"),
                about.get("aof_rewrite_scheduled"),
            ):
                return about
            await asyncio.sleep(_WHILE_REWRITING_SECONDS)
