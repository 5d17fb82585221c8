"""A back-up or a restore talks to Redis over one unbroken connection, which is a session.

A node's pipelines reconnect unnoticed. Here that would be wrong: after a failover a cursor of SCAN
means something else, and the latest writes may be gone.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, Final

import hiredis

from server.admin.migration.redis import REPLACED
from server.settings import Settings
from server.store.errors import CannotOpen, StoreDown
from server.store.redis.connections import Connections
from server.store.redis.inspection import inspect
from server.store.redis.pipeline import FAILURES, describe

# Every key of a store, after its prefix.
DATA: Final = ("document:*", "{*}:log", "{*}:log:inbox", "topic:*")
DERIVED: Final = ("index:*", "shares:*")
TRANSIENT: Final = (
    *("format", "nodes", "resting", "done:*"),
    *("migrating", "backups", "backup:*", "purge:*"),
)
FORMAT_1: Final = (*REPLACED.split(), "{*}:log:*")

_PATIENCE_SECONDS: Final = 10
_SCANNED_AT_ONCE: Final = 500


class Session:
    """This is one connection that never reconnects. It also finds the keys of one store."""

    def __init__(self, redis: Connections) -> None:
        self.key, self.log = redis.key, redis.log
        self._connection = redis.subscription
        self._unanswered = False
        self._foreign: list[str] = []
        self._pages = 0

    async def connect(self) -> None:
        async with _patiently():
            await self._connection.connect()  # type: ignore[no-untyped-call]

    async def send(self, *command: Any) -> None:
        """Send a command without waiting for it, so that the caller can prepare the next one.

        Its error is raised by `reply`, or by the next `send`.
        """
        packed = hiredis.pack_command(command)  # many times quicker than the library's own
        await self.reply()
        if not self._connection.is_connected:  # sending would connect again, unnoticed
            raise StoreDown("the connection was lost")
        async with _patiently():
            await self._connection.send_packed_command(packed, check_health=False)
        self._unanswered = True

    async def reply(self) -> Any:
        """Wait for the answer to the last command. Give None if that has been read already."""
        if not self._unanswered:
            return None
        self._unanswered = False
        async with _patiently():
            return await self._connection.read_response()

    async def ask(self, *command: Any) -> Any:
        await self.send(*command)
        return await self.reply()

    async def run(self, script: str, *values: Any) -> Any:
        """Run a Lua script. Its first argument is the prefix of this store's keys."""
        return await self.ask("EVAL", script, 0, self.key(""), *values)

    async def survey(self) -> None:
        """Find the stores whose prefixes begin with ours, as `cards:index` does with `cards`."""
        could_be_ours = _matcher(map(self.key, (*DATA, *DERIVED, *TRANSIENT, *FORMAT_1)))
        async for keys in self._scan("*:format"):
            self._pages += 1
            for key in keys:
                if await self.ask("TYPE", key) != b"string" or not could_be_ours(key):
                    continue
                prefix = key.decode(errors="replace").removesuffix("format")
                if await self.ask("GET", key) == b"1":
                    raise CannotOpen(
                        f"the keys of the older store under {prefix} cannot be told from this "
                        "one's: upgrade that store first; nothing was replaced"
                    )
                self._foreign += (prefix + one for one in (*DATA, *DERIVED, *TRANSIENT))

    async def keys(self, *patterns: str) -> AsyncIterator[tuple[list[bytes], float]]:
        """Yield this store's keys that match any pattern, a few at a time. Call `survey` first.

        Each list, which may be empty, comes with the share of the scan that is done.
        """
        wanted, foreign, pages = _matcher(map(self.key, patterns)), _matcher(self._foreign), 0
        async for keys in self._scan("*"):
            pages += 1
            yield [key for key in keys if wanted(key) and not foreign(key)], pages / self._pages

    async def _scan(self, pattern: str) -> AsyncIterator[list[bytes]]:
        cursor, some = None, ("MATCH", self.key(pattern), "COUNT", _SCANNED_AT_ONCE)
        while cursor != b"0":
            cursor, keys = await self.ask("SCAN", cursor or 0, *some)
            yield keys

    async def identity(self) -> list[bytes]:
        """Give a value that changes when another Redis process begins to answer.

        A proxy can keep a connection open across a failover, which only this would show.
        """
        script = "local about = redis.pcall('INFO', 'server') return about.err and '' or about"
        return re.findall(rb"run_id:\w+", await self.run(script))


@asynccontextmanager
async def _patiently() -> AsyncIterator[None]:
    """Bound the wait for Redis, and turn any failure into `StoreDown`."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            yield
    except FAILURES as error:
        raise StoreDown(describe(error)) from None


def _matcher(patterns: Iterable[str]) -> Callable[[bytes], object]:
    """Make a test of whether a key matches any of these patterns, where * stands for any text."""
    either = "|".join(re.escape(pattern).replace(r"\*", ".*") for pattern in patterns)
    return re.compile(either.encode(), re.DOTALL).fullmatch


@asynccontextmanager
async def session(settings: Settings, *, to_serve: bool = False) -> AsyncIterator[Session]:
    """Open a session for the length of a block, and turn its failures into `CannotOpen`.

    If it is `to_serve` from, the Redis gets the checks and warnings that a node would give.
    """
    redis = Connections(settings.store, settings.redis_prefix)
    try:
        if to_serve:
            await inspect(redis)
        unbroken = Session(redis)
        await unbroken.connect()
        yield unbroken
    except StoreDown as error:
        raise CannotOpen(f"cannot use Redis: {error}; nothing was replaced") from None
    finally:
        with suppress(*FAILURES):
            await redis.disconnect("the work is over")
