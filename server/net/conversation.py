"""One socket from start to end: read a command, route it, answer a refusal."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, Final, NamedTuple

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import Pong
from server import codes
from server.entries import UnreadableLog
from server.net.clubs import Clubs
from server.net.limits import Quota
from server.net.moderation import Moderation
from server.net.players import Players
from server.net.replay_upload import ReplayUpload
from server.net.tables import Tables
from server.operator.orders import Orders
from server.process import metrics
from server.rooms.guest import Guest
from server.rooms.room import Room
from server.store.base import Store
from server.store.errors import OutcomeUnknown, StoreDown

_RECAP_COST: Final = 5

logger = logging.getLogger("four_colors")


class Handlers(NamedTuple):
    """What all the conversations of a node share."""

    store: Store
    tables: Tables
    clubs: Clubs
    players: Players
    moderation: Moderation
    orders: Orders
    page_version: str


class Conversation:
    __slots__ = (
        "_join_timer",
        "_upload",
        "guest",
        "handlers",
        "quota",
        "room",
        "same_site",
        "tables",
    )

    def __init__(self, handlers: Handlers, guest: Guest, quota: Quota, same_site: bool) -> None:
        self.same_site = same_site
        self.handlers, self.tables, self.guest, self.quota = handlers, handlers.tables, guest, quota
        self.room: Room[Any, Any] | None = None
        self._join_timer: asyncio.TimerHandle | None = None
        self._upload: ReplayUpload | None = None

    async def run(self, join_seconds: float) -> None:
        self._join_timer = asyncio.get_running_loop().call_later(
            join_seconds, self.guest.turn_away, "join_timeout", "No table was joined in time."
        )
        try:
            with suppress(ConnectionClosed):
                while True:
                    frame = await self.guest.socket.recv(decode=False)
                    await self.guest.turn()
                    if not self.guest.closing:
                        await self._answer(frame)
        finally:
            self._stop_join_timer()
            if self.room:
                await self.guest.turn()
                await self.room.part(self.guest)

    async def _answer(self, frame: bytes) -> None:
        guest = self.guest
        try:
            await self._obey(c.decode(frame))
        except Refusal as refusal:
            guest.refuse(refusal.code, refusal.message)
        except OutcomeUnknown:
            guest.close(CloseCode.TRY_AGAIN_LATER, "join again to see if that was saved")
        except StoreDown:
            guest.refuse("store_down", "The server cannot save just now. Try again shortly.")
        except UnreadableLog as error:
            logger.error("table unreadable", extra={"cause": str(error)})
            guest.refuse("unreadable", f"This server cannot read that table: {error}.")
        except Exception:
            logger.exception("command failed")
            metrics.REFUSALS.labels("failed").inc()
            guest.close(CloseCode.INTERNAL_ERROR)

    async def _obey(self, command: c.Command) -> None:
        guest, room = self.guest, self.room
        self.handlers.moderation.check_words(command)
        if room and isinstance(command, c.Move) and room.kind is self.tables.kind:
            await self.tables.obey(room, guest, command)  # by far the commonest
        elif isinstance(command, c.Ping):
            stale = command.page not in (None, self.handlers.page_version)
            guest.send(Pong(self.handlers.store.now(), stale))
        elif isinstance(command, c.Entry):
            await self._enter(command)
        elif isinstance(command, c.PlayerCommand):
            await self.handlers.players.obey(guest, self.quota, command)
        elif isinstance(command, c.Operate):
            await self.handlers.moderation.operate(guest, self.quota, command, self.same_site)
        elif isinstance(command, c.ShowReplay):
            self._upload = self._upload or ReplayUpload(guest, self.quota)
            await self._upload.add(command)
        elif not room:
            raise Refusal("not_joined", "Create or join a table first.")
        elif isinstance(command, c.Report):
            await self.handlers.moderation.report(room, guest, self.quota, command.who)
        elif room.kind is self.handlers.clubs.kind:
            if isinstance(command, c.OpenTable | c.SeatAll):
                self._allow_a_table()
            await self.handlers.clubs.obey(room, guest, command)
        elif isinstance(command, c.ClubCommand):
            raise Refusal("not_in_club", "This socket is at a table. That is a club's command.")
        elif isinstance(command, c.MakeClub):
            self._allow_a_club()
            await self.handlers.clubs.found_from(room, guest, command.title)
        elif isinstance(command, c.MoveSeat):
            await self.tables.offer_move(room, guest)
        elif isinstance(command, c.Recap):
            self.quota.spend_requests(_RECAP_COST)
            self.tables.recap(room, guest)
        else:
            await self.tables.obey(room, guest, command)

    async def _enter(self, command: c.Entry) -> None:
        guest = self.guest
        if self.room:
            raise Refusal("already_joined", "This socket is already at a table or in a club.")
        guest.token = codes.token_for(command.token)
        guest.player = codes.hashed(guest.token)
        await self.handlers.moderation.check_not_banned(guest.player)
        if isinstance(command, c.FindTable):
            self._allow_a_table()
            self.room = await self.tables.find(guest, command)
        elif isinstance(command, c.Create):
            self._allow_a_table()
            self.room = await self.tables.create(guest, command)
        elif isinstance(command, c.CreateClub):
            self._allow_a_club()
            self.room = await self.handlers.clubs.create(guest, command)
        else:
            self.room = await self._join(command)
        self._stop_join_timer()
        self.handlers.orders.greet(guest)

    def _allow_a_table(self) -> None:
        if not self.quota.tables.spend():
            raise Refusal("too_many_tables", "Your network has opened too many tables. Try later.")

    def _allow_a_club(self) -> None:
        if not self.quota.clubs.spend():
            raise Refusal("too_many_clubs", "Your network has opened too many clubs. Try later.")

    async def _join(self, command: c.Join | c.JoinClub) -> Room[Any, Any]:
        """An address that has guessed too often can still return to its own seats."""
        may_guess = self.quota.wrong_codes.has()
        try:
            if isinstance(command, c.JoinClub):
                return await self.handlers.clubs.join(
                    self.guest, command, only_return=not may_guess
                )
            return await self.tables.join(self.guest, command, only_return=not may_guess)
        except Refusal as refusal:
            if not may_guess:  # one answer for every code, or it could go on guessing
                message = "Your network has tried too many wrong codes. Wait a minute."
                raise Refusal("too_many_guesses", message) from None
            if refusal.code in ("no_table", "no_club", "bad_move_code"):
                self.quota.wrong_codes.spend()
            raise

    def _stop_join_timer(self) -> None:
        if self._join_timer:
            self._join_timer.cancel()
            self._join_timer = None
