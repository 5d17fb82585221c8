"""Carrying out the operator's orders on this node. Each can be repeated without harm."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from time import time
from typing import Final

import msgspec

from engine.refusal import Refusal
from protocol.messages import Notice
from server import codes
from server.club.facts import Deleted
from server.club.kind import ClubKind, log_of
from server.entries import UnreadableLog
from server.operator.actions import Order
from server.rooms.guest import Guest
from server.rooms.node import Node
from server.store.errors import StoreDown
from server.table import leaving
from server.table.facts import Closed
from server.table.kind import TableKind

CHECK_SECONDS: Final = 0.5
NOTICE_SECONDS: Final = 300  # it is also shown to whoever comes this soon after
_STALE_SECONDS: Final = 86_400

logger = logging.getLogger("four_colors")


class Orders:
    def __init__(
        self, node: Node, tables: TableKind, clubs: ClubKind, guests: Collection[Guest]
    ) -> None:
        self._node, self._desk = node, node.store.records.desk
        self._tables, self._clubs, self._guests = tables, clubs, guests
        self._notice: Order | None = None

    def greet(self, guest: Guest) -> None:
        if self._notice and time() - self._notice.at < NOTICE_SECONDS:
            guest.send(Notice(self._notice.subject))

    async def follow(self) -> None:
        """A node that starts catches up, but for notices: they may be about that very restart."""
        done, starting = 0, True
        while True:
            with suppress(StoreDown):
                for number, body in await self._desk.posts("orders", done):
                    order = msgspec.json.decode(body, type=Order)
                    if not starting or (
                        order.action == "close" and time() - order.at < _STALE_SECONDS
                    ):
                        await self._carry_out(order)
                    done = number
                starting = False
            await asyncio.sleep(CHECK_SECONDS)

    async def _carry_out(self, order: Order) -> None:
        subject = order.subject
        if order.action == "close":
            subject = await self._close(subject)  # a code is never logged
        elif order.action == "ban":
            await self._throw_out(subject)
        elif order.action == "notice":
            self._notice = order
            for guest in self._guests:
                if guest.token:
                    self.greet(guest)
        logger.warning("operator", extra={"action": order.action, "subject": subject})

    async def _close(self, code: str) -> str:
        with suppress(Refusal, UnreadableLog):
            if len(code) == codes.TABLE_CODE_LENGTH:
                with self._node.visit(self._tables, code) as table:
                    await table.submit(lambda draft: draft.add(Closed()))
                return table.state.id if table.state else ""
            with self._node.visit(self._clubs, log_of(code[: codes.TABLE_CODE_LENGTH])) as club:
                await club.submit(lambda draft: draft.add(Deleted()))
            return club.state.id if club.state else ""
        return "nothing that is open"

    async def _throw_out(self, player: str) -> None:
        for guest in [guest for guest in self._guests if guest.player == player]:
            guest.turn_away("banned", "The operator has banned you from this server.")
        for code, room in list(self._node.rooms.items()):
            if room.kind is self._tables and room.state and room.state.has(player):
                with suppress(Refusal), self._node.visit(self._tables, code) as table:
                    await table.submit(partial(leaving.throw_out, player=player))
