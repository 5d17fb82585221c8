"""The store for several nodes. Each table is a stream, and Redis does all the ordering."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import Final, Self

from server.store.base import CannotOpen, Listener, Store, StoreDown, Write
from server.store.redis import scripts
from server.store.redis.heartbeat import Pulse
from server.store.redis.link import Link
from server.store.redis.pipeline import Appender
from server.store.redis.records import RedisRecords

FORMAT: Final = 1


class RedisStore(Store):
    shared = True

    def __init__(self, url: str, prefix: str, node_seconds: float, unused_ms: int) -> None:
        super().__init__()
        self._link = Link(url, prefix)
        self._pulse = Pulse(self._link, self.node, node_seconds)
        self.records = RedisRecords(self._link)
        self._appender = Appender(self._link, unused_ms)

    async def open(self) -> Self:
        link = self._link
        try:
            version = await link.run(scripts.FORMAT, [link.key("format")], FORMAT)
            if not version.isdigit() or int(version) > FORMAT:
                raise CannotOpen(
                    "the data in Redis is from a newer version of Four Colors; it is unchanged"
                )
            await self._pulse.start()
        except (StoreDown, CannotOpen) as error:
            await link.close()
            if isinstance(error, CannotOpen):
                raise
            raise CannotOpen(f"cannot use Redis: {error}") from None
        return self

    def listen(self, listener: Listener) -> None:
        self._pulse.listener = listener

    def now(self) -> int:
        return self._pulse.now()

    async def live_nodes(self) -> Collection[str]:
        nodes = await self._link.run(scripts.LIVE_NODES, [self._link.key("nodes")])
        return {node.decode() for node in nodes}

    async def append(self, write: Write) -> bool:
        return await self._appender.append(write)

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        entries: list[bytes] = await self._link.run(scripts.READ, [self._link.log(code)], start)
        return entries

    async def expire(self, before: int) -> None:
        link = self._link
        while await link.run(scripts.EXPIRE, [link.key("tables")], before, link.log("%s")):
            pass

    async def count_tables(self) -> int:
        return int(await self._link.ask("ZCARD", self._link.key("tables")))

    async def close(self) -> None:
        await self._pulse.stop()
        with suppress(StoreDown, TimeoutError):
            async with asyncio.timeout(0.5):  # the others need not wait for this node to lapse
                await self._link.ask("ZREM", self._link.key("nodes"), self.node)
        await self._appender.close()
        await self._link.close()
