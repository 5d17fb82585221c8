"""The gate applies the limits that must act below messages, before a flood is even parsed."""

import asyncio
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any, Final

from websockets.exceptions import InvalidMessage
from websockets.frames import CloseCode
from websockets.protocol import OPEN, Event

from protocol.messages import Error
from server.process import metrics
from server.process.activity import Activity
from server.rooms.viewer import encode
from server.settings import Settings
from server.web import origins
from server.web.limits.quotas import ConnectionCount, Quota, Quotas
from server.web.limits.rates import RateLimit
from server.web.websocket import WebSocket

BURST_SECONDS: Final = 3
KEEP_ALIVE_SECONDS = 15.0
_PING_STEPS: Final = 20
PONG_SECONDS = 1.5
_SLICE_BYTES: Final = 2048
_REQUEST_BYTES: Final = 65_536
_OTHER_METHOD: Final = re.compile(rb"(?!GET |HEAD )[A-Z-]+ ")
_KERNEL_BUFFER_BYTES: Final = 65_536  # or it grows to megabytes for a client that never reads
_CONNECTIONS_A_SOCKET: Final = 8  # a browser also opens six at a time for the page's files


class Gate:
    """This makes the server's connections, and knows all of them, greeted or not."""

    def __init__(self, settings: Settings, quotas: Quotas) -> None:
        self.settings = settings
        self.quotas = quotas
        self.connections: set[Connection] = set()
        self.activity = Activity()
        limit = settings.sockets_per_address * _CONNECTIONS_A_SOCKET
        self.per_address = ConnectionCount(None if settings.unlimited else limit)

    def __call__(self, *arguments: Any, **options: Any) -> "Connection":
        return Connection(self, *arguments, **options)

    async def keep_alive(self) -> None:
        """Check every connection in turn, where the library would run a task for each."""
        while True:
            await self.activity.rest()
            connections = list(self.connections)
            for start in range(_PING_STEPS):
                await asyncio.sleep(KEEP_ALIVE_SECONDS / _PING_STEPS)
                for connection in connections[start::_PING_STEPS]:
                    connection.check_alive()


async def drop_the_dead(connections: Iterable["Connection"]) -> None:
    """Ping these connections, and drop those that do not answer in time.

    When a network drops, its sockets linger, and would keep out those who come back.
    """
    asked = [connection for connection in connections if connection.ping_now()]
    for _ in range(30):
        await asyncio.sleep(PONG_SECONDS / 30)
        if not (asked := [connection for connection in asked if connection.owes_pong]):
            return
    for connection in asked:
        connection.transport.abort()


class Connection(WebSocket):
    """This is one TCP connection. It parses its input in slices, in its address's turn."""

    quota: Quota  # the peer until the request has been read, and then whoever is behind it

    def __init__(self, gate: Gate, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        rate = gate.settings.messages_per_second
        self.peer = ""
        self.owes_pong = False
        self._silent_checks = 0
        self._backlog = b""  # received, and waiting for this address's turn
        self._held = False  # reading is paused until the backlog is gone
        self._gate = gate
        self._frames = (
            None if gate.settings.unlimited else RateLimit(rate * BURST_SECONDS, BURST_SECONDS)
        )
        self._unread = _REQUEST_BYTES  # how much more may come before the handshake is done
        self._opening = b""  # enough of the request to tell its method
        self._refused = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        gate = self._gate
        self.peer = (transport.get_extra_info("peername") or [""])[0]
        gate.connections.add(self)
        gate.activity.begin()
        with suppress(OSError):
            raw = transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)
        address = origins.client_address(self.peer, "", gate.settings)
        self.quota = gate.quotas[address]
        welcome = gate.per_address.enter(address)
        if not welcome and not origins.is_trusted(self.peer, gate.settings):
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._gate.connections.discard(self)
        self._gate.activity.end()
        self._gate.per_address.leave(origins.client_address(self.peer, "", self._gate.settings))
        self._backlog, self.owes_pong = b"", False
        self.quota.reads.run(partial(super().connection_lost, exc))

    def eof_received(self) -> None:
        """The transport now closes, and `connection_lost` does the rest in its turn."""

    def check_alive(self) -> None:
        """Ping a socket that has been silent since the last check, and drop it at the next."""
        self._silent_checks += 1
        if self._silent_checks > 2:
            self.transport.abort()
        elif self._silent_checks == 2:
            self.ping_now()

    def ping_now(self) -> bool:
        """Send a ping, and say whether there was an open socket to send it on."""
        if self.state is not OPEN or self.transport.is_closing():
            return False
        if not self.owes_pong:
            self.owes_pong = True
            self.protocol.send_ping(b"")
            self.send_data()
        return True

    def data_received(self, data: bytes) -> None:
        self._silent_checks, self.owes_pong = 0, False
        if self.protocol.state is not OPEN:
            self._opening += data[: 24 - len(self._opening)]
            data, self._unread = data[: max(0, self._unread)], self._unread - len(data)
        queued = bool(self._backlog)
        self._backlog += data
        if not queued:
            self.quota.reads.run(self._parse_slice)
        if self._backlog:
            self._held = True
            self.transport.pause_reading()

    def _parse_slice(self) -> None:
        data, self._backlog = self._backlog[:_SLICE_BYTES], self._backlog[_SLICE_BYTES:]
        if data:
            super().data_received(data)
        if self._backlog:
            self.quota.reads.run(self._parse_slice)
        elif self._unread < 0:
            self._cut_off()
        elif self._held:
            self._held = False
            if not self.has_many_unread:
                self.transport.resume_reading()

    def _cut_off(self) -> None:
        """End a connection that has sent too much before finishing its handshake."""
        if self.request is None and self.protocol.handshake_exc is None:
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too large.")
        self.transport.pause_reading()
        self.abort_soon()

    def send_data(self) -> None:
        """Send what is waiting, with an HTTP error first if the request could not be parsed.

        The library would only hang up, and a proxy would blame the node for that.
        """
        if self.request is None and isinstance(self.protocol.handshake_exc, InvalidMessage):
            if _OTHER_METHOD.match(self._opening):
                self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
            else:
                self._refuse(
                    HTTPStatus.BAD_REQUEST, "A request must be HTTP/1, in ASCII, with no body."
                )
        super().send_data()

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        if self._refused or self.transport.is_closing():
            return
        self._refused = True
        response = self.protocol.reject(status, f"{message}\n")
        response.headers["Allow"] = "GET, HEAD"
        if self._opening.startswith(b"HEAD "):
            response.body = b""
        self.transport.write(response.serialize())

    def process_event(self, event: Event) -> None:
        """Count every frame, as a flood of pings or fragments never becomes a message."""
        if self._frames is None or self._frames.spend():
            super().process_event(event)
        elif self.protocol.state is OPEN:
            metrics.REFUSALS.labels("too_fast").inc()
            self.protocol.send_text(encode(Error("too_fast", "Too many messages a second.")))
            self.protocol.fail(CloseCode.POLICY_VIOLATION, "too_fast")
            self.send_data()
