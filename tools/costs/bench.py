"""A server in a process of its own, which says what each command sent to it has cost."""

import asyncio
import json
import multiprocessing
import time
import tracemalloc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from protocol.diff import merge
from server.app import running
from server.settings import Settings

PASSWORD = "only for this bench"


class Cost(NamedTuple):
    charged: float  # bytes
    written: float  # bytes that the process gave to the file system
    held: float  # the most bytes that it had allocated at once, if they are being traced
    cpu: float  # seconds


class Client:
    """This is one socket. It reads all the time, so that the server never cuts it off."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.view: dict[str, Any] = {}
        self.last: dict[str, Any] = {}  # the last message of each type
        self._answered = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    async def do(self, type: str, **fields: object) -> None:
        await self.socket.send(json.dumps({"type": type, **fields}, ensure_ascii=False))
        await self.sync()
        if error := self.last.pop("error", None):
            raise RuntimeError(f"{type} was refused: {error['message']}")

    async def sync(self) -> None:
        self._answered.clear()
        with suppress(ConnectionClosed):  # leaving closes it
            await self.socket.send('{"type": "ping"}')
            await self._answered.wait()

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self.socket:
                message = json.loads(text)
                self.last[message["type"]] = message
                if message["type"] == "welcome":
                    self.view = message["view"]
                elif message["type"] == "patch":
                    self.view = merge(self.view, message["diff"])
                elif message["type"] == "pong":
                    self._answered.set()
        self._answered.set()


class Bench:
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self.port = pipe, pipe.recv()
        self.clients: list[Client] = []
        self.costs: dict[str, Cost] = {}  # of the dearest use of each command

    async def connect(self) -> Client:
        url = f"ws://127.0.0.1:{self.port}/ws"
        self.clients.append(Client(await connect(url, proxy=None, max_size=None)))
        return self.clients[-1]

    async def measure(self, client: Client, type: str, **fields: object) -> Client:
        self.skip(0)
        await client.do(type, **fields)
        cost = self.skip(0)
        self.costs[type] = max(cost, self.costs.get(type, cost))
        return client

    async def enter(self, type: str, **fields: object) -> Client:
        return await self.measure(await self.connect(), type, **fields)

    def skip(self, seconds: int) -> Cost:
        """Move the server's clock on, and give what it has spent since the last call."""
        self._pipe.send(seconds)
        return Cost(*self._pipe.recv())


@asynccontextmanager
async def bench(store: str, *, traced: bool) -> AsyncIterator[Bench]:
    """Tracing allocations slows the server, so its CPU time then means nothing."""
    ours, theirs = multiprocessing.Pipe()
    context = multiprocessing.get_context("spawn")
    server = context.Process(target=_serve, args=(store, theirs, traced))
    server.start()
    theirs.close()
    try:
        made = Bench(ours)
        yield made
        await asyncio.gather(*(client.socket.close() for client in made.clients))
    finally:
        server.kill()
        server.join()


def _serve(store: str, pipe: Connection, traced: bool) -> None:
    asyncio.run(_report(store, pipe, traced))


async def _report(store: str, pipe: Connection, traced: bool) -> None:
    settings = Settings(
        host="127.0.0.1",
        port=0,
        store=store,
        unlimited=True,
        open_tables=True,
        operator_password=PASSWORD,
        push_hosts=("127.0.0.1",),
        join_seconds=3600,
        call_seconds=0,
        bot_delay=3600,  # so that nothing happens between commands
    )
    async with running(settings) as service:
        account, process = service.gate.quotas["127.0.0.1"].account, psutil.Process()
        clock, ahead = service.node.store.clock, 0

        def totals() -> Cost:
            written, held = process.io_counters().write_chars, tracemalloc.get_traced_memory()[1]
            return Cost(account.written, written, held, time.process_time())

        service.node.store.now = lambda: clock.now() + ahead
        if traced:
            tracemalloc.start()
        pipe.send(service.port)
        while True:
            tracemalloc.reset_peak()
            before = totals()
            ahead += 1000 * await asyncio.to_thread(pipe.recv)
            pipe.send([now - was for now, was in zip(totals(), before, strict=True)])
