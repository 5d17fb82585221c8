"""The web server listens on the port, keeps it open, and stops without losing anybody."""

import asyncio
import errno
import logging
import sys
from contextlib import suppress
from functools import partial
from typing import Final

from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.protocol import State

from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.settings import BadSetting, Settings
from server.web import addresses
from server.web.gate import Connection, Gate
from server.web.http.router import Router
from server.web.limits.quotas import Quotas
from server.web.origins import header
from server.web.sockets import Sockets

REQUEST_SECONDS: Final = 10  # to send a request and, unless it is upgraded, to read the answer
STOPPING_SECONDS: Final = 3
LISTENER_CHECK_SECONDS: Final = 1 if sys.platform == "win32" else 60

logger = logging.getLogger("four_colors")


class WebServer:
    """This is a node's port. It hands each request to a router, and each WebSocket to `Sockets`.

    Those two come with `start`, because what they are made of needs `viewers` and `link_base`.
    """

    server: asyncio.Server

    def __init__(self, node: Node, settings: Settings) -> None:
        self.port = settings.port  # once it listens, the one that the system chose for port 0
        self.gate = Gate(settings, Quotas(settings))
        self.viewers: set[Viewer] = set()
        self._node, self._settings = node, settings
        self._shared_address = ""
        self._tasks: set[asyncio.Task[None]] = set()  # one for each connection

    async def start(self, router: Router, sockets: Sockets) -> None:
        self._router, self._sockets = router, sockets
        await self._listen()

    async def stop(self) -> None:
        """Close the port, and tell clients to reconnect, which may take them to another node."""
        self._node.stopping = True
        self.server.close()
        for connection in list(self.gate.connections):
            if connection.state is State.CONNECTING:
                connection.transport.abort()
        self._sockets.ask_all_to_reconnect()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=STOPPING_SECONDS)

    def link_base(self, request: Request) -> str | None:
        """Give the start of a link to pass on, or None if the page's own address will do."""
        host = header(request, "Host")
        return self._shared_address or addresses.link_base(self._settings, host, self.port)

    def use_address(self, address: str) -> None:
        """Put a tunnel's address in every invitation, on the pages that are open too."""
        self._shared_address = address
        for viewer in self.viewers:
            viewer.link_base = address
        for room in self._node.rooms.values():
            room.audience.start_over(room.state, self._node.store.now())

    async def keep_listening(self) -> None:
        """Open the port again if it closes, as it does on Windows when one accept fails."""
        while not self._node.stopping:
            sockets = self.server.sockets
            if not sockets or any(socket.fileno() < 0 for socket in sockets):
                self.server.close()
                await asyncio.sleep(0)  # for the other sockets to close
                with suppress(BadSetting):  # it is tried again
                    await self._listen()
                    logger.warning("the port had closed, and is open again")
            await asyncio.sleep(LISTENER_CHECK_SECONDS)

    async def _listen(self) -> None:
        host, port = self._settings.host, self.port
        connect = partial(self.gate, self._opened, self._settings.max_frame_bytes)
        loop = asyncio.get_running_loop()
        try:
            self.server = await loop.create_server(connect, host or None, port, backlog=4096)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise BadSetting(f"port {port} is in use: choose another with --port") from None
            raise BadSetting(f"cannot listen on --host {host!r} --port {port}: {error}") from None
        self.port = min(self.server.sockets, key=lambda socket: socket.family).getsockname()[1]

    def _opened(self, connection: Connection) -> None:
        self._tasks.add(asyncio.create_task(self._attend(connection)))

    async def _attend(self, connection: Connection) -> None:
        """Look after one connection, from its first byte to its last."""
        try:
            if request := await self._answer_request(connection):
                await self._sockets.serve(connection, request)
        except Exception:
            logger.exception("connection failed")
            connection.close(CloseCode.INTERNAL_ERROR)
        finally:
            self._tasks.discard(asyncio.current_task())
            if connection in self.gate.connections:  # asyncio cannot abort one that has ended
                connection.transport.abort()

    async def _answer_request(self, connection: Connection) -> Request | None:
        """Answer a connection's one request, and give it back if it has opened a WebSocket."""
        with suppress(TimeoutError):
            async with asyncio.timeout(REQUEST_SECONDS):
                if not (request := await connection.read_request()):
                    return None
                response = await self._router.answer(connection, request)
                if self._node.stopping:  # it came too late to be told to reconnect
                    return None
                connection.respond(response or connection.protocol.accept(request))
                if connection.state is State.OPEN:
                    return request
                await connection.wait_closed()
        return None
