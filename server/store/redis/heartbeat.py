"""A node's heartbeat keeps it in touch with Redis and with the other nodes."""

import asyncio
import logging
from collections.abc import Set
from typing import Any, Final

from server.store.base import Listener, Store
from server.store.errors import StoreDown
from server.store.redis import scripts
from server.store.redis.connections import Connections
from server.store.redis.pipeline import FAILURES, PATIENCE_SECONDS, describe

BEATS_A_LEASE: Final = 6
RECONNECT_SECONDS: Final = 0.2
SLOW_SAMPLE_MS: Final = 100
STEP_MS: Final = 1000

logger = logging.getLogger("four_colors")


class Heartbeat:
    """This task renews a node's lease, sets its clock, and hears other nodes' entries.

    A lease is the time until which the others count this node as alive. When Redis is lost, it is
    also the heartbeat that connects again.
    """

    def __init__(self, redis: Connections, store: Store, lease_seconds: float) -> None:
        self.listener: Listener | None = None
        self._redis = redis
        self._store = store
        self._lease_seconds = lease_seconds
        self._task: asyncio.Task[None] | None = None
        self._in_doubt_until = 0.0

    async def start(self) -> None:
        """Connect, and begin to beat. Raise `StoreDown` if Redis fails, unless it is only full."""
        try:
            await self._connect()
        except StoreDown as error:
            if "maxmemory" not in str(error):  # a full Redis 8 takes no subscription
                raise
            self._redis.down = str(error)
        self._task = asyncio.create_task(self._keep_up())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def dead_among(self, nodes: Set[str]) -> Set[str]:
        """Say which of these nodes have no lease. While leases are in doubt, none is named."""
        (live,) = await self._run_timed(scripts.LIVE_NODES)
        return set() if self._in_doubt else nodes - {node.decode() for node in live}

    def _doubt_leases(self) -> None:
        """Count no node as dead for the length of one lease.

        An outage or a step of the clock ends every lease at once, so each node needs time to renew.
        """
        if self._task:
            self._in_doubt_until = asyncio.get_running_loop().time() + self._lease_seconds

    @property
    def _in_doubt(self) -> bool:
        return asyncio.get_running_loop().time() < self._in_doubt_until

    async def _connect(self) -> None:
        subscription = self._redis.subscription
        try:
            async with asyncio.timeout(2 * PATIENCE_SECONDS):
                await subscription.send_command("SUBSCRIBE", self._redis.channel(self._store.node))
                await subscription.read_response()
                await self._beat()
        except FAILURES as error:
            raise StoreDown(describe(error)) from None

    async def _keep_up(self) -> None:
        """Listen and beat until something fails, and then connect and begin again."""
        redis = self._redis
        while True:
            try:
                if redis.down:
                    self._report_loss(redis.down)
                    await self._reconnect()
                async with asyncio.TaskGroup() as group:
                    echoed = asyncio.Event()
                    group.create_task(self._listen(echoed))
                    group.create_task(self._keep_beating(echoed))
                    if redis.sentinels:
                        group.create_task(redis.sentinels.watch())
            except* (StoreDown, *FAILURES) as errors:
                redis.down = describe(errors.exceptions[0])
            except* Exception:
                logger.exception("the heartbeat failed, and starts again")
                redis.down = "the heartbeat failed"  # so the rooms read what they missed
                await asyncio.sleep(RECONNECT_SECONDS)

    def _report_loss(self, cause: str) -> None:
        self._store.health.failed(cause)
        try:
            if self.listener:
                self.listener.connection_lost()
        except Exception:  # reconnecting must not depend on it
            logger.exception("the rooms could not be told that Redis was lost")

    async def _reconnect(self) -> None:
        redis = self._redis
        while redis.down:
            await redis.disconnect(redis.down)
            await asyncio.sleep(RECONNECT_SECONDS)
            try:
                await self._connect()
                redis.down = None
            except StoreDown as error:
                redis.down = str(error)

    async def _listen(self, echoed: asyncio.Event) -> None:
        """Hand each published entry to the listener. An empty message is the echo of a beat."""
        while True:
            _, _, message = await self._redis.subscription.read_response()
            if not message:
                echoed.set()
            elif self.listener:
                code, _, entry = message.partition(b" ")
                self.listener.entry_published(code.decode(), entry)

    async def _keep_beating(self, echoed: asyncio.Event) -> None:
        while True:
            await asyncio.sleep(min(1, self._lease_seconds / BEATS_A_LEASE))
            echoed.clear()
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._beat()
            # Each beat echoes on this node's channel, so a dead subscription cannot stay silent.
            async with asyncio.timeout(PATIENCE_SECONDS):
                await echoed.wait()

    async def _beat(self) -> None:
        """Renew this node's lease, and tell the listener who is alive, or that it had lapsed."""
        node = self._store.node
        lease = (node, round(self._lease_seconds * 1000), self._redis.channel(node))
        lapsed, live = await self._run_timed(scripts.BEAT, *lease, even_if_down=True)
        if lapsed or self._redis.down:
            self._doubt_leases()
        if self.listener and lapsed:
            self.listener.connection_lost()
        elif self.listener and not self._in_doubt:
            self.listener.nodes_alive({node.decode() for node in live})

    async def _run_timed(self, script: str, *values: object, even_if_down: bool = False) -> Any:
        """Run a script whose reply begins with Redis's time, set the clock, and give the rest.

        If each node went by its own clock, the fastest one would fire every deadline.
        """
        redis, clock, loop = self._redis, self._store.clock, asyncio.get_running_loop()
        sent = loop.time()
        then, *rest = await redis.run(
            script, [redis.key("nodes")], *values, even_if_down=even_if_down
        )
        trip = (loop.time() - sent) * 1000
        stepped = abs(then + trip / 2 - clock.now()) > STEP_MS + trip / 2
        if stepped or trip < SLOW_SAMPLE_MS or not self._task:
            clock.set(then + trip / 2)
        if stepped:
            self._doubt_leases()
            if self.listener:
                self.listener.clock_stepped()
        return rest
