"""Servers and their store, and the ways to break them."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from typing import Self

from tools.processes import FalseClock, Node, Redis
from tools.programs import find
from tools.relay import Relay

FLAGS = ("--unlimited", "--bot-delay", 0.05, "--result-seconds", 36_000, "--node-seconds", 1.5)
STEPS = (5, 5, 5, 5, 5, 5, 90, 3600)  # most are short, because a long one ends a tournament at once


class Site:
    store: str  # for the checks, which no fault should touch
    nodes: list[Node]
    faults: list[Callable[[Random], Awaitable[None]]]

    def __init__(self, folder: Path) -> None:
        library = find("libfaketime") or sys.exit("This needs libfaketime: run `make test` once.")
        self._folder = folder
        self._clock = FalseClock(folder, library)
        self._furthest = 0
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
    """Three nodes, a primary and a replica. It is Redis's clock that steps: nodes use no other."""

    async def start(self, stack: AsyncExitStack) -> Self:
        start, servers = stack.enter_async_context, []
        for name in ("one", "other"):
            (folder := self._folder / name).mkdir()
            servers.append(await start(Redis(folder, *Redis.DURABLE, env=self._clock.environment)))
        self._primary, self._replica = servers
        await self._replica.follow(self._primary)
        self._for_nodes, self._for_checks = [await start(Relay(servers[0].port)) for _ in range(2)]
        self.store = f"redis://127.0.0.1:{self._for_checks.port}"
        where = f"redis://127.0.0.1:{self._for_nodes.port}"
        self.nodes = [await start(Node(where, *FLAGS)) for _ in range(3)]
        self.faults += [self.freeze_node, self.restart_redis, self.lose_replies]
        self.faults += [self.fail_over, self.fill_redis]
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
        relay = self._for_nodes
        relay.lose_reply_to, relay.replies_to_lose = b"EVALSHA", rng.randint(1, 9)
        async with asyncio.timeout(300):
            while relay.replies_to_lose:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def fail_over(self, rng: Random) -> None:
        await self._primary.hand_over_to(self._replica)
        self._primary, self._replica = self._replica, self._primary
        await asyncio.sleep(rng.uniform(0, 2))  # the name follows a little later
        self._for_nodes.to_port = self._for_checks.to_port = self._primary.port

    async def fill_redis(self, rng: Random) -> None:
        await self._primary.tell("CONFIG", "SET", "maxmemory", 1)
        await asyncio.sleep(rng.uniform(0.5, 3))
        await self._primary.tell("CONFIG", "SET", "maxmemory", 0)
