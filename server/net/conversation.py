"""One socket from start to end: read a command, route it, answer a refusal."""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import Pong
from server import codes
from server.entries import UnreadableLog
from server.net.limits import Quota
from server.net.players import Players
from server.net.tables import TableRoom, Tables
from server.rooms.guest import Guest
from server.store.base import Store
from server.store.errors import OutcomeUnknown, StoreDown

logger = logging.getLogger("four_colors")


class Handlers(NamedTuple):
    """What all the conversations of a node share."""

    store: Store
    tables: Tables
    players: Players
    page_version: str


class Conversation:
    __slots__ = ("_join_timer", "guest", "handlers", "quota", "room", "tables")

    def __init__(self, handlers: Handlers, guest: Guest, quota: Quota) -> None:
        self.handlers, self.tables, self.guest, self.quota = handlers, handlers.tables, guest, quota
        self.room: TableRoom | None = None
        self._join_timer: asyncio.TimerHandle | None = None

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
            guest.close(CloseCode.INTERNAL_ERROR)

    async def _obey(self, command: c.Command) -> None:
        guest, room = self.guest, self.room
        if isinstance(command, c.Ping):
            stale = command.page not in (None, self.handlers.page_version)
            guest.send(Pong(self.handlers.store.now(), stale))
        elif isinstance(command, (c.Create, c.Join)):
            await self._enter(command)
        elif isinstance(command, c.PlayerCommand):
            await self.handlers.players.obey(guest, self.quota, command)
        elif not room:
            raise Refusal("not_joined", "Create or join a table first.")
        elif isinstance(command, c.MoveSeat):
            await self.tables.offer_move(room, guest)
        else:
            await self.tables.obey(room, guest, command)

    async def _enter(self, command: c.Create | c.Join) -> None:
        guest = self.guest
        if self.room:
            raise Refusal("already_joined", "This socket is already at a table.")
        guest.token = codes.token_for(command.token)
        guest.player = codes.hashed(guest.token)
        if isinstance(command, c.Join):
            self.room = await self._join(command)
        elif self.quota.tables.spend():
            self.room = await self.tables.create(guest, command)
        else:
            raise Refusal("too_many_tables", "Your network has opened too many tables. Try later.")
        self._stop_join_timer()

    async def _join(self, command: c.Join) -> TableRoom:
        """An address that has guessed too often can still return to its own seats."""
        may_guess = self.quota.wrong_codes.has()
        try:
            return await self.tables.join(self.guest, command, only_return=not may_guess)
        except Refusal as refusal:
            if not may_guess:  # one answer for every code, or it could go on guessing
                message = "Your network has tried too many wrong codes. Wait a minute."
                raise Refusal("too_many_guesses", message) from None
            if refusal.code in ("no_table", "bad_move_code"):
                self.quota.wrong_codes.spend()
            raise

    def _stop_join_timer(self) -> None:
        if self._join_timer:
            self._join_timer.cancel()
            self._join_timer = None
