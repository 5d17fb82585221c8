"""Servers and their store, and the ways to break them."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from typing import Self

from tools.faults.logs import table_from
from tools.faults.losses import Losses
from tools.processes import FalseClock, Node, Redis, Sentinel
from tools.programs import find
from tools.relay import Relay

PASSWORD = "for the faults alone"
FLAGS = (
    *("--unlimited", "--bot-delay", 0.05, "--node-seconds", 1.5),
    *("--push-hosts", "127.0.0.1", "--operator-password", PASSWORD),
    # Nothing may expire before it is checked, though the clock goes on by months.
    *("--result-seconds", 10**7, "--table-hours", 10**5, "--club-days", 10**4),
)
STEPS = (5, 90, 3600, 2 * 86_400)


class Site:
    store: str  # for the checks, which no fault should touch
    nodes: list[Node]
    faults: list[Callable[[Random], Awaitable[None]]]

    def __init__(self, folder: Path) -> None:
        library = find("libfaketime") or sys.exit("This needs libfaketime: run `make test` once.")
        self._folder = folder
        self._clock = FalseClock(folder, library)
        self._furthest = 0
        self.losses = Losses()
        self.faults = [self.kill_node, self.clock_back, self.clock_forward]

    async def kill_node(self, rng: Random) -> None:
        node = rng.choice(self.nodes)
        await node.kill()
        await node.start()

    async def clock_back(self, rng: Random) -> None:
        await self._step(-rng.choice(STEPS))

    async def clock_forward(self, rng: Random) -> None:
        await self._step(rng.choice(STEPS))

    async def put_clock_right(self) -> None:
        """A time limit is a time of day, so a clock that was set back puts it off until then."""
        if behind := self._furthest - self._clock.seconds:
            await self._step(behind)

    async def _step(self, seconds: int) -> None:
        self._clock.step(seconds)
        self._furthest = max(self._furthest, self._clock.seconds)
        await asyncio.sleep(2)  # for every process to read it


class OnSqlite(Site):
    async def start(self, stack: AsyncExitStack) -> Self:
        self.store = str(self._folder / "tables.db")
        node = Node(self.store, *FLAGS, env=self._clock.environment)
        self.nodes = [await stack.enter_async_context(node)]
        self.faults.append(self.fill_disk)
        return self

    async def put_clock_right(self) -> None:
        """A busy server reads the system's clock only as it starts."""
        await super().put_clock_right()
        await self.nodes[0].kill()
        await self.nodes[0].start()

    async def fill_disk(self, rng: Random) -> None:
        with self.nodes[0].disk_full():
            await asyncio.sleep(rng.uniform(0.5, 3))


