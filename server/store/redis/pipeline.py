"""Appends, pipelined on one connection. A lost reply is settled by sending the append again."""

import asyncio
import logging
from hashlib import sha1
from typing import Final

from redis.exceptions import NoScriptError, ResponseError

from server.store.base import OutcomeUnknown, StoreDown, Write
from server.store.redis import scripts
from server.store.redis.link import FAILURES, PATIENCE_SECONDS, TRIES, Link, describe
from server.store.redis.records import outcome_argument

_DIGEST: Final = sha1(scripts.APPEND.encode(), usedforsecurity=False).hexdigest()

logger = logging.getLogger("four_colors")


class _Pending:
    __slots__ = ("doubtful", "outcome", "write")

    def __init__(self, write: Write) -> None:
        self.write = write
        self.outcome: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self.doubtful = False  # an earlier try may have been stored

    def fail(self, cause: str) -> None:
        if not self.outcome.done():
            self.outcome.set_exception((OutcomeUnknown if self.doubtful else StoreDown)(cause))

    def settle(self, reply: int) -> None:
        if reply == scripts.CANNOT_TELL and self.doubtful:
            self.fail("the log has moved on")
        elif not self.outcome.done():
            self.outcome.set_result(reply == scripts.STORED)


class Appender:
    def __init__(self, link: Link, keep_ms: int) -> None:
        self._link = link
        self._keep_ms = keep_ms
        self._connection = link.new_connection()
        self._waiting: list[_Pending] = []
        self._sender: asyncio.Task[None] | None = None

    async def append(self, write: Write) -> bool:
        if self._link.down:
            raise StoreDown("Redis is not answering")
        pending = _Pending(write)
        self._waiting.append(pending)
        self._sender = self._sender or asyncio.create_task(self._send_all())
        return await pending.outcome

    async def close(self) -> None:
        if self._sender:
            self._sender.cancel()
            await asyncio.wait([self._sender])
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        batch: list[_Pending] = []
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                await self._send(batch)
        finally:
            self._sender = None
            for pending in batch + self._waiting:
                pending.fail("the server is stopping")

    async def _send(self, batch: list[_Pending]) -> None:
        cause = "Redis lost its scripts"
        for attempt in range(TRIES):
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._exchange(batch, load_script=attempt > 0)
            except FAILURES as error:
                cause = describe(error)
                await self._connection.disconnect(nowait=True)
            batch = [pending for pending in batch if not pending.outcome.done()]
            if not batch or self._link.down:
                break
        for pending in batch:
            pending.fail(cause)

    async def _exchange(self, batch: list[_Pending], *, load_script: bool) -> None:
        connection = self._connection
        await self._link.refresh(connection)
        if load_script:
            await connection.send_command("SCRIPT", "LOAD", scripts.APPEND)
            await connection.read_response()
        answered = 0
        try:
            packed = connection.pack_commands([self._command(p.write) for p in batch])
            await connection.send_packed_command(packed, check_health=False)
            for pending in batch:
                try:
                    pending.settle(await connection.read_response())
                except NoScriptError:
                    pass
                except ResponseError as error:
                    logger.warning("store refused", extra={"cause": describe(error)})
                    pending.fail(describe(error))
                answered += 1
        finally:
            for pending in batch[answered:]:
                pending.doubtful = True

    def _command(self, w: Write) -> tuple[str | int | bytes, ...]:
        link = self._link
        kind = "last" if w.last else "checkpoint" if w.checkpoint else ""
        keys = (link.log(w.code), link.key("tables"))
        values = (w.code, w.seq, w.id, w.after, w.at, w.entry, kind, self._keep_ms)
        kept = (
            (outcome_argument(link, w.outcome, w.at), w.outcome.replay) if w.outcome else ("", "")
        )
        return ("EVALSHA", _DIGEST, len(keys), *keys, *values, *kept, *map(link.channel, w.tell))
