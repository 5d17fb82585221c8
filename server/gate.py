"""The limits that must act below the level of messages, before a flood is even parsed."""

import asyncio
import socket
from contextlib import suppress
from typing import Any, Final

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode
from websockets.protocol import Event, State

from protocol.messages import Error
from server import metrics, origins
from server.guest import CLOSING_SECONDS, encode
from server.limits import Allowance, Headcount
from server.settings import Settings

BURST_SECONDS: Final = 3
KEEP_ALIVE_SECONDS = 15.0
_SWEEP_STEPS: Final = 20
_SLICE_BYTES: Final = 2048
_REQUEST_BYTES: Final = 65_536
_KERNEL_BUFFER_BYTES: Final = (
    65_536  # left alone, it grows to megabytes for a client that never reads
)
_CONNECTIONS_A_SOCKET: Final = 8  # a browser also opens six at a time for the page's files


class Gate:
    """Makes the server's connections, and knows all of them, greeted or not."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.connections: set[Connection] = set()
        limit = settings.sockets_per_address * _CONNECTIONS_A_SOCKET
        self.headcount = Headcount(None if settings.unlimited else limit)

    def __call__(self, *arguments: Any, **options: Any) -> "Connection":
        return Connection(self, *arguments, **options)

    async def keep_alive(self) -> None:
        """One even sweep, where the library would run a task for each socket."""
        while True:
            connections = list(self.connections)
            for start in range(_SWEEP_STEPS):
                await asyncio.sleep(KEEP_ALIVE_SECONDS / _SWEEP_STEPS)
                for connection in connections[start::_SWEEP_STEPS]:
                    connection.check_pulse()


class Connection(ServerConnection):
    def __init__(self, gate: Gate, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        rate = gate.settings.messages_per_second
        self.peer = ""
        self._silent_sweeps = 0
        self._gate = gate
        self._frames = (
            None if gate.settings.unlimited else Allowance(rate * BURST_SECONDS, BURST_SECONDS)
        )
        self._unread = _REQUEST_BYTES  # how much more may come before the handshake is done

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        gate = self._gate
        self.peer = (transport.get_extra_info("peername") or [""])[0]
        gate.connections.add(self)
        with suppress(OSError):
            raw = transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)
        welcome = gate.headcount.enter(origins.client_address(self.peer, "", gate.settings))
        if not welcome and not origins.is_trusted(self.peer, gate.settings):
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._gate.connections.discard(self)
        self._gate.headcount.leave(origins.client_address(self.peer, "", self._gate.settings))
        super().connection_lost(exc)

    def forget_handshake(self) -> None:
        """Its headers would otherwise be a fifth of a socket's memory."""
        for message in (self.request, self.response):
            if message:
                message.headers.clear()

    def check_pulse(self) -> None:
        """Ping a socket that has been silent for a whole sweep, and drop it after another."""
        self._silent_sweeps += 1
        if self._silent_sweeps > 2:
            self.transport.abort()
        elif (
            self._silent_sweeps == 2
            and self.state is State.OPEN
            and not self.transport.is_closing()
        ):
            self.protocol.send_ping(b"")
            self.send_data()

    def data_received(self, data: bytes) -> None:
        self._silent_sweeps = 0
        if self.protocol.state is not State.OPEN:
            self._unread -= len(data)
            if self._unread < 0:
                self.transport.pause_reading()
                self.loop.call_later(CLOSING_SECONDS, self.transport.abort)
                return
        if len(data) <= _SLICE_BYTES:
            super().data_received(data)
            return
        for start in range(0, len(data), _SLICE_BYTES):
            super().data_received(data[start : start + _SLICE_BYTES])

    def process_event(self, event: Event) -> None:
        """Every frame counts: a flood of pings or fragments never becomes a message."""
        if self._frames is None or self._frames.spend():
            super().process_event(event)
        elif self.protocol.state is State.OPEN:
            metrics.REFUSALS.labels("too_fast").inc()
            self.protocol.send_text(encode(Error("too_fast", "Too many messages a second.")))
            self.protocol.fail(CloseCode.POLICY_VIOLATION, "too_fast")
            self.send_data()
            self.loop.call_later(CLOSING_SECONDS, self.transport.abort)
