"""The web server listens on the port, keeps it open, and stops without losing anybody."""

import asyncio
import errno
import logging
import sys
from contextlib import suppress
from typing import Final, cast

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request
from websockets.protocol import State

from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.settings import BadSetting, Settings
from server.web import addresses
from server.web.gate import Gate
from server.web.http.router import Router
from server.web.limits.quotas import Quotas
from server.web.origins import header
from server.web.sockets import Sockets

STOPPING_SECONDS: Final = 3
LISTENER_CHECK_SECONDS: Final = 1 if sys.platform == "win32" else 60

logger = logging.getLogger("four_colors")

# The library reports every port probe and broken client, with a traceback. None is our fault.
_socket_logger = logging.getLogger("four_colors.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class WebServer:
    """This is a node's port. It hands each request to a router, and each WebSocket to `Sockets`.

    Those two come with `start`, because what they are made of needs `viewers` and `link_base`.
    """

    server: Server

    def __init__(self, node: Node, settings: Settings) -> None:
        self.port = settings.port  # once it listens, the one that the system chose for port 0
        self.gate = Gate(settings, Quotas(settings))
        self.viewers: set[Viewer] = set()
        self._node, self._settings = node, settings
        self._shared_address = ""

    async def start(self, router: Router, sockets: Sockets) -> None:
        self._router, self._sockets = router, sockets
        await self._listen()

    async def stop(self) -> None:
        """Close the port, and tell clients to reconnect, which may take them to another node."""
        self._node.stopping = True
        self.server.close(close_connections=False)
        for connection in list(self.gate.connections):
            if connection.state is State.CONNECTING:
                connection.transport.abort()
        self._sockets.ask_all_to_reconnect()
        with suppress(TimeoutError):
            async with asyncio.timeout(STOPPING_SECONDS):
                await self.server.wait_closed()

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
                self.server.close(close_connections=False)
                await asyncio.sleep(0)  # for the other sockets to close
                with suppress(BadSetting):  # it is tried again
                    await self._listen()
                    logger.warning("the port had closed, and is open again")
            await asyncio.sleep(LISTENER_CHECK_SECONDS)

    async def _listen(self) -> None:
        host, port = self._settings.host, self.port
        try:
            self.server = await serve(
                self._sockets.serve,
                host or None,
                port,
                process_request=self._router.answer,
                create_connection=cast(type[ServerConnection], self.gate),
                compression=None,
                ping_interval=None,  # the gate does this
                max_size=self._settings.max_frame_bytes,
                server_header=None,
                logger=_socket_logger,
                backlog=4096,
            )
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise BadSetting(f"port {port} is in use: choose another with --port") from None
            raise BadSetting(f"cannot listen on --host {host!r} --port {port}: {error}") from None
        self.port = min(self.server.sockets, key=lambda socket: socket.family).getsockname()[1]
