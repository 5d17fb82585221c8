"""Starting and stopping the server."""

import asyncio
import errno
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final, cast

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.protocol import State

from server import addresses, metrics
from server.conversation import Conversation
from server.gate import Connection, Gate
from server.guest import Guest
from server.limits import Headcount, Visitors
from server.node import Node
from server.origins import client_address, header
from server.settings import BadSetting, Settings
from server.store import open_store
from server.web import Web

STOPPING_SECONDS: Final = 3

logger = logging.getLogger("four_colors")

# The library reports every port probe and broken client, with a traceback. None is our fault.
_socket_logger = logging.getLogger("four_colors.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class Service:
    """A node behind its port."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.settings = settings = node.settings
        self.port = settings.port
        self._guests: set[Guest] = set()
        self._gate = Gate(settings)
        self._visitors = Visitors(settings)
        self._sockets = Headcount(None if settings.unlimited else settings.sockets_per_address)
        metrics.SOCKETS.set_function(lambda: len(self._guests))
        metrics.TABLES.set_function(lambda: len(node.rooms))

    async def listen(self) -> Server:
        host, port = self.settings.host, self.settings.port
        try:
            server = await serve(
                self._converse,
                host or None,
                port,
                process_request=Web(self.node, self._visitors, self.link_base).answer,
                create_connection=cast(type[ServerConnection], self._gate),
                compression=None,
                ping_interval=None,  # the gate does this
                max_size=self.settings.max_frame_bytes,
                server_header=None,
                logger=_socket_logger,
                backlog=4096,
            )
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise BadSetting(f"port {port} is in use: choose another with --port") from None
            raise BadSetting(f"cannot listen on --host {host!r} --port {port}: {error}") from None
        self.node.spawn(self._gate.keep_alive())
        self.port = min(server.sockets, key=lambda socket: socket.family).getsockname()[1]
        return server

    async def stop(self, server: Server) -> None:
        """Clients are told to reconnect, which takes them to another node if there is one."""
        self.node.stopping = True
        server.close(close_connections=False)
        for connection in list(self._gate.connections):
            if connection.state is State.CONNECTING:
                connection.transport.abort()
        for guest in self._guests:
            guest.close(CloseCode.SERVICE_RESTART)
        with suppress(TimeoutError):
            async with asyncio.timeout(STOPPING_SECONDS):
                await server.wait_closed()

    def link_base(self, request: Request) -> str | None:
        return addresses.link_base(self.settings, header(request, "Host"), self.port)

    async def _converse(self, socket: ServerConnection) -> None:
        assert isinstance(socket, Connection)
        assert socket.request
        settings = self.settings
        address = client_address(socket.peer, header(socket.request, "X-Forwarded-For"), settings)
        link_base = self.link_base(socket.request)
        guest = Guest(socket, settings.max_queued_bytes, link_base)
        socket.forget_handshake()
        self._guests.add(guest)
        if not self._sockets.enter(address):
            guest.turn_away("too_many_sockets", "Your network has too many games open.")
        try:
            await Conversation(self.node, guest, self._visitors[address]).run()
        finally:
            self._sockets.leave(address)
            self._guests.discard(guest)


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Service]:
    store = await open_store(settings)
    node = Node(settings, store)
    try:
        service = Service(node)
        server = await service.listen()
        node.spawn(node.sweep())
        node.spawn(metrics.watch_the_loop())
        logger.info("started", extra={"node": store.node, "port": service.port})
        try:
            yield service
        finally:
            logger.info("stopping")
            await service.stop(server)
    finally:
        await node.stop()
        await store.close()


async def serve_until_stopped(settings: Settings) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with running(settings) as service:
        print(addresses.greeting(settings, service.port), flush=True)
        await stop.wait()
