"""A node's sign of life, its share of Redis's clock, and its ear for other nodes' entries."""

import asyncio
import logging
import time
from typing import Final

from server.store.base import Listener, StoreDown
from server.store.redis import scripts
from server.store.redis.link import FAILURES, PATIENCE_SECONDS, Link, describe

BEATS_A_LIFE: Final = 6
RECONNECT_SECONDS: Final = 0.2
SLOW_SAMPLE_MS: Final = 100

logger = logging.getLogger("four_colors")


class Pulse:
    def __init__(self, link: Link, node: str, node_seconds: float) -> None:
        self.listener: Listener | None = None
        self._link = link
        self._node = node
        self._seconds = node_seconds
        self._offset = 0.0
        self._ear = link.new_connection()
        self._task: asyncio.Task[None] | None = None

    def now(self) -> int:
        """Redis's time. By its own clock, the fastest node would fire every deadline early."""
        return int(time.monotonic() * 1000 + self._offset)

    async def start(self) -> None:
        await self._connect()
        self._task = asyncio.create_task(self._keep_up())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        await self._ear.disconnect(nowait=True)

    async def _connect(self) -> None:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._ear.disconnect(nowait=True)
                await self._ear.send_command("SUBSCRIBE", self._link.channel(self._node))
                await self._ear.read_response()
        except FAILURES as error:
            raise StoreDown(describe(error)) from None
        await self._beat()

    async def _keep_up(self) -> None:
        while True:
            try:
                async with asyncio.TaskGroup() as both:
                    heard = asyncio.Event()
                    both.create_task(self._listen(heard))
                    both.create_task(self._keep_beating(heard))
            except* (StoreDown, *FAILURES) as errors:
                logger.warning("store down", extra={"cause": describe(errors.exceptions[0])})
            self._link.down = True
            self._lost_touch()
            while self._link.down:
                await asyncio.sleep(RECONNECT_SECONDS)
                try:
                    await self._connect()
                except StoreDown:
                    continue
                self._link.down = False
            logger.info("store back")

    async def _listen(self, heard: asyncio.Event) -> None:
        while True:
            _, _, message = await self._ear.read_response()
            if not message:
                heard.set()
            elif self.listener:
                code, _, entry = message.partition(b" ")
                self.listener.heard(code.decode(), entry)

    async def _keep_beating(self, heard: asyncio.Event) -> None:
        while True:
            await asyncio.sleep(self._seconds / BEATS_A_LIFE)
            heard.clear()
            await self._beat()
            # Each beat echoes on this node's channel, so a dead subscription cannot stay silent.
            async with asyncio.timeout(PATIENCE_SECONDS):
                await heard.wait()

    async def _beat(self) -> None:
        link, sent = self._link, time.monotonic() * 1000
        values = (self._node, round(self._seconds * 1000), link.channel(self._node))
        now, lapsed, live = await link.run(
            scripts.BEAT, [link.key("nodes")], *values, even_if_down=True
        )
        trip = time.monotonic() * 1000 - sent
        if trip < SLOW_SAMPLE_MS or not self._offset or link.down:
            self._offset = now - sent - trip / 2
        if lapsed:
            self._lost_touch()
        elif self.listener:
            self.listener.roll_call({node.decode() for node in live})

    def _lost_touch(self) -> None:
        if self.listener:
            self.listener.lost_touch()
