"""This module holds a node's connections to Redis, and names its keys."""

from typing import Any

from redis.asyncio.connection import AbstractConnection

from server.store.errors import StoreDown
from server.store.redis.pipeline import Pipeline, Request
from server.store.redis.sentinel import Sentinels
from server.store.redis.url import pool_for


class Connections:
    """These are a node's three connections: for log entries, for other requests, and for news.

    While `down` is set, a request fails at once. The heartbeat connects again, and clears it.
    """

    def __init__(self, url: str, prefix: str) -> None:
        self.down: str | None = None  # the cause; meanwhile callers are refused at once
        self._prefix = prefix
        pool = pool_for(url)
        self.sentinels: Sentinels | None = getattr(pool, "sentinel_manager", None)
        self.subscription: AbstractConnection = pool.make_connection()  # type: ignore[no-untyped-call]
        self._writes = Pipeline(pool)  # so that a move never waits behind a long read
        self._others = Pipeline(pool)

    def key(self, name: str) -> str:
        return f"{self._prefix}:{name}"

    def log(self, code: str) -> str:
        """Name the stream that holds a log."""
        return f"{self._prefix}:{{{code}}}:log"

    def channel(self, node: str) -> str:
        """Name the channel on which a node hears of other nodes' entries."""
        return f"{self._prefix}:node:{node}"

    async def write(self, request: Request) -> Any:
        """Send a request on the connection that is kept for moves, and give its reply."""
        if self.down:
            raise StoreDown(self.down)
        return await self._writes.send(request)

    async def ask(self, *command: object, even_if_down: bool = False) -> Any:
        """Send one command, and give its reply.

        It may be sent twice, so it must be safe to repeat.
        """
        if self.down and not even_if_down:
            raise StoreDown(self.down)
        return await self._others.send(Request(command))

    async def run(
        self, script: str, keys: list[str], *values: object, even_if_down: bool = False
    ) -> Any:
        """Run a Lua script, as `ask` runs a command."""
        return await self.ask("EVAL", script, len(keys), *keys, *values, even_if_down=even_if_down)

    async def disconnect(self, cause: str) -> None:
        """Drop all the connections together, so that none is left on an old primary."""
        self.down = cause
        await self._writes.reset(cause)
        await self._others.reset(cause)
        await self.subscription.disconnect(nowait=True)
        if self.sentinels:
            await self.sentinels.forget()
