"""A viewer is one socket, as a room sees it. Nothing here ever waits for the client."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any, Final, Protocol

import msgspec
from websockets.frames import CloseCode, Frame, Opcode

from protocol.messages import Error, Message
from server.process import metrics
from server.store.meter import Payer

encode: Final = msgspec.json.Encoder().encode


def framed(message: Message) -> bytes:
    """Encode a message as a WebSocket text frame, which can be written to any number of sockets.

    That works because a server's frames have no mask, and compression is off. The library's
    `broadcast` would build the frame again for each socket.
    """
    return Frame(Opcode.TEXT, encode(message)).serialize(mask=False)


class Socket(Protocol):
    """This is a WebSocket whose handshake is done."""

    transport: asyncio.Transport

    @property
    def close_code(self) -> int | None:
        """Give the code that the client closed with, once the connection has ended."""

    async def receive(self) -> bytes | None:
        """Wait for the next message. Give None once the connection has ended."""

    def close(self, code: CloseCode, reason: str) -> None:
        """Begin to close. A client that does not answer in time is cut off."""


class Network(Payer, Protocol):
    """This is the address that a socket comes from, with the limits that its sockets share."""

    def turn(self) -> Awaitable[None]:
        """Wait until this address's turn comes, so that a busy one cannot hold up the others."""

    def may_queue(self, transport: asyncio.Transport) -> bool:
        """Say whether the address may keep more than the usual bytes waiting on this socket."""


@dataclass(slots=True, eq=False, repr=False)
class Viewer:
    """This is one client's socket, with who is behind it and what they were last sent.

    Sending never blocks. A client that lets too much go unread is cut off instead.
    """

    socket: Socket
    network: Network
    _batch: "FrameBatch"
    _max_queued: int
    link_base: str | None
    token: str = ""
    player: str = ""
    generation: int = 0  # which of that player's tokens `token` is
    source: str = ""  # it stands for their address
    looking: bool = True
    watching: bool = False  # it has sent `watch_players`
    own: Any = None  # their own part of the view, as last sent
    closing: bool = False
    _whole_bytes: int = 0
    transport: asyncio.Transport = field(init=False)

    def __post_init__(self) -> None:
        self.transport = self.socket.transport

    @property
    def said_goodbye(self) -> bool:
        """Whether the client closed the socket because it was done. A sleeping phone does not."""
        return self.socket.close_code == CloseCode.NORMAL_CLOSURE

    def turn(self) -> Awaitable[None]:
        """Await this before any work that this viewer causes."""
        return self.network.turn()

    def may_queue(self, size: int) -> bool:
        """Say whether this much may wait to be read. One large message can pass the usual bound."""
        if size <= self._max_queued:
            return True
        return size <= self._max_queued + self._whole_bytes and self.network.may_queue(
            self.transport
        )

    def send(self, message: Message) -> None:
        self.write(framed(message))

    def send_whole(self, message: Message) -> None:
        """Send a message that may be large, such as a welcome.

        Its size is allowed on top of the usual bound, or it would look like a client that has
        stopped reading.
        """
        frame = framed(message)
        self._whole_bytes = len(frame)
        self.write(frame)

    def refuse(self, code: str, message: str, detail: str | None = None) -> None:
        """Send an error, and count it in the metrics."""
        metrics.REFUSALS.labels(code).inc()
        self.send(Error(code, message, detail))

    def refuse_and_close(self, code: str, message: str) -> None:
        self.refuse(code, message)
        self.close(CloseCode.POLICY_VIOLATION, code)

    def write(self, frame: bytes) -> None:
        """Queue a frame that `framed` has made. It is dropped if the socket is being closed."""
        if not self.closing:
            self._batch.add(self, frame)

    def close(self, code: CloseCode, reason: str = "") -> None:
        """Begin to close the socket. Frames that were queued before this are sent first."""
        if not self.closing:
            self.closing = True
            asyncio.get_running_loop().call_soon(self.socket.close, code, reason)


class FrameBatch:
    """This holds the frames for all sockets until the event loop's next turn.

    System calls cost less in a row than between moves.
    """

    def __init__(self) -> None:
        self._frames: list[tuple[Viewer, bytes]] = []

    def add(self, viewer: Viewer, frame: bytes) -> None:
        if not self._frames:
            asyncio.get_running_loop().call_soon(self._send_all)
        self._frames.append((viewer, frame))

    def _send_all(self) -> None:
        """Write every frame, and cut off each client that now has too much waiting."""
        frames, self._frames = self._frames, []
        for viewer, frame in frames:
            transport = viewer.transport
            if transport.is_closing():
                continue
            try:
                transport.write(frame)
            except RuntimeError:  # the library has ended the stream; asking it first is costly
                continue
            if (queued := transport.get_write_buffer_size()) and not viewer.may_queue(queued):
                metrics.REFUSALS.labels("too_slow").inc()
                transport.abort()  # it gets a whole view when it returns
