"""This keeps the open WebSockets. Each gets a conversation, if its address has room for it."""

import asyncio
from collections.abc import Awaitable, Callable

from websockets.frames import CloseCode
from websockets.http11 import Request

from server.rooms.viewer import FrameBatch, Viewer
from server.settings import Settings
from server.web.addresses import LinkBase
from server.web.gate import Connection, drop_the_dead
from server.web.limits.quotas import Quota
from server.web.origins import client_address, header, origin_allowed


class Sockets:
    """This makes a viewer of each new WebSocket, and counts the sockets of each address."""

    def __init__(
        self,
        settings: Settings,
        link_base: LinkBase,
        viewers: set[Viewer],
        converse: Callable[[Viewer, Quota, bool], Awaitable[None]],
    ) -> None:
        self._settings, self._link_base = settings, link_base
        self.viewers, self._converse = viewers, converse
        self._batch = FrameBatch()
        self._by_address: dict[str, set[Connection]] = {}
        self._ping_checks: dict[str, asyncio.Task[None]] = {}

    async def serve(self, socket: Connection, request: Request) -> None:
        """Look after one WebSocket, from the end of its handshake until it closes."""
        settings, quota = self._settings, socket.quota
        address = client_address(socket.peer, header(request, "X-Forwarded-For"), settings)
        link_base = self._link_base(request)
        viewer = Viewer(socket, quota.account, self._batch, settings.max_queued_bytes, link_base)
        same_site = origin_allowed(request, socket.peer, settings, only_our_own=True)
        request.headers.clear()  # the parser keeps the request for as long as the socket is open
        self.viewers.add(viewer)
        try:
            if await self._has_room(address, viewer):
                self._by_address.setdefault(address, set()).add(socket)
            else:
                viewer.refuse_and_close("too_many_sockets", "Your network has too many games open.")
            await self._converse(viewer, quota, same_site)
        finally:
            self.viewers.discard(viewer)
            self._by_address.get(address, set()).discard(socket)
            if not self._by_address.get(address):
                self._by_address.pop(address, None)

    def ask_all_to_reconnect(self) -> None:
        for viewer in self.viewers:
            viewer.close(CloseCode.SERVICE_RESTART)

    async def _has_room(self, address: str, viewer: Viewer) -> bool:
        """Say whether this address may open another socket, once its dead ones are dropped."""

        def in_use() -> list[Connection]:
            return [s for s in self._by_address.get(address, ()) if not s.transport.is_closing()]

        limit, checks = self._settings.sockets_per_address, self._ping_checks
        if self._settings.unlimited or len(self._by_address.get(address, ())) < limit:
            return True
        if address not in checks:  # those who arrive together share one
            checks[address] = asyncio.create_task(drop_the_dead(in_use()))
            checks[address].add_done_callback(lambda _: checks.pop(address))
        await checks[address]
        await viewer.turn()
        return len(in_use()) < limit
