"""This module joins a TCP connection to the part of websockets that has no I/O of its own.

The library parses and checks every request and frame. Its own asyncio layer would do the rest,
but it keeps queues, futures and a logger for each socket, which doubles what a socket costs.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, Self, cast

from websockets.frames import DATA_OPCODES, CloseCode
from websockets.http11 import Request, Response
from websockets.protocol import CLOSED, CLOSING, CONNECTING, OPEN, SEND_EOF, Event, State
from websockets.server import ServerProtocol

CLOSING_SECONDS: Final = 2
MOST_UNREAD: Final = 16  # with more messages than this waiting, the client is not read from

# The library reports every port probe and broken client, with a traceback. None is our fault.
_logger = logging.getLogger("four_colors.sockets")
_logger.setLevel(logging.CRITICAL)


class WebSocket(asyncio.Protocol):
    """This is a connection that brings one HTTP request, and messages if that is upgraded.

    Only one task may wait on it at a time. Writing never waits, so whoever writes to `transport`
    must bound what the client leaves unread.
    """

    transport: asyncio.Transport

    def __init__(self, opened: Callable[[Self], None], max_message_bytes: int) -> None:
        """`opened` is called when the client has connected, before anything is read."""
        self.protocol = ServerProtocol(max_size=max_message_bytes, logger=_logger)
        self.request: Request | None = None
        self._opened: Callable[[Any], None] = opened
        self._messages: list[bytes] = []
        self._fragments = b""
        self._news: asyncio.Future[None] | None = None
        self._abort_timer: asyncio.TimerHandle | None = None

    @property
    def state(self) -> State:
        return self.protocol.state

    @property
    def close_code(self) -> int | None:
        return self.protocol.close_code

    @property
    def has_many_unread(self) -> bool:
        """Say whether so many messages wait that reading is paused until `receive` takes some."""
        return len(self._messages) > MOST_UNREAD

    async def read_request(self) -> Request | None:
        """Wait for the request. Give None if the connection ends without a valid one."""
        while not self.request and self.state is not CLOSED:
            await self._wait()
        return self.request

    def respond(self, response: Response) -> None:
        """Answer the request, unless the client has gone or has broken the protocol meanwhile."""
        if self.state is CONNECTING and not self.protocol.close_expected():
            self.protocol.send_response(response)
            self.send_data()

    async def receive(self) -> bytes | None:
        """Wait for the next message. Give None once the connection has ended and all are read."""
        while not self._messages:
            if self.protocol.state is CLOSED:
                return None
            await self._wait()
        if len(self._messages) == MOST_UNREAD + 1:
            self.transport.resume_reading()
        return self._messages.pop(0)

    def close(self, code: CloseCode, reason: str = "") -> None:
        """Begin the closing handshake, unless one side has already begun it."""
        if self.state is OPEN:
            self.protocol.send_close(code, reason)
            self.send_data()

    async def wait_closed(self) -> None:
        while self.state is not CLOSED:
            await self._wait()

    def abort_soon(self) -> None:
        """Give the client a moment to hang up. One that has stopped reading never would."""
        if not self._abort_timer:
            loop = asyncio.get_running_loop()
            self._abort_timer = loop.call_later(CLOSING_SECONDS, self.transport.abort)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._opened(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.protocol.receive_eof()
        if self._abort_timer:
            self._abort_timer.cancel()
        # The parser and its errors refer back to the protocol, and old cycles are never collected.
        self.protocol.parser.close()
        self.protocol.parser_exc = self.protocol.handshake_exc = None
        self._wake()

    def data_received(self, data: bytes) -> None:
        self.protocol.receive_data(data)
        self.send_data()
        for event in self.protocol.events_received():
            self.process_event(event)

    def process_event(self, event: Event) -> None:
        """Keep the request, or a frame of a message. The library has answered all other frames."""
        if isinstance(event, Request):
            self.request = event
            self._wake()
        elif not isinstance(event, Response) and event.opcode in DATA_OPCODES:
            self._fragments += event.data  # the library bounds their total
            if event.fin:
                self._messages.append(self._fragments)
                self._fragments = b""
                if self.has_many_unread:
                    self.transport.pause_reading()
                self._wake()

    def send_data(self) -> None:
        """Write whatever the protocol has to send. Call it after anything that may add to that."""
        for data in self.protocol.data_to_send():
            if self.transport.is_closing():
                return
            if data != SEND_EOF:
                self.transport.write(data)
            else:
                with suppress(OSError):  # the client has reset the connection
                    self.transport.write_eof()
            if self.state is CLOSING:
                self.abort_soon()

    def _wait(self) -> asyncio.Future[None]:
        self._news = asyncio.get_running_loop().create_future()
        return self._news

    def _wake(self) -> None:
        if self._news and not self._news.done():
            self._news.set_result(None)
