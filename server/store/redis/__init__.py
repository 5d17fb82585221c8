"""This is the store that several nodes can share. Redis puts all of their writes in order.

A log is a stream, its mail is a second stream, a document is a hash, and an index is a sorted set.
Every change to them is made by one of the scripts in `scripts.py`.
"""

import asyncio
from collections.abc import Set
from contextlib import suppress
from hashlib import sha1
from typing import Any, Final, Self

from server.formats.document import Change
from server.store.base import MAIL_AT_ONCE, POSTS_KEPT, Listener, Store, Topic, Write
from server.store.errors import CannotOpen, OutcomeUnknown, StoreDown
from server.store.redis import peers, scripts
from server.store.redis.connections import Connections
from server.store.redis.document_keys import RedisDocuments
from server.store.redis.heartbeat import Heartbeat
from server.store.redis.inspection import inspect
from server.store.redis.pipeline import Request
from server.store.redis.purging import Purger

FORMAT: Final = 2

_APPEND: Final = sha1(scripts.APPEND.encode(), usedforsecurity=False).hexdigest()
_IDS_A_MILLISECOND: Final = 1_000_000  # a stream's id is two numbers, and ours is one


class RedisStore(Store):
    """This is one node's use of a Redis. Await `open` before serving from it."""

    shared = True
    documents: RedisDocuments

    def __init__(self, url: str, prefix: str, node_seconds: float) -> None:
        super().__init__()
        self.redis = Connections(url, prefix)
        self.documents = RedisDocuments(self.redis, self.node, self._request_key, self._wake)
        self._heartbeat = Heartbeat(self.redis, self, self.documents, node_seconds)
        self._purger = Purger(self.redis, self.rest)

    async def open(self) -> Self:
        """Check that this Redis can be used, and join its nodes. Otherwise raise `CannotOpen`."""
        try:
            await inspect(self.redis)
            await self._check_format()
            await self._heartbeat.start()
            if not self.redis.down:  # a restore may have begun before it could see this node
                await self._check_format()
        except (StoreDown, CannotOpen) as error:
            await self._heartbeat.stop()
            await self.redis.disconnect("it could not be opened")
            if isinstance(error, CannotOpen):
                raise
            raise CannotOpen(f"cannot use Redis: {error}") from None
        await self.health.check()  # a full Redis is no reason not to start
        self._purger.start()
        return self

    def listen(self, listener: Listener) -> None:
        self._heartbeat.listener = listener

    async def dead_among(self, nodes: Set[str]) -> Set[str]:
        return await self._heartbeat.dead_among(nodes)

    async def is_running(self, node: str) -> bool:
        return await super().is_running(node) or await self._heartbeat.is_resting(node)

    async def wake_all(self) -> None:
        await self._heartbeat.say(peers.WAKE)

    async def append(self, write: Write) -> bool:
        await self._wake()
        request = self._appending(write, "last" if write.last else "checkpoint" * write.checkpoint)
        try:
            reply = await self.redis.write(request)
        except StoreDown as error:
            self.health.failed(error)
            raise
        if reply == scripts.CANNOT_TELL and request.doubtful:
            raise OutcomeUnknown("the log has moved on")
        return bool(reply == scripts.STORED)

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        entries: list[bytes] = await self.redis.run(scripts.READ, [self.redis.log(code)], start)
        return entries

    async def delete(self, code: str, last_seq: int, *changes: Change) -> None:
        values = (self.redis.key(""), last_seq + 1, *self.documents.arguments(changes))
        if await self.redis.run(scripts.DELETE, [self.redis.log(code)], *values):
            self.documents.on_write(changes)

    async def mail(self, code: str, start: int = 0) -> list[tuple[int, bytes]]:
        inbox = f"{self.redis.log(code)}:inbox"
        some = (stream_id(start), "+", "COUNT", MAIL_AT_ONCE)
        return _numbered(await self.redis.ask("XRANGE", inbox, *some))

    async def discard_mail(self, code: str, up_to: int, start: int = 0) -> None:
        inbox = f"{self.redis.log(code)}:inbox"
        ends = (stream_id(up_to), stream_id(start))
        await self.redis.run(scripts.DISCARD_MAIL, [inbox], self.redis.key(""), *ends)

    async def post(self, topic: Topic, body: bytes) -> None:
        if topic == "orders":  # a sample is no reason to wake
            await self._wake()
        keys = [self._request_key(), self.redis.key(f"topic:{topic}")]
        await self.redis.run(scripts.POST, keys, self.redis.key(""), POSTS_KEPT[topic], body)

    async def posts(self, topic: Topic, newest: int = 1000) -> list[tuple[int, bytes]]:
        key = self.redis.key(f"topic:{topic}")
        return _numbered(await self.redis.ask("XREVRANGE", key, "+", "-", "COUNT", newest))[::-1]

    async def probe(self) -> None:
        """Raise `StoreDown` unless a move could be saved now.

        The probe takes a move's own path, through a log and a document that are gone at once.
        """
        await self.redis.write(Request(("SET", self.redis.key("format"), FORMAT, "NX")))
        documents = (Change("probe", "", b"-", {"probe": 0}), Change("probe", "", None))
        write = Write("probe", 1, "", "", 0, b"", tell=("nobody",), documents=documents)
        await self.redis.write(self._appending(write, "probe"))

    async def purge(self) -> None:
        await self._purger.request(self.new_id())

    async def close(self) -> None:
        await self._purger.stop()
        await self._heartbeat.stop()
        with suppress(StoreDown, TimeoutError):
            async with asyncio.timeout(0.5):
                await self._heartbeat.leave()
        await self.redis.disconnect("the server is stopping")

    async def _wake(self) -> None:
        await self._heartbeat.wake()

    async def _check_format(self) -> None:
        check_format(await self.redis.ask("GET", self.redis.key("format")))

    def _request_key(self) -> str:
        """Name a key that marks one request as done, so that sending it twice does no harm."""
        return self.redis.key(f"done:{self.new_id()}")

    def _appending(self, w: Write, kind: str) -> Request:
        """Build the call of `scripts.APPEND`. `kind` is "checkpoint", "last", "probe" or empty."""
        redis = self.redis
        entry = (w.code, w.seq, w.id, w.after, w.entry, kind)
        mail = (redis.log(w.mail.to), w.mail.body) if w.mail else ("", "")
        told = " ".join(map(redis.channel, w.tell))
        documents = self.documents.arguments(w.documents)
        values = (redis.key(""), *entry, *mail, told, *documents)
        return Request(("EVALSHA", _APPEND, 1, redis.log(w.code), *values), scripts.APPEND)


def check_format(stored: bytes | None) -> None:
    """Raise `CannotOpen` if the format key tells of a half-done restore or another format."""
    if stored and stored.startswith(scripts.RESTORING.encode()):
        kept = "".join(stored.decode(errors="replace").split(" ", 3)[3:])
        raise CannotOpen(scripts.HALF_RESTORED + (kept and f"; what it held before is in {kept}"))
    if stored not in (None, b"%d" % FORMAT):
        raise CannotOpen(
            "the data in Redis is from a newer version of Four Colors; it is unchanged"
        )


def stream_id(number: int) -> str:
    """Turn the number of an item of mail, or of a post, into its id in a stream."""
    return "{}-{}".format(*divmod(number, _IDS_A_MILLISECOND))


def number_of(id: bytes) -> int:
    """Turn an id in a stream into one number. This undoes `stream_id`."""
    ms, count = id.split(b"-")
    return int(ms) * _IDS_A_MILLISECOND + int(count)


def _numbered(entries: list[Any]) -> list[tuple[int, bytes]]:
    return [(number_of(id), body) for id, (_, body) in entries]
