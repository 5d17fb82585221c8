"""The open WebSockets: each gets a conversation, if its address has room for it."""

import asyncio

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode

from server.net.addresses import LinkBase
from server.net.clubs import Clubs
from server.net.conversation import Conversation, Handlers
from server.net.gate import Connection, drop_the_dead
from server.net.moderation import Moderation
from server.net.origins import client_address, header, origin_allowed
from server.net.players import Players
from server.net.tables import Tables
from server.operator.orders import Orders
from server.rooms.guest import Guest
from server.rooms.node import Node
from server.settings import Settings


class Sockets:
    def __init__(
        self, node: Node, settings: Settings, link_base: LinkBase, page_version: str
    ) -> None:
        self.guests: set[Guest] = set()
        self._settings, self._link_base = settings, link_base
        tables = Tables(node, settings)
        clubs, players = Clubs(node, settings, tables), Players(node.store, settings)
        orders = Orders(node, tables.kind, clubs.kind, self.guests)
        self.handlers = Handlers(
            node.store,
            tables,
            clubs,
            players,
            Moderation(node.store, settings),
            orders,
            page_version,
        )
        self._by_address: dict[str, set[Connection]] = {}
        self._ping_checks: dict[str, asyncio.Task[None]] = {}

    async def converse(self, socket: ServerConnection) -> None:
        assert isinstance(socket, Connection)
        assert socket.request
        settings, quota = self._settings, socket.quota
        address = client_address(socket.peer, header(socket.request, "X-Forwarded-For"), settings)
        link_base = self._link_base(socket.request)
        guest = Guest(socket, quota.commands.turn, settings.max_queued_bytes, link_base)
        same_site = origin_allowed(socket.request, socket.peer, settings, only_our_own=True)
        socket.forget_handshake()
        self.guests.add(guest)
        try:
            if await self._has_room(address, guest):
                self._by_address.setdefault(address, set()).add(socket)
            else:
                guest.turn_away("too_many_sockets", "Your network has too many games open.")
            await Conversation(self.handlers, guest, quota, same_site).run(settings.join_seconds)
        finally:
            self.guests.discard(guest)
            self._by_address.get(address, set()).discard(socket)
            if not self._by_address.get(address):
                self._by_address.pop(address, None)

    def ask_all_to_reconnect(self) -> None:
        for guest in self.guests:
            guest.close(CloseCode.SERVICE_RESTART)

    async def _has_room(self, address: str, guest: Guest) -> bool:
        def in_use() -> list[Connection]:
            return [s for s in self._by_address.get(address, ()) if not s.transport.is_closing()]

        limit, checks = self._settings.sockets_per_address, self._ping_checks
        if self._settings.unlimited or len(self._by_address.get(address, ())) < limit:
            return True
        if address not in checks:  # those who arrive together share one
            checks[address] = asyncio.create_task(drop_the_dead(in_use()))
            checks[address].add_done_callback(lambda _: checks.pop(address))
        await checks[address]
        await guest.turn()
        return len(in_use()) < limit
