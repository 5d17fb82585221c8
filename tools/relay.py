"""A TCP relay on loopback that can fail the way a network does."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Self


@dataclass(eq=False)
class _Link:
    near: asyncio.StreamWriter
    far: asyncio.StreamWriter
    silent: bool = False
    losing_reply: bool = False


class Relay:
    def __init__(self, to_port: int, round_trip: float = 0) -> None:
        self.round_trip = round_trip  # in seconds; opening a connection costs one too
        self.refusing = False
        self.carried = 0  # bytes, in both directions
        self.replies_to_lose = 0  # each is swallowed, and its connection cut
        self.lose_reply_to = b""  # only replies to requests that hold these bytes
        self.rewrite = (b"", b"")  # these bytes become those
        self.to_port = to_port  # as with a name in DNS, a change affects only new connections
        self._links: set[_Link] = set()
        self._tasks: set[asyncio.Task[object] | None] = set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port: int = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        self.refusing = True
        while self._tasks:
            self.cut()
            await asyncio.sleep(0.01)

    def go_silent(self) -> None:
        """The connections now open stay open, but carry nothing more."""
        for link in self._links:
            link.silent = True

    def cut(self) -> None:
        for link in self._links:
            link.near.transport.abort()
            link.far.transport.abort()

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._tasks.add(asyncio.current_task())
        with suppress(OSError):
            await asyncio.sleep(self.round_trip)
            if not self.refusing:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.to_port)
                link = _Link(writer, far_writer)
                self._links.add(link)
                await asyncio.gather(
                    self._carry(link, reader, link.far), self._carry(link, far_reader, link.near)
                )
                self._links.discard(link)
        writer.close()
        self._tasks.discard(asyncio.current_task())

    async def _carry(
        self, link: _Link, reader: asyncio.StreamReader, to: asyncio.StreamWriter
    ) -> None:
        on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
        now, delivery = (
            asyncio.get_running_loop().time,
            asyncio.create_task(_deliver(on_the_way, to)),
        )
        with suppress(OSError):
            while (data := await reader.read(65536)) and not to.is_closing():
                if to is link.near and link.losing_reply:
                    break
                if to is link.far and self.replies_to_lose and self.lose_reply_to in data:
                    self.replies_to_lose -= 1
                    link.losing_reply = True
                if not link.silent:
                    self.carried += len(data)
                    on_the_way.put_nowait(
                        (now() + self.round_trip / 2, data.replace(*self.rewrite))
                    )
        on_the_way.put_nowait((0, b""))
        await delivery
        link.near.close()
        link.far.close()


async def _deliver(queue: asyncio.Queue[tuple[float, bytes]], to: asyncio.StreamWriter) -> None:
    while True:
        due, data = await queue.get()
        await asyncio.sleep(due - asyncio.get_running_loop().time())
        if not data or to.is_closing():
            return
        to.write(data)