class OnRedis(Site):
    """A primary, a replica and a Sentinel. Two nodes ask the Sentinel, and one goes by a name.

    It is Redis's clock that steps: nodes use no other.
    """

    async def start(self, stack: AsyncExitStack) -> Self:
        start, servers = stack.enter_async_context, []
        for name in ("one", "other"):
            (folder := self._folder / name).mkdir()
            servers.append(await start(Redis(folder, *Redis.DURABLE, env=self._clock.environment)))
        self._primary, self._replica = servers
        await self._replica.follow(self._primary)
        # Alone, it reaches no quorum, so it promotes only when a fault lowers that.
        self._sentinel = await start(Sentinel(self._folder, self._primary, quorum=2, down_ms=700))
        await self._sentinel.tell("SENTINEL", "DEBUG", "info-period", 300)
        self.store = f"redis+sentinel://127.0.0.1:{self._sentinel.port}/cards"
        self._name = await start(Relay(self._primary.port))
        stores = (self.store, self.store, f"redis://127.0.0.1:{self._name.port}")
        self.nodes = [await start(Node(store, *FLAGS)) for store in stores]
        self.faults += [self.freeze_node, self.restart_redis, self.lose_replies, self.fill_redis]
        self.faults += [self.fail_over_killed, self.fail_over_frozen]
        self.faults += [self.fail_over_by_order, self.fail_over_behind]
        return self

    async def freeze_node(self, rng: Random) -> None:
        node = rng.choice(self.nodes)
        node.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(rng.uniform(0.5, 3.5))  # some outlast --node-seconds
        node.process.send_signal(signal.SIGCONT)

    async def restart_redis(self, rng: Random) -> None:
        await self._primary.kill()
        await asyncio.sleep(rng.uniform(0, 0.5))
        await self._primary.start()

    async def lose_replies(self, rng: Random) -> None:
        """Several in a row outlast an append's retries, so that its outcome stays unknown."""
        relay = self._name
        relay.lose_reply_to, relay.replies_to_lose = b"EVALSHA", rng.randint(1, 9)
        async with asyncio.timeout(300):
            while relay.replies_to_lose:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def fail_over_killed(self, rng: Random) -> None:
        await self._stop_writes()
        await self._primary.kill()
        await self._promote(rng)

    async def fail_over_frozen(self, rng: Random) -> None:
        await self._stop_writes()
        self._primary.process.send_signal(signal.SIGSTOP)
        await self._promote(rng)

    async def fail_over_by_order(self, rng: Random) -> None:
        await self._stop_writes()
        await self._sentinel.tell("SENTINEL", "FAILOVER", "cards")
        await self._promote(rng)

    async def fail_over_behind(self, rng: Random) -> None:
        """The replica is cut off while play goes on, and then the primary is killed."""
        replica = self._replica
        await self._until_ready()

        async def step_kept(code: str) -> int:
            stored = await replica.tell("XRANGE", f"four-colors:{{{code}}}:log", "-", "+")
            table = table_from([fields[b"entry"] for _, fields in stored])
            return table.step if table else 0

        async with self.losses.at_risk() as before:
            await replica.catch_up_with(self._primary)
            await replica.tell("CONFIG", "SET", "masterauth", "wrong")
            await replica.tell("CLIENT", "KILL", "TYPE", "master")
            await asyncio.sleep(rng.uniform(0.2, 1.5))
            await self._primary.kill()
            await asyncio.sleep(1)  # for what the nodes have sent to arrive
            await self.losses.rewind(before, step_kept)
            await replica.tell("CONFIG", "SET", "masterauth", "")
            await self._promote(rng)

    async def _until_ready(self) -> None:
        await self._replica.follow(self._primary)
        await self._sentinel.until_it_can_promote(self._replica)

    async def _stop_writes(self) -> None:
        """The replica then has everything, so no loss at all is allowed."""
        await self._until_ready()
        await self._primary.tell("CLIENT", "PAUSE", 600_000, "WRITE")
        await self._replica.catch_up_with(self._primary)

    async def _promote(self, rng: Random) -> None:
        old, new, sentinel = self._primary, self._replica, self._sentinel
        await sentinel.tell("SENTINEL", "SET", "cards", "quorum", 1)
        async with asyncio.timeout(60):
            while (await sentinel.tell("SENTINEL MASTER", "cards"))["port"] != new.port:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        await sentinel.tell("SENTINEL", "SET", "cards", "quorum", 2)
        self._primary, self._replica = new, old
        await asyncio.sleep(rng.uniform(0, 0.5))  # the name follows a little later
        self._name.to_port = new.port
        if old.process.returncode is None:
            old.process.send_signal(signal.SIGCONT)
        else:
            await old.start()
        await old.tell("REPLICAOF", "127.0.0.1", new.port)
        await old.tell("CLIENT", "UNPAUSE")

    async def fill_redis(self, rng: Random) -> None:
        await self._primary.tell("CONFIG", "SET", "maxmemory", 1)
        await asyncio.sleep(rng.uniform(0.5, 3))
        await self._primary.tell("CONFIG", "SET", "maxmemory", 0)
