"""This module keeps documents in Redis: a hash for each, and a sorted set for each index."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from typing import Final

import msgspec
from msgspec import UNSET

from server.formats.document import EVERYONE, Change, share_of
from server.store import meter
from server.store.documents import ANY_SCORE, STEP, Documents
from server.store.redis import scripts
from server.store.redis.connections import Connections

# An announcement holds the writer's node, and each change without its body.
_read_announcement: Final = msgspec.msgpack.Decoder(tuple[str, tuple[Change, ...]]).decode


class RedisDocuments(Documents):
    """These are the documents of a store in Redis. `Documents` describes the operations."""

    def __init__(
        self,
        redis: Connections,
        node: str,
        request_key: Callable[[], str],
        before_write: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._before_write = before_write
        self._redis, self._node, self._request_key = redis, node, request_key
        self.channel = redis.key(scripts.SITE_CHANNEL)

    async def read(self, kind: str, ids: Sequence[str]) -> list[bytes | None]:
        keys = [self._key(kind, id) for id in ids]
        return await self._redis.run(scripts.READ_DOCUMENTS, keys) if keys else []

    async def write(self, *changes: Change) -> bool:
        meter.charge(changes)
        await self._before_write()
        checked = {self._key(c.kind, c.id): c.was or b"" for c in changes if c.was is not UNSET}
        keys = [self._request_key(), *checked]
        values = (self._redis.key(""), *checked.values(), *self.arguments(changes))
        if written := bool(await self._redis.run(scripts.WRITE_DOCUMENTS, keys, *values)):
            self.on_write(changes)
        return written

    def arguments(self, changes: Sequence[Change]) -> Iterator[str | bytes]:
        """Spell out changes as the arguments that every script which applies them expects."""
        if changes:
            bare = [Change(c.kind, c.id, c.body and b"", c.indexes) for c in changes]
            yield msgspec.msgpack.encode((self._node, bare))
        for c in changes:
            yield from (
                self._key(c.kind, c.id),
                c.id,
                c.body or b"",
                msgspec.json.encode(c.indexes),
            )

    def published(self, announcement: bytes) -> tuple[Change, ...]:
        """Give the changes that a message on `channel` tells of, unless this node made them."""
        node, changes = _read_announcement(announcement)
        return () if node == self._node else changes

    async def lowest(self, index: str, count: int, up_to: int = ANY_SCORE) -> list[tuple[str, int]]:
        some = ("-inf", up_to, "WITHSCORES", "LIMIT", 0, count)
        return scored(await self._redis.ask("ZRANGEBYSCORE", self._index(index), *some))

    async def highest(self, index: str, count: int) -> list[tuple[str, int]]:
        return await self._highest(self._index(index), count)

    async def count_above(self, index: str, score: int) -> int:
        return int(await self._redis.ask("ZCOUNT", self._index(index), f"({score}", "+inf"))

    async def walk(self, index: str) -> AsyncIterator[list[str]]:
        async for found in scan(self._redis, "ZSCAN", self._index(index)):
            yield [id for id, _ in scored(found)]

    async def size(self, pool: str, source: str) -> int:
        return int(await self._redis.ask("ZCARD", self._index(share_of(pool, source))))

    async def largest_shares(self, pool: str, count: int) -> list[tuple[str, int]]:
        shares = await self._highest(self._redis.key(f"shares:{pool}"), count + 1)
        return [share for share in shares if share[0] != EVERYONE][:count]

    async def _highest(self, key: str, count: int) -> list[tuple[str, int]]:
        some = ("+inf", "-inf", "WITHSCORES", "LIMIT", 0, count)
        return scored(await self._redis.ask("ZREVRANGEBYSCORE", key, *some))

    def _key(self, kind: str, id: str) -> str:
        return self._redis.key(f"document:{kind}:{id}")

    def _index(self, name: str) -> str:
        return self._redis.key(f"index:{name}")


def scored(flat: list[bytes]) -> list[tuple[str, int]]:
    """Pair the ids and scores of a reply, in which they alternate."""
    return [(id.decode(), int(float(n))) for id, n in zip(flat[::2], flat[1::2], strict=True)]


async def scan(redis: Connections, *command: str, match: str = "*") -> AsyncIterator[list[bytes]]:
    """Run SCAN, HSCAN or ZSCAN to its end, and yield each page that holds anything."""
    cursor = None
    while cursor != b"0":
        cursor, found = await redis.ask(*command, cursor or 0, "MATCH", match, "COUNT", STEP)
        if found:
            yield found
