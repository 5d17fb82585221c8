"""In the background, each node follows the operator's orders and posts samples of its load."""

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
from protocol.operator import Sample
from server import codes
from server.features.operator.actions import Order
from server.formats.entries import UnreadableLog
from server.game.club.kind import ClubKind, log_of
from server.game.roster import vouching
from server.game.table.kind import TableKind
from server.process import metrics
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.rooms.worker import Job
from server.settings import Settings
from server.store.base import Store
from server.store.errors import StoreDown

SAMPLE_SECONDS = 3.0
NOTICE_SECONDS: Final = 300  # it is also shown to whoever comes this soon after
_STALE_SECONDS: Final = 86_400

logger = logging.getLogger("four_colors")


class FollowOrders(Job):
    """This job carries out the operator's orders on this node, in turn. An id is an order's number.

    It is the one job that polls on SQLite, because the command line gives orders from another
    process. Each order can be repeated without harm.
    """

    name = "operator's order"
    check_seconds = 1
    fed_from_outside = True

    def __init__(
        self,
        node: Node,
        tables: TableKind,
        clubs: ClubKind,
        viewers: Collection[Viewer],
        player_changed: Callable[[], None],
    ) -> None:
        """`player_changed` is called for a ban, of whose write this node may not have heard."""
        super().__init__()
        self._node, self._store, self._player_changed = node, node.store, player_changed
        self._tables, self._clubs, self._viewers = tables, clubs, viewers
        self._notice: Notice | None = None
        self._notice_until = 0
        self._seen: set[int] | None = None  # None until the first look
        self._to_do: dict[int, Order] = {}

    def latest_notice(self) -> Notice | None:
        """Give the operator's latest notice, while it is fresh."""
        return self._notice if self._notice and time() < self._notice_until else None

    def greet(self, viewer: Viewer) -> None:
        """Send a fresh notice, if there is one, to a socket that has just come in."""
        if notice := self.latest_notice():
            viewer.send(notice)

    async def take(self) -> list[str]:
        # This goes by the orders seen, and not by the highest number: a store may lose its latest.
        seen, newest = self._seen, dict(await self._store.posts("orders", 1))
        if seen is not None and seen.issuperset(newest):
            return []
        posts, new = dict(await self._store.posts("orders")), {}
        for number, body in posts.items():
            if number not in (seen or ()) and (order := _decoded(body)):
                # Of the orders from before this node started, only a recent `close` is followed.
                # A notice may be about the very restart that has just happened.
                recent = order.action == "close" and time() - order.at < _STALE_SECONDS
                if recent or seen is not None:
                    new[number] = order
        self._seen = set(posts)
        self._to_do = {number: one for number, one in self._to_do.items() if number in posts} | new
        return [str(number) for number in new]

    async def do(self, id: str) -> None:
        if order := self._to_do.get(number := int(id)):
            await self._carry_out(number, order)
            self._to_do.pop(number, None)

    async def _carry_out(self, number: int, order: Order) -> None:
        subject = order.subject
        if order.action == "close":
            subject = await self._decide(subject, _close)  # a code is never logged
        elif order.action == "vouch":
            code, *askers = subject.split()
            subject = await self._decide(code, partial(_vouch, askers=askers))
        elif order.action in ("ban", "unban"):
            self._player_changed()
        elif order.action == "notice":
            # Browsers remember the id of a closed notice, and a restored store reuses numbers.
            self._notice = Notice(subject, f"{order.at}-{number}")
            self._notice_until = order.at + NOTICE_SECONDS
            for viewer in self._viewers:
                if viewer.token or viewer.watching:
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


async def keep_posting_samples(
    store: Store, settings: Settings, viewers: Collection[Viewer]
) -> None:
    """Post this node's load every few seconds, if there is an operator's page to show it.

    With nobody connected it posts nothing, which that page draws as no load.
    """
    before = metrics.totals()
    while settings.operator_password:
        await asyncio.sleep(SAMPLE_SECONDS)
        if not viewers and store.activity.is_resting:
            continue
        totals = metrics.totals()
        moves, timed, seconds, errors = (now - was for now, was in zip(totals, before, strict=True))
        delay_ms = round(1000 * seconds / timed, 2) if timed else 0
        sample = Sample(
            store.node,
            store.now(),
            len(viewers),
            moves / SAMPLE_SECONDS,
            delay_ms,
            round(errors),
            store.health.cause,
        )
        before = totals
        with suppress(StoreDown):
            await store.post("samples", msgspec.json.encode(sample))


def _decoded(body: bytes) -> Order | None:
    try:
        return msgspec.json.decode(body, type=Order)
    except (msgspec.DecodeError, UnicodeError):
        logger.error("an order cannot be read")
        return None


def _close(kind: Kind[Any, Any], draft: Any) -> None:
    kind.close(draft, by_operator=True)


def _vouch(kind: Kind[Any, Any], draft: Any, askers: list[str]) -> None:
    """Let in the one who asks. If there are several, turn all down, as nobody can tell which."""
    for asker in askers:
        (kind.vouch if len(askers) == 1 else vouching.withdraw)(draft, asker)
