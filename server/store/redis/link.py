"""Connections to Redis, the names of its keys, and what its failures mean."""

import asyncio
from typing import Any, Final

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from server.store.base import CannotOpen, StoreDown

PATIENCE_SECONDS: Final = 2
TRIES: Final = 3
_READS_AT_ONCE: Final = 128  # with few, reads time out in the queue when the loop is busy
FAILURES: Final = (RedisError, OSError)  # OSError includes asyncio's TimeoutError


class Link:
    def __init__(self, url: str, prefix: str) -> None:
        self.down = False  # while it is, callers are refused at once
        self._prefix = prefix
        try:
            # The library's own retries would repeat a write whose reply was lost.
            self._pool = BlockingConnectionPool.from_url(
                url,
                max_connections=_READS_AT_ONCE,
                protocol=2,
                socket_timeout=None,
                retry=Retry(NoBackoff(), 0),
            )
            self.new_connection()
        except (ValueError, TypeError, RedisError):  # their text could hold the password
            raise CannotOpen("--store must look like redis://:PASSWORD@HOST:6379/0") from None
        self._redis = Redis(connection_pool=self._pool)

    def key(self, name: str) -> str:
        return f"{self._prefix}:{name}"

    def log(self, code: str) -> str:
        return f"{self._prefix}:{{{code}}}:log"

    def channel(self, node: str) -> str:
        return f"{self._prefix}:node:{node}"

    def new_connection(self) -> AbstractConnection:
        connection: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]
        return connection

    async def refresh(self, connection: AbstractConnection) -> None:
        """Connect, or reconnect if Redis has hung up since the last use."""
        await self._pool.ensure_connection(connection)

    async def ask(self, *command: object, even_if_down: bool = False) -> Any:
        """Only for commands that are safe to repeat."""
        if self.down and not even_if_down:
            raise StoreDown("Redis is not answering")
        tries = TRIES
        while True:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
            except FAILURES as error:
                tries -= 1
                if not tries or isinstance(error, (ResponseError, TimeoutError)):
                    raise StoreDown(describe(error)) from None

    async def run(
        self, script: str, keys: list[str], *values: object, even_if_down: bool = False
    ) -> Any:
        return await self.ask("EVAL", script, len(keys), *keys, *values, even_if_down=even_if_down)

    async def close(self) -> None:
        self.down = True
        await self._pool.disconnect()


def describe(error: BaseException) -> str:
    return " ".join(str(error).split()) or "no answer in time"
