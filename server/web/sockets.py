"""This keeps the open WebSockets. Each gets a conversation, if its address has room for it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final, NamedTuple

from websockets.frames import CloseCode
from websockets.http11 import Request

from server.rooms.viewer import FrameBatch, Viewer
from server.settings import Settings
from server.web.addresses import LinkBase
from server.web.caller import Caller
from server.web.gate import Connection, drop_the_dead
from server.web.origins import client_address, header, origin_allowed

_WATCHERS_A_SOCKET: Final = 2


class _Share(NamedTuple):
    """Sockets that only watch are counted apart, so open home pages keep nobody from a table."""

    address: str
    only_watch: bool


class Sockets:
    """This makes a viewer of each new WebSocket, and counts the sockets of each address."""

    def __init__(
        self,
        settings: Settings,
        link_base: LinkBase,
        viewers: set[Viewer],
        converse: Callable[[Caller], Awaitable[None]],
    ) -> None:
        self._settings, self._link_base = settings, link_base
        self.viewers, self._converse = viewers, converse
        self._batch = FrameBatch()
        self._by_share: dict[_Share, set[Connection]] = {}
        self._ping_checks: dict[_Share, asyncio.Task[None]] = {}

    async def serve(self, socket: Connection, request: Request) -> None:
        """Look after one WebSocket, from the end of its handshake until it closes."""
        settings, quota = self._settings, socket.quota
        address = client_address(socket.peer, header(request, "X-Forwarded-For"), settings)
        share = _Share(address, only_watch=request.path == "/ws?watch")
        link_base = self._link_base(request)
        viewer = Viewer(socket, quota.account, self._batch, settings.max_queued_bytes, link_base)
        same_site = origin_allowed(request, socket.peer, settings, only_our_own=True)
        request.headers.clear()  # the parser keeps the request for as long as the socket is open
        self.viewers.add(viewer)
        try:
            if await self._has_room(share, viewer):
                self._by_share.setdefault(share, set()).add(socket)
            else:
                viewer.refuse_and_close("too_many_sockets", "Your network has too many games open.")
            await self._converse(Caller(viewer, quota, same_site, only_watch=share.only_watch))
        finally:
            self.viewers.discard(viewer)
            self._by_share.get(share, set()).discard(socket)
            if not self._by_share.get(share):
                self._by_share.pop(share, None)

    def ask_all_to_reconnect(self) -> None:
        for viewer in self.viewers:
            viewer.close(CloseCode.SERVICE_RESTART)

    async def _has_room(self, share: _Share, viewer: Viewer) -> bool:
        """Say whether this address may open another socket, once its dead ones are dropped."""

        def in_use() -> list[Connection]:
            return [s for s in self._by_share.get(share, ()) if not s.transport.is_closing()]

        limit, checks = self._settings.sockets_per_address, self._ping_checks
        limit *= _WATCHERS_A_SOCKET if share.only_watch else 1
        if self._settings.unlimited or len(self._by_share.get(share, ())) < limit:
            return True
        if share not in checks:  # those who arrive together share one
            checks[share] = asyncio.create_task(drop_the_dead(in_use()))
            checks[share].add_done_callback(lambda _: checks.pop(share))
        await checks[share]
        await viewer.turn()
        return len(in_use()) < limit
