"""Keeping a club and its tables in step, though they are separate logs.

The club records a seating, and only then are the tables opened. A table's statuses reach the club's
mailbox with the entries that they describe. Both steps can be repeated, so whatever a crash left
half done is finished by whichever node next has the club open.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Final, TypeAlias

import msgspec
from msgspec import structs

from engine.refusal import Refusal
from engine.rules import Rules
from server.formats.document import Change
from server.formats.entries import UnreadableLog
from server.game.club import results, tables
from server.game.club.draft import ClubDraft
from server.game.club.facts import TableSet
from server.game.club.kind import ClubKind
from server.game.club.state import Club, ClubTable
from server.game.table import club_table
from server.game.table.draft import TableDraft
from server.game.table.kind import TableKind
from server.game.table.state import ClubLink, Table
from server.rooms.node import Node
from server.rooms.room import Room
from server.store.documents import Versioned
from server.store.errors import StoreDown
from server.store.set_aside import DAMAGED, NEWER

ClubRoom: TypeAlias = Room[Club, ClubDraft]

CHECK_SECONDS: Final = 2
_STATUS_VERSION: Final = 1
_MAIL: Final = "club's mail"

logger = logging.getLogger("four_colors")


class ClubTables:
    def __init__(self, node: Node, clubs: ClubKind, tables: TableKind) -> None:
        self._node, self._store, self._clubs, self._tables = node, node.store, clubs, tables
        self._due: set[str] = set()  # clubs with news
        self._busy: set[str] = set()
        node.mail_sent = self._settle_soon

    async def keep_checking(self) -> None:
        """In case the node that sent mail died before delivering it."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            for code, room in list(self._node.rooms.items()):
                if room.kind is self._clubs and room.state and room.state.tables:
                    self._settle_soon(code)

    async def settle(self, room: ClubRoom) -> None:
        await self._read_mail(room)
        club = room.state
        assert club
        # Tables that are open go first, so that nobody is dealt in while they hold another seat.
        for is_open in (True, False):
            waiting = [
                pair for pair in club.unconfirmed.items() if bool(pair[1].confirmed) == is_open
            ]
            sending = (self._send_claims(room, club, *pair) for pair in waiting)
            for error in filter(None, await asyncio.gather(*sending, return_exceptions=True)):
                raise error
        if club.unconfirmed:
            await self._read_mail(room)

    def notice(self, saved: tuple[Change, ...]) -> None:
        """A club can also open tables by itself, when a tournament's next matches are due."""
        for code in (change.id for change in saved if change.kind == self._clubs.name):
            if (club := self._node.rooms[code].state) and club.unconfirmed and not club.closed:
                self._settle_soon(code)

    def _settle_soon(self, code: str) -> None:
        self._due.add(code)
        if code not in self._busy:
            self._busy.add(code)
            self._node.spawn(self._settle_while_due(code))

    async def _settle_while_due(self, code: str) -> None:
        with self._node.visit(self._clubs, code) as room:
            while code in self._due:
                self._due.remove(code)
                try:
                    with suppress(Refusal, StoreDown, UnreadableLog):  # it is gone, or must wait
                        await self.settle(room)
                except Exception:
                    logger.exception("club failed", extra={"club": room.state and room.state.id})
        self._busy.remove(code)

    async def _read_mail(self, room: ClubRoom) -> None:
        """Mail that cannot be read stays in the mailbox, and what came after it is read."""
        start = 0
        while True:
            waiting = await self._store.mail(room.code, start)
            statuses = [(number, self._status(room.code, number, body)) for number, body in waiting]
            mail = [(number, status) for number, status in statuses if status]
            await room.submit(partial(results.read_mail, mail=mail))
            if not waiting:
                return
            for is_read, run in groupby(statuses, lambda pair: pair[1] is not None):
                if is_read:
                    numbers = [number for number, _ in run]
                    await self._store.discard_mail(room.code, numbers[-1], numbers[0])
            start = waiting[-1][0] + 1

    def _status(self, code: str, number: int, body: bytes) -> club_table.TableStatus | None:
        aside, id, cause = self._store.documents.aside, f"{code}:{number}", DAMAGED
        with suppress(msgspec.DecodeError, UnicodeError):
            if msgspec.json.decode(body, type=Versioned).v > _STATUS_VERSION:
                cause = NEWER
            else:
                status = msgspec.json.decode(body, type=club_table.TableStatus)
                aside.discard(_MAIL, id)
                return status
        aside.add(_MAIL, id, cause)
        return None

    async def _send_claims(self, room: ClubRoom, club: Club, code: str, table: ClubTable) -> None:
        claims = tables.claims(club, table)

        def open(draft: TableDraft) -> None:
            link = ClubLink(room.code, table.ticket, ends_by=table.ends_at)
            club_table.open_for(draft, link, claims, table.dealt, table.fill)
            if table.finish:
                club_table.finish(draft)

        def follow(draft: TableDraft) -> None:
            club_table.follow(draft, table.ticket, claims, table.leavers)
            if table.finish:
                club_table.finish(draft)

        with self._node.visit(self._tables, code) as table_room:
            try:
                # Without a clock, one idle player would use up a timed match.
                clock = club.rules.turn_seconds or (Rules().turn_seconds if table.ends_at else 0)
                rules = structs.replace(club.rules, turn_seconds=clock)
                new = Table(table.id, rules, source=club.source)
                if table.confirmed or not claims or not await table_room.create(new, open):
                    await table_room.submit(follow)
            except Refusal:  # it cannot be opened, or has closed
                await self._read_mail(room)
                await room.submit(lambda draft: draft.add(TableSet(code, None)))
