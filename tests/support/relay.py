"""A TCP relay on loopback that can fail the way a network does."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self, to_port):
        self.to_port = to_port
        self.refusing = False
        self.replies_to_lose = 0  # each is swallowed, and its connection cut
        self.lose_reply_to = b""  # only replies to requests that hold these bytes
        self._open, self._silent, self._tasks = set(), set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    def go_silent(self):
        """The connections now open stay open, but carry nothing more."""
        self._silent |= self._open

    def cut(self):
        for writer in self._open:
            writer.transport.abort()

    async def _accept(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        with suppress(OSError):
            if not self.refusing:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.to_port)
                ends, doomed = {writer, far_writer}, []
                self._open |= ends
                await asyncio.gather(
                    self._carry(reader, far_writer, ends, doomed, requests=True),
                    self._carry(far_reader, writer, ends, doomed, requests=False),
                )
                self._open -= ends
        writer.transport.abort()
        self._tasks.discard(asyncio.current_task())

    async def _carry(self, reader, writer, ends, doomed, requests):
        with suppress(OSError):
            while data := await reader.read(65536):
                if requests and self.replies_to_lose and self.lose_reply_to in data:
                    self.replies_to_lose -= 1
                    doomed.append(True)
                elif doomed and not requests:
                    break
                if writer not in self._silent:
                    writer.write(data)
        for end in ends:
            end.close()
