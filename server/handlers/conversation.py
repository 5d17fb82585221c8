"""One socket from start to end: read a command, find its handler, answer a refusal."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from typing import Final

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import Pong
from server.entries import UnreadableLog
from server.handlers import replay_upload
from server.handlers.arrivals import Arrivals
from server.handlers.caller import Caller, Routes
from server.handlers.charging import Charging
from server.handlers.clubs import Clubs
from server.handlers.moderation import Moderation
from server.handlers.players import Players
from server.handlers.push import Subscribers
from server.handlers.reclaiming import Reclaims
from server.handlers.screens import Screens
from server.handlers.tables import Tables
from server.net.limits import Quota
from server.operator.orders import Orders
from server.players.results import Results
from server.players.updates import Updates
from server.process import metrics
from server.push.sender import Sender
from server.rooms.node import Node
from server.rooms.viewer import Viewer
from server.settings import Settings
from server.store.errors import OutcomeUnknown, StoreDown
from server.upkeep.due import Sweeper

_WRONG_PLACE: Final = {
    None: ("not_joined", "Create or join a table first."),
    "table": ("not_in_club", "This socket is at a table. That is a club's command."),
    "club": ("not_at_table", "This socket is in a club. That is a table's command."),
}

logger = logging.getLogger("four_colors")


class Conversations:
    def __init__(
        self, node: Node, settings: Settings, viewers: Collection[Viewer], page_version: str
    ) -> None:
        self._store, self._settings, self._page_version = node.store, settings, page_version
        self.results = results = Results(node.store.documents)
        tables = Tables(node, settings, results)
        clubs = Clubs(node, settings, tables)
        self.table_kind = tables.kind
        self._charging = Charging(node)
        nobody = Quota(settings, "").account  # it paces the work that no socket is waiting for
        updates = Updates(node, tables.kind, clubs.kind, clubs.tables.settle, results, nobody)
        players = Players(node.store, settings, results, updates)
        self.orders = orders = Orders(node, tables.kind, clubs.kind, viewers)
        self._moderation = moderation = Moderation(node.store, settings, results, updates)
        subscribers = Subscribers(node.store, settings)
        sender = Sender(node, settings, subscribers.readers)
        node.documents_saved += [results.notice, clubs.tables.notice, sender.notice]
        screens = Screens(node.store, settings)
        self.loops = (
            results.keep_counting,
            updates.keep_finishing,
            clubs.tables.keep_checking,
            orders.follow,
            sender.keep_sending,
            Sweeper(node, tables.kind).keep_sweeping,
            Sweeper(node, clubs.kind, clubs.tables.settle).keep_sweeping,
        )
        anywhere: Routes = {
            c.Ping: self._ping,
            c.ShowReplay: replay_upload.add,
            c.Reclaim: Reclaims(node, tables.kind, clubs.kind, players).reclaim,
            c.ClaimScreen: screens.claim,
            c.Operate: moderation.operate,
            **Arrivals(tables, clubs, players, orders).routes,
            **players.routes,
            **subscribers.routes,
        }
        # By where the socket is.
        self._routes: dict[str | None, Routes] = {
            None: anywhere,
            "table": anywhere
            | tables.routes
            | dict.fromkeys((c.MakeClub, c.Split), clubs.found_from),
            "club": anywhere | clubs.routes,
        }
        for kind in ("table", "club"):
            self._routes[kind] |= {
                c.Looking: _set_looking,
                c.Report: moderation.report,
                c.OfferScreen: screens.offer,
            }

    async def run(self, viewer: Viewer, quota: Quota, same_site: bool) -> None:
        caller = Caller(viewer, quota, same_site)
        self._charging.begin(quota)

        def close_unless_joined() -> None:
            if not caller.room:
                viewer.refuse_and_close("join_timeout", "No table was joined in time.")

        loop = asyncio.get_running_loop()
        join_timer = loop.call_later(self._settings.join_seconds, close_unless_joined)
        try:
            with suppress(ConnectionClosed):
                while True:
                    frame = await viewer.socket.recv(decode=False)
                    await viewer.turn()
                    if not viewer.closing:
                        await self._answer(caller, frame)
        finally:
            join_timer.cancel()
            caller.drop_upload()
            if caller.room:
                await viewer.turn()
                await caller.room.part(viewer)

    async def _answer(self, caller: Caller, frame: bytes) -> None:
        viewer, where = caller.viewer, caller.room.kind.name if caller.room else None
        try:
            command = c.decode(frame)
            self._moderation.check_words(command)
            if not (handler := self._routes[where].get(type(command))):
                raise Refusal(*_WRONG_PLACE[where])
            await self._charging.run(handler, caller, command)
        except Refusal as refusal:
            viewer.refuse(refusal.code, refusal.message)
        except OutcomeUnknown:
            viewer.close(CloseCode.TRY_AGAIN_LATER, "join again to see if that was saved")
        except StoreDown:
            viewer.refuse("store_down", "The server cannot save just now. Try again shortly.")
        except UnreadableLog as error:
            logger.error("table unreadable", extra={"cause": str(error)})
            viewer.refuse("unreadable", f"This server cannot read that table: {error}.")
        except Exception:
            logger.exception("command failed")
            metrics.REFUSALS.labels("failed").inc()
            viewer.close(CloseCode.INTERNAL_ERROR)

    async def _ping(self, caller: Caller, ping: c.Ping) -> None:
        caller.viewer.send(Pong(self._store.now(), ping.page not in (None, self._page_version)))


async def _set_looking(caller: Caller, looking: c.Looking) -> None:
    room, caller.viewer.looking = caller.place, looking.on
    await room.submit(lambda draft: room.note_looking(draft, caller.viewer.player))
