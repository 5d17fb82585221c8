"""Starting and stopping the server."""

import asyncio
import errno
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode

from server import addresses
from server.conversation import Conversation
from server.guest import Guest
from server.node import Node
from server.settings import BadSetting, Settings
from server.store import open_store
from server.web import Web, header

STOPPING_SECONDS: Final = 3

# The library reports every port probe and broken client, with a traceback. None is our fault.
_socket_logger = logging.getLogger("four_colors.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class Service:
    """A node behind its port."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.port = node.settings.port
        self._guests: set[Guest] = set()

    async def listen(self) -> Server:
        settings = self.node.settings
        try:
            server = await serve(
                self._converse,
                settings.host or None,
                settings.port,
                process_request=Web(self.node).answer,
                compression=None,
                max_size=settings.max_frame_bytes,
                server_header=None,
                logger=_socket_logger,
                backlog=4096,
            )
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise BadSetting(
                    f"port {settings.port} is in use: choose another with --port"
                ) from None
            raise BadSetting(
                f"cannot listen on --host {settings.host!r} --port {settings.port}: {error}"
            ) from None
        self.port = min(server.sockets, key=lambda socket: socket.family).getsockname()[1]
        return server

    async def stop(self, server: Server) -> None:
        self.node.stopping = True
        server.close(close_connections=False)
        for guest in self._guests:
            guest.close(CloseCode.SERVICE_RESTART)
        with suppress(TimeoutError):
            async with asyncio.timeout(STOPPING_SECONDS):
                await server.wait_closed()

    def greeting(self) -> str:
        settings = self.node.settings
        anywhere = settings.host in ("", "0.0.0.0", "::")
        lines = ["Four Colors is ready. Ctrl-C stops it."]
        lines.append(
            f"  You:      {addresses.url('localhost' if anywhere else settings.host, self.port)}"
        )
        friends = settings.public_url or addresses.lan_url(settings.host, self.port)
        lines.append(
            f"  Friends:  {friends or 'none: this server cannot be reached from other machines'}"
        )
        return "\n".join(lines)

    async def _converse(self, socket: ServerConnection) -> None:
        guest = Guest(socket, self.node.settings.max_queued_bytes, self._link_base(socket))
        self._guests.add(guest)
        try:
            await Conversation(self.node, guest).run()
        finally:
            self._guests.discard(guest)

    def _link_base(self, socket: ServerConnection) -> str | None:
        settings = self.node.settings
        if settings.public_url:
            return settings.public_url
        if socket.request and addresses.opened_locally(header(socket.request, "Host")):
            return addresses.lan_url(settings.host, self.port)
        return None


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Service]:
    store = await open_store(settings.store)
    node = Node(settings, store)
    try:
        service = Service(node)
        server = await service.listen()
        node.spawn(node.sweep())
        try:
            yield service
        finally:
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
        print(service.greeting(), flush=True)
        await stop.wait()
