"""The store for several nodes. Each table is a stream, and Redis does all the ordering."""

import asyncio
import logging
import re
from collections.abc import Set
from contextlib import suppress
from hashlib import sha1
from typing import Final, Self

from server.store.base import LETTERS_AT_ONCE, Listener, Store, Write
from server.store.errors import CannotOpen, OutcomeUnknown, StoreDown
from server.store.redis import scripts
from server.store.redis.connections import Connections
from server.store.redis.desk import numbered
from server.store.redis.heartbeat import Heartbeat
from server.store.redis.pipeline import Request
from server.store.redis.records import RedisRecords, record_argument

FORMAT: Final = 1
OLDEST_REDIS: Final = 5  # the first with streams

_PLACED_MS: Final = 6 * 3_600_000  # longer than any match
_APPEND: Final = sha1(scripts.APPEND.encode(), usedforsecurity=False).hexdigest()

logger = logging.getLogger("four_colors")


class RedisStore(Store):
    shared = True

    def __init__(self, url: str, prefix: str, node_seconds: float) -> None:
        super().__init__()
        self._redis = Connections(url, prefix)
        self._heartbeat = Heartbeat(self._redis, self, node_seconds)
        self.records = RedisRecords(self._redis)

    async def open(self) -> Self:
        try:
            await self._inspect()
            await self._heartbeat.start()
        except (StoreDown, CannotOpen) as error:
            await self._redis.disconnect("it could not be opened")
            if isinstance(error, CannotOpen):
                raise
            raise CannotOpen(f"cannot use Redis: {error}") from None
        await self.health.check()  # a full Redis is no reason not to start
        return self

    def listen(self, listener: Listener) -> None:
        self._heartbeat.listener = listener

    async def dead_among(self, nodes: Set[str]) -> Set[str]:
        return await self._heartbeat.dead_among(nodes)

    async def place(self, player: str, fresh: str, refused: str, wait: int) -> tuple[str, bool]:
        keys = [self._redis.key("filling"), self._redis.key(f"placed:{player}")]
        code, since = await self._redis.run(
            scripts.PLACE, keys, fresh, refused, self.now(), wait, _PLACED_MS
        )
        return code.decode(), self.now() - int(since) < wait

    async def append(self, write: Write) -> bool:
        request = Request(self._append_command(write), scripts.APPEND)
        try:
            reply = await self._redis.write(request)
        except StoreDown as error:
            self.health.failed(error)
            raise
        if reply == scripts.CANNOT_TELL and request.doubtful:
            raise OutcomeUnknown("the log has moved on")
        return bool(reply == scripts.STORED)

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        entries: list[bytes] = await self._redis.run(scripts.READ, [self._redis.log(code)], start)
        return entries

    async def mail(self, code: str) -> list[tuple[int, bytes]]:
        box = f"{self._redis.log(code)}:mail"
        return numbered(await self._redis.ask("ZRANGE", box, 0, LETTERS_AT_ONCE - 1))

    async def discard_mail(self, code: str, up_to: int) -> None:
        await self._redis.ask("ZREMRANGEBYSCORE", f"{self._redis.log(code)}:mail", 0, up_to)

    async def expire(self, before: int, shelf: str = "table") -> None:
        redis = self._redis
        while await redis.run(scripts.EXPIRE, [redis.key(f"{shelf}s")], before, redis.log("%s")):
            pass

    async def count(self, shelf: str = "table") -> int:
        return int(await self._redis.ask("ZCARD", self._redis.key(f"{shelf}s")))

    async def probe(self) -> None:
        """Redis refuses this whenever it would refuse a move, even if the key is there."""
        await self._redis.write(Request(("SET", self._redis.key("format"), FORMAT, "NX")))

    async def close(self) -> None:
        await self._heartbeat.stop()
        with suppress(StoreDown, TimeoutError):
            async with asyncio.timeout(0.5):  # the others need not wait for this node to lapse
                await self._redis.ask("ZREM", self._redis.key("nodes"), self.node)
        await self._redis.disconnect("the server is stopping")

    async def _inspect(self) -> None:
        stored = await self._redis.ask("GET", self._redis.key("format")) or b"0"
        if not stored.isdigit() or int(stored) > FORMAT:
            raise CannotOpen(
                "the data in Redis is from a newer version of Four Colors; it is unchanged"
            )
        with suppress(StoreDown):  # an account may be denied INFO
            about = (await self._redis.ask("INFO")).decode(errors="replace")
            version = re.search(r"redis_version:((\d+)\S*)", about)
            if version and int(version[2]) < OLDEST_REDIS:
                raise CannotOpen(f"Redis {version[1]} is too old: {OLDEST_REDIS}.0 is needed")
            if "maxmemory_policy:allkeys" in about:
                logger.warning("Redis may evict tables in play: set maxmemory-policy noeviction")

    def _append_command(self, w: Write) -> tuple[str | int | bytes, ...]:
        redis = self._redis
        kind = "last" if w.last else "checkpoint" if w.checkpoint else ""
        keys = (redis.log(w.code), redis.key(f"{w.shelf}s"))
        values = (w.code, w.seq, w.id, w.after, w.at, w.entry, kind)
        kept = (record_argument(redis, w.record, w.at), w.record.replay) if w.record else ("", "")
        letter = (redis.log(w.letter.to), w.letter.body) if w.letter else ("", "")
        told = map(redis.channel, w.tell)
        return ("EVALSHA", _APPEND, len(keys), *keys, *values, *kept, *letter, *told)
