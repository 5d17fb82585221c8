"""A pipeline sends the commands of many callers over one connection, in batches.

A command whose reply is lost is sent again, so every command must be safe to repeat.
"""

import asyncio
import logging
from typing import Any, Final

from redis.asyncio.connection import AbstractConnection, ConnectionPool
from redis.exceptions import NoScriptError, ReadOnlyError, RedisError, ResponseError

from server.store.errors import OutcomeUnknown, StoreDown

PATIENCE_SECONDS: Final = 2
TRIES: Final = 3
FAILURES: Final = (RedisError, OSError)  # OSError includes asyncio's TimeoutError
_BATCH: Final = 256

logger = logging.getLogger("four_colors")


class Refused(StoreDown):
    """Redis was reached, and answered with an error."""


class Request:
    """This is one command on its way to Redis, with the future that gets its reply."""

    __slots__ = ("command", "doubtful", "reply", "script")

    def __init__(self, command: tuple[Any, ...], script: str = "") -> None:
        self.command = command
        self.script = script  # the text behind an EVALSHA
        self.reply: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.doubtful = False  # an earlier try may have been carried out

    def fail(self, cause: str, kind: type[StoreDown] = StoreDown) -> None:
        """Give the caller an error. It is `OutcomeUnknown` if a try may have been carried out."""
        if not self.reply.done():
            self.reply.set_exception((OutcomeUnknown if self.doubtful else kind)(cause))


class Pipeline:
    """This is one connection. Requests that come while a batch is out form the next batch."""

    def __init__(self, pool: ConnectionPool) -> None:
        self._pool = pool
        self._connection: AbstractConnection = pool.make_connection()  # type: ignore[no-untyped-call]
        self._stale = False
        self._waiting: list[Request] = []
        self._sender: asyncio.Task[None] | None = None

    def send(self, request: Request) -> asyncio.Future[Any]:
        """Queue a request, and give the future of its reply."""
        self._waiting.append(request)
        self._sender = self._sender or asyncio.create_task(self._send_all())
        return request.reply

    async def reset(self, cause: str) -> None:
        """Fail all that is under way. The next request looks Redis's name up afresh."""
        if sender := self._sender:
            sender.cancel()
            await asyncio.wait([sender])
        waiting, self._waiting, self._sender = self._waiting, [], None
        for request in waiting:
            request.fail(cause)
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        while self._waiting:
            batch = self._waiting[:_BATCH]
            await self._send(batch)
            del self._waiting[: len(batch)]
        self._sender = None

    async def _send(self, batch: list[Request]) -> None:
        """Try a batch up to `TRIES` times, and then fail the requests that still have no reply."""
        cause = "Redis lost its scripts"
        for _ in range(TRIES):
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._exchange(batch)
            except FAILURES as error:
                cause, self._stale = describe(error), True
            except Exception as error:  # or every later request would wait for ever
                logger.exception("an exchange with Redis failed")
                cause, self._stale = type(error).__name__, True
                break
            if not (batch := [request for request in batch if not request.reply.done()]):
                break
        for request in batch:
            request.fail(cause)

    async def _exchange(self, batch: list[Request]) -> None:
        """Write a batch and read its replies. Any that are left unanswered become doubtful."""
        connection = self._connection
        if self._stale:
            self._stale = False
            await connection.disconnect(nowait=True)
        await self._pool.ensure_connection(connection)  # also if Redis has hung up meanwhile
        answered = 0
        try:
            packed = connection.pack_commands([request.command for request in batch])
            await connection.send_packed_command(packed, check_health=False)
            for request in batch:
                await self._answer(request)
                answered += 1
        finally:
            for request in batch[answered:]:
                request.doubtful = True

    async def _answer(self, request: Request) -> None:
        """Read one reply. If Redis does not know the script, the next try sends its text."""
        try:
            reply = await self._connection.read_response()
        except NoScriptError:
            request.command = ("EVAL", request.script, *request.command[2:])
        except ResponseError as error:
            # After a failover the old primary stays up, and its name points elsewhere.
            self._stale |= isinstance(error, ReadOnlyError) or "READONLY" in str(error)
            request.fail(describe(error), Refused)
        else:
            if not request.reply.done():
                request.reply.set_result(reply)


def describe(error: BaseException) -> str:
    """Put a failure in one line for the operator."""
    cause = " ".join(str(error).split()) or "no answer in time"
    fault = certificate_fault(error)
    return f"it {fault} ({cause})" if fault else cause


def certificate_fault(error: BaseException) -> str | None:
    """Say why a certificate was refused, and what to do. The library keeps only OpenSSL's text."""
    text = str(error)
    if "CERTIFICATE_VERIFY_FAILED" not in text:
        return None
    if "mismatch" in text:
        return (
            "has a certificate for another name: use that name in the URL, "
            "or add the option ssl_check_hostname=false"
        )
    if "has expired" in text or "not yet valid" in text:
        return "has a certificate that is out of date: renew it, or correct this computer's clock"
    return (
        "has a certificate that is not trusted: add ?ssl_ca_certs=FILE to the URL, where FILE "
        "holds that certificate or its authority's. If your platform gives no such file, add "
        "?ssl_cert_reqs=none, which encrypts but does not check who answers"
    )
