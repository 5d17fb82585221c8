"""Carrying out the operator's orders on this node. Each can be repeated without harm."""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from time import time
from typing import Any, Final

import msgspec

from engine.refusal import Refusal
from protocol.messages import Notice
from server import codes
from server.features.operator.actions import Order
from server.formats.entries import UnreadableLog
from server.game.club.kind import ClubKind, log_of
from server.game.roster import vouching
from server.game.table.kind import TableKind
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.store.errors import StoreDown

CHECK_SECONDS: Final = 0.5
NOTICE_SECONDS: Final = 300  # it is also shown to whoever comes this soon after
_STALE_SECONDS: Final = 86_400

logger = logging.getLogger("four_colors")


class Orders:
    def __init__(
        self, node: Node, tables: TableKind, clubs: ClubKind, viewers: Collection[Viewer]
    ) -> None:
        self._node, self._store = node, node.store
        self._tables, self._clubs, self._viewers = tables, clubs, viewers
        self._notice: Notice | None = None
        self._notice_until = 0
        self._seen: set[int] | None = None

    def notice(self) -> Notice | None:
        """The latest, while it is fresh."""
        return self._notice if self._notice and time() < self._notice_until else None

    def greet(self, viewer: Viewer) -> None:
        if notice := self.notice():
            viewer.send(notice)

    async def follow(self) -> None:
        while True:
            with suppress(StoreDown):
                newest = dict(await self._store.posts("orders", 1))
                if self._seen is None or not self._seen.issuperset(newest):
                    await self._catch_up()
            await asyncio.sleep(CHECK_SECONDS)

    async def _catch_up(self) -> None:
        """It goes by the orders seen, not the highest number: a store may lose its latest."""
        posts, starting = dict(await self._store.posts("orders")), self._seen is None
        for number, body in posts.items():
            if self._seen is None or number not in self._seen:
                try:
                    order = msgspec.json.decode(body, type=Order)
                    # An earlier notice may be about the very restart that has just happened.
                    recent = order.action == "close" and time() - order.at < _STALE_SECONDS
                    if recent or not starting:
                        await self._carry_out(number, order)
                except StoreDown:
                    raise
                except msgspec.DecodeError:
                    logger.error("an order cannot be read")
                except Exception:
                    logger.exception("an order failed")
            if self._seen is not None:
                self._seen.add(number)
        self._seen = set(posts)

    async def _carry_out(self, number: int, order: Order) -> None:
        subject = order.subject
        if order.action == "close":
            subject = await self._decide(subject, _close)  # a code is never logged
        elif order.action == "vouch":
            code, *askers = subject.split()
            subject = await self._decide(code, partial(_vouch, askers=askers))
        elif order.action == "notice":
            self._notice, self._notice_until = (
                Notice(subject, str(number)),
                order.at + NOTICE_SECONDS,
            )
            for viewer in self._viewers:
                if viewer.token:
                    self.greet(viewer)
        logger.warning("operator", extra={"action": order.action, "subject": subject})

    async def _decide(self, code: str, decision: Callable[[Kind[Any, Any], Any], None]) -> str:
        """Make a decision at a table or in a club, and give its id for the log."""
        kind: Kind[Any, Any] = self._tables
        if len(code) != codes.TABLE_CODE_LENGTH:
            kind, code = self._clubs, log_of(code)
        with suppress(Refusal, UnreadableLog), self._node.visit(kind, code) as room:
            await room.submit(partial(decision, kind))
            return str(room.state and room.state.id)
        return "nothing that is open"


def _close(kind: Kind[Any, Any], draft: Any) -> None:
    kind.close(draft, by_operator=True)


def _vouch(kind: Kind[Any, Any], draft: Any, askers: list[str]) -> None:
    """Of several who say that they are one person, the operator cannot tell which is."""
    for asker in askers:
        (kind.vouch if len(askers) == 1 else vouching.withdraw)(draft, asker)
