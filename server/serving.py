"""Starting and stopping the server."""

import asyncio
import errno
import logging
import signal
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Final, cast

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request
from websockets.protocol import State

from server.backup import starting
from server.backup.schedule import Schedule
from server.handlers.conversation import Conversations
from server.http.api import Api
from server.http.assets import Assets
from server.http.router import Router
from server.net import addresses
from server.net.gate import Gate
from server.net.limits import Quotas
from server.net.origins import header
from server.net.sockets import Sockets
from server.operator import overview
from server.process import garbage, metrics
from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.settings import BadSetting, Settings
from server.share import installed, interruptions
from server.share.sharing import Sharing, behind_a_tunnel
from server.store import open_store
from server.upkeep.sweep import keep_sweeping

STOPPING_SECONDS: Final = 3
LISTENER_CHECK_SECONDS: Final = 1

logger = logging.getLogger("four_colors")

# The library reports every port probe and broken client, with a traceback. None is our fault.
_socket_logger = logging.getLogger("four_colors.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class Service:
    """A node behind its port."""

    server: Server

    def __init__(self, node: Node, settings: Settings) -> None:
        self.node, self.settings, self.port = node, settings, settings.port
        self.gate = Gate(settings, Quotas(settings))
        assets = Assets()
        viewers: set[Viewer] = set()
        self._shared_address = ""
        self._conversations = Conversations(node, settings, viewers, assets.version)
        results, orders = self._conversations.results, self._conversations.orders
        api = Api(node.store, settings, self.link_base, results, orders.notice)
        self._router = Router(node.store, settings, self.gate.quotas, assets, api)
        self._sockets = Sockets(settings, self.link_base, viewers, self._conversations.run)
        metrics.SOCKETS.set_function(lambda: len(self._sockets.viewers))
        metrics.TABLES.set_function(
            lambda: sum(r.kind.name == "table" for r in node.rooms.values())
        )

    async def listen(self) -> None:
        host, port = self.settings.host, self.port
        try:
            self.server = await serve(
                self._sockets.serve,
                host or None,
                port,
                process_request=self._router.answer,
                create_connection=cast(type[ServerConnection], self.gate),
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
        self.port = min(self.server.sockets, key=lambda socket: socket.family).getsockname()[1]

    async def start(self) -> None:
        await self.listen()
        for loop in (self.gate.keep_alive, self._keep_listening, *self._conversations.loops):
            self.node.keep_running(loop)
        if self.settings.operator_password:
            self.node.keep_running(
                lambda: overview.keep_posting(self.node.store, self._sockets.viewers)
            )

    async def stop(self) -> None:
        """Clients are told to reconnect, which takes them to another node if there is one."""
        self.node.stopping = True
        self.server.close(close_connections=False)
        for connection in list(self.gate.connections):
            if connection.state is State.CONNECTING:
                connection.transport.abort()
        self._sockets.ask_all_to_reconnect()
        with suppress(TimeoutError):
            async with asyncio.timeout(STOPPING_SECONDS):
                await self.server.wait_closed()

    def link_base(self, request: Request) -> str | None:
        host = header(request, "Host")
        return self._shared_address or addresses.link_base(self.settings, host, self.port)

    def use_address(self, address: str) -> None:
        """Put a tunnel's address in every invitation, on the pages that are open too."""
        self._shared_address = address
        for viewer in self._sockets.viewers:
            viewer.link_base = address
        for room in self.node.rooms.values():
            room.audience.start_over(room.state, self.node.store.now())

    async def wait_for_the_cut_off(self) -> None:
        await interruptions.interrupt_games(self.node, self._conversations.table_kind)

    async def _keep_listening(self) -> None:
        """On Windows, asyncio closes a listening socket when one accept fails."""
        while not self.node.stopping:
            sockets = self.server.sockets
            if not sockets or any(socket.fileno() < 0 for socket in sockets):
                self.server.close(close_connections=False)
                await asyncio.sleep(0)  # for the other sockets to close
                with suppress(BadSetting):  # it is tried again
                    await self.listen()
                    logger.warning("the port had closed, and is open again")
            await asyncio.sleep(LISTENER_CHECK_SECONDS)


@asynccontextmanager
async def running(settings: Settings, version: str = "unknown") -> AsyncIterator[Service]:
    with starting.naming_the_way_back(settings):
        is_new = await starting.prepare(settings)
        store = await open_store(settings)
    store.backups = schedule = Schedule(store, settings, version, is_new=is_new)
    metrics.report_hosting(schedule.hosting)
    node = Node(store)
    try:
        service = Service(node, settings)
        await service.start()
        node.keep_running(schedule.keep_backing_up)
        node.keep_running(lambda: keep_sweeping(store, settings, node.follow_system_clock))
        node.keep_running(store.health.watch)
        node.keep_running(metrics.watch_the_loop)
        logger.info("started", extra={"node": store.node, "port": service.port})
        try:
            yield service
        finally:
            logger.info("stopping")
            await service.stop()
    finally:
        await node.stop()
        await store.close()


async def serve_until_stopped(settings: Settings, version: str) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    tunnels = installed.tunnels(settings.share) if settings.share else []
    settings = behind_a_tunnel(settings) if tunnels else settings
    async with running(settings, version) as service:
        node, connections = service.node, service.gate.connections
        node.keep_running(garbage.collect_the_new)
        node.keep_running(lambda: garbage.collect_any_leak(connections, node.rooms))

        def greet(shared_address: str = "") -> None:
            _say(addresses.greeting(settings, service.port, shared_address))

        if tunnels:
            await _until(stop, Sharing(service, greet, _say).run(tunnels))
        else:
            greet()
            await stop.wait()


def _say(text: str) -> None:
    print(text, flush=True)


async def _until(stop: asyncio.Event, work: Coroutine[None, None, None]) -> None:
    """Run `work` until `stop` is set. If it fails sooner, raise its error."""
    tasks = [asyncio.create_task(work), asyncio.create_task(stop.wait())]
    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
