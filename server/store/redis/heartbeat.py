"""A node's heartbeat keeps it in touch with Redis and with the other nodes."""

import asyncio
import logging
from collections.abc import Awaitable, Set
from contextlib import suppress
from typing import Any, Final

from server.store.base import Listener, Store
from server.store.errors import StoreDown
from server.store.redis import peers, scripts
from server.store.redis.connections import Connections
from server.store.redis.document_keys import RedisDocuments
from server.store.redis.pipeline import FAILURES, PATIENCE_SECONDS, describe

BEATS_A_LEASE: Final = 6
RESTING_BEAT_SECONDS = 180  # routers and proxies drop a connection that is silent for long
RECONNECT_SECONDS: Final = 0.2
SLOW_SAMPLE_MS: Final = 100
STEP_MS: Final = 1000

logger = logging.getLogger("four_colors")


class Heartbeat:
    """This task renews a node's lease, sets its clock, and hears other nodes' entries.

    A lease is the time until which the others count this node as alive. A node with no work rests:
    it holds no lease, and only listens. When Redis is lost, the heartbeat connects again.
    """

    def __init__(
        self, redis: Connections, store: Store, documents: RedisDocuments, lease_seconds: float
    ) -> None:
        self.listener: Listener | None = None
        self._redis = redis
        self._store = store
        self._documents = documents
        self._lease_seconds = lease_seconds
        self._beat_seconds = min(1, lease_seconds / BEATS_A_LEASE)
        self._peers_channel = redis.key(peers.CHANNEL)
        self._peers = peers.Peers(
            store.activity, self._look_for_work, self._beat_seconds, lease_seconds
        )
        self._is_at_work = asyncio.Event()  # it has taken a lease, and not given that up
        store.activity.on_wake = self._look_for_work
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
        self._peers.forget()

    async def leave(self) -> None:
        """Give up the lease, so that the others need not wait for it to end."""
        for listing in ("nodes", "resting"):
            await self._redis.ask("ZREM", self._redis.key(listing), self._store.node)
        await self.say(peers.LEAVE)

    async def say(self, word: str) -> None:
        """Say one of the words in `peers` to the other nodes."""
        await self._redis.ask("PUBLISH", *self._saying(word))

    async def wake(self) -> None:
        """Wait for a lease, if this node rests. Without one, its work would pass for a dead node's.

        If none comes, Redis has failed, and the caller's own request will show that.
        """
        self._store.activity.stir()
        if self._task and not (self._is_at_work.is_set() or self._redis.down):
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._is_at_work.wait()

    async def is_resting(self, node: str) -> bool:
        """Say whether a node has lately said that it rests, and still listens."""
        ask = self._redis.ask
        until = float(await ask("ZSCORE", self._redis.key("resting"), node) or 0)
        return until > self._store.now() and bool(
            await ask("PUBLISH", self._redis.channel(node), "")
        )

    async def dead_among(self, nodes: Set[str]) -> Set[str]:
        """Say which of these nodes have no lease. While leases are in doubt, none is named."""
        (live,) = await self._run_timed(scripts.LIVE_NODES)
        return set() if self._in_doubt else nodes - {node.decode() for node in live}

    def _saying(self, word: str) -> tuple[str, str]:
        return self._peers_channel, f"{word} {self._store.node}"

    def _look_for_work(self) -> None:
        if self.listener:
            self.listener.look_for_work()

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
        subscription, own = self._redis.subscription, self._redis.channel(self._store.node)
        channels = (own, self._peers_channel, self._documents.channel)
        try:
            async with asyncio.timeout(2 * PATIENCE_SECONDS):
                await subscription.send_command("SUBSCRIBE", *channels)
                for _ in channels:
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
                        group.create_task(redis.sentinels.watch(self._store.activity))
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
        self._store.activity.stir(2 * self._lease_seconds)  # a node may have died unheard

    async def _listen(self, echoed: asyncio.Event) -> None:
        """Pass on each message. One of this node's own to its peers is an echo."""
        while True:
            _, channel, message = await self._redis.subscription.read_response()
            if channel.decode() == self._peers_channel:
                word, _, node = message.decode().partition(" ")
                if node == self._store.node:
                    echoed.set()
                else:
                    self._peers.hear(word, node)
            elif not (self.listener and message):
                continue
            elif channel.decode() == self._documents.channel:
                self.listener.documents_published(self._documents.published(message))
            else:
                code, _, entry = message.partition(b" ")
                self.listener.entry_published(code.decode(), entry)

    async def _keep_beating(self, echoed: asyncio.Event) -> None:
        activity = self._store.activity
        while True:
            await asyncio.sleep(self._beat_seconds)
            while activity.is_resting:
                await _with_echo(self._rest(), echoed)
                await activity.rest(RESTING_BEAT_SECONDS)
                if self._redis.sentinels:  # no write may go to a primary of before the rest
                    await self._redis.sentinels.check()
            await _with_echo(self._beat(), echoed)

    async def _rest(self) -> None:
        """Give up the lease, or say that this node is still resting."""
        node, word = self._store.node, peers.LEAVE if self._is_at_work.is_set() else peers.REST
        self._is_at_work.clear()
        lasts, key = round(2000 * RESTING_BEAT_SECONDS), self._redis.key("resting")
        await self._run_timed(scripts.REST, node, lasts, *self._saying(word), key)

    async def _beat(self) -> None:
        """Renew this node's lease, and tell the listener who is alive, or that it had lapsed."""
        lease = (self._store.node, round(self._lease_seconds * 1000), *self._saying(peers.BEAT))
        is_new, live = await self._run_timed(scripts.BEAT, *lease, even_if_down=True)
        lapsed = is_new and self._is_at_work.is_set()
        self._is_at_work.set()
        if not self._task:  # one of these may have just died, and would never be heard
            for node in {node.decode() for node in live} - {self._store.node}:
                self._peers.hear(peers.BEAT, node)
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


async def _with_echo(request: Awaitable[None], echoed: asyncio.Event) -> None:
    """Make a request that publishes, and hear it. So a dead subscription cannot stay silent."""
    echoed.clear()
    async with asyncio.timeout(PATIENCE_SECONDS):
        await request
    async with asyncio.timeout(PATIENCE_SECONDS):
        await echoed.wait()
