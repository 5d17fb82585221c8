"""This module follows the primary that Redis's Sentinels name.

The library believes the first Sentinel that answers, and asks only when a connection opens. That
would leave nodes on an old primary that still takes writes. So here all are asked, again and again.
"""

import asyncio
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from redis import exceptions as errors
from redis.asyncio import Connection, ConnectionPool, Redis, SSLConnection
from redis.asyncio.sentinel import (
    MasterNotFoundError,
    Sentinel,
    SentinelConnectionPool,
    SentinelManagedConnection,
)

from server.process.activity import Activity
from server.store.errors import StoreDown
from server.store.redis.pipeline import FAILURES, certificate_fault

ANSWER_SECONDS: Final = 1
WATCH_SECONDS: Final = 0.25
_RESTING_SECONDS: Final = 2
_STRAGGLER_SECONDS: Final = 0.2  # once one has answered


class _Primary(NamedTuple):
    """This is one Sentinel's answer. Of two answers, the greater is the newer."""

    epoch: int  # it rises with each failover
    address: tuple[str, int]


class _PasswordIfWanted(Connection):
    """This connection tries again with no password if its password is refused.

    The URL has one password, which may be for Redis, for the Sentinels or for both.
    """

    async def connect_check_health(self, *args: Any, **options: Any) -> None:
        try:
            await super().connect_check_health(*args, **options)
        except errors.AuthenticationError as refusal:
            given = self.username, self.password
            if self.username and isinstance(self, SentinelManagedConnection):
                raise  # never store as another user than the one named
            self.username = self.password = None
            try:
                await super().connect_check_health(*args, **options)
                await self.send_command("PING")
                await self.read_response()
            except errors.RedisError:
                await self.disconnect(nowait=True)
                raise refusal from None
            finally:
                self.username, self.password = given


class _ToPrimary(SentinelManagedConnection, _PasswordIfWanted):
    """This is a connection to whichever Redis the Sentinels name."""

    async def send_packed_command(self, command: Any, check_health: bool = True) -> None:
        if not self.is_connected:  # the library would dial localhost, and ask no Sentinel
            await self.connect()  # type: ignore[no-untyped-call]
        await super().send_packed_command(command, check_health)


class _TlsToPrimary(_ToPrimary, SSLConnection): ...


class _TlsToSentinel(_PasswordIfWanted, SSLConnection): ...


class Sentinels(Sentinel):
    """These are the Sentinels of one service. `pool` makes connections to its primary."""

    def __init__(
        self, service: str, sentinels: Sequence[dict[str, Any]], redis: dict[str, Any], tls: bool
    ) -> None:
        """Take the options for a connection to each Sentinel, and for one to Redis itself."""
        super().__init__([])
        to_sentinel = _TlsToSentinel if tls else _PasswordIfWanted
        self.sentinels = [Redis.from_pool(ConnectionPool(to_sentinel, **one)) for one in sentinels]
        self.pool = SentinelConnectionPool(  # type: ignore[no-untyped-call]
            service, self, connection_class=_TlsToPrimary if tls else _ToPrimary, **redis
        )
        self._service = service
        self._primary: _Primary | None = None

    async def discover_master(self, service_name: str) -> tuple[str, int]:
        """Give the primary's address. The library calls this whenever it connects.

        The answer stays the same until `forget`, so that a node's connections never go to two
        primaries.
        """
        found = self._primary or await self._newest()
        self._primary = self._primary or found
        return self._primary.address

    async def forget(self) -> None:
        """Drop the known primary, so that the next connection asks the Sentinels afresh."""
        self._primary = None
        await self.aclose()

    async def watch(self, activity: Activity) -> None:
        """Keep checking, less often while this node rests."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            await activity.rest(_RESTING_SECONDS)
            await self.check()

    async def check(self) -> None:
        """Ask the Sentinels, and raise `StoreDown` if they name a new primary.

        While none of them answers, play goes on with the known one.
        """
        try:
            named = await self._newest()
        except MasterNotFoundError:
            return
        if (own := self._primary) and named.address != own.address and named.epoch >= own.epoch:
            raise StoreDown("Sentinel has named a new primary")

    async def _newest(self) -> _Primary:
        """Ask all the Sentinels together, and believe the one that knows of the latest failover."""
        asked = [asyncio.create_task(self._ask(sentinel)) for sentinel in self.sentinels]
        try:
            for answer in asyncio.as_completed(asked):
                if isinstance(await answer, _Primary):
                    await asyncio.wait(asked, timeout=_STRAGGLER_SECONDS)
                    break
            answers = [task.result() for task in asked if task.done()]
        finally:
            for task in asked:
                task.cancel()
        if named := [answer for answer in answers if isinstance(answer, _Primary)]:
            return max(named)
        causes = "; ".join(f"number {n} {cause}" for n, cause in enumerate(answers, 1))
        raise MasterNotFoundError(f"no Sentinel in --store names a primary: {causes}")

    async def _ask(self, sentinel: Redis) -> _Primary | str:
        """Ask one Sentinel for the primary. Give that, or else the reason why it names none.

        The reason repeats nothing of the URL.
        """
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                services: Any = await sentinel.sentinel_masters()
                # During a failover, this changes sooner than the address in the list.
                address = await sentinel.execute_command(  # type: ignore[no-untyped-call]
                    "SENTINEL GET-MASTER-ADDR-BY-NAME", self._service
                )
        except errors.AuthenticationError:
            return "wants a password, or another one: add ?sentinel_password=PASSWORD"
        except errors.NoPermissionError:
            return "denies this user SENTINEL MASTERS or SENTINEL GET-MASTER-ADDR-BY-NAME"
        except errors.ResponseError:
            return "is not a Sentinel: give a Sentinel's port, or use redis://"
        except FAILURES as error:
            return certificate_fault(error) or "does not answer"
        if not address or self._service not in services:
            return f"knows no service of that name (it has: {', '.join(services) or 'none'})"
        host = address[0].decode() if isinstance(address[0], bytes) else address[0]
        return _Primary(services[self._service]["config-epoch"], (host, int(address[1])))
