"""Keeping a club and its tables in step, though they are separate logs.

The club records a seating, and only then are the tables opened. A table's reports reach the club's
mailbox with the entries that they describe. Both steps can be repeated, so whatever a crash left
half done is finished by whichever node next has the club open.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Final, TypeAlias

import msgspec

from engine.refusal import Refusal
from server.club import tables
from server.club.draft import ClubDraft
from server.club.facts import TableSet
from server.club.kind import ClubKind
from server.club.state import Club, ClubTable
from server.entries import UnreadableLog
from server.rooms.node import Node
from server.rooms.room import Room
from server.store.errors import StoreDown
from server.table import for_a_club
from server.table.kind import TableKind
from server.table.state import Table

ClubRoom: TypeAlias = Room[Club, ClubDraft]

CHECK_SECONDS: Final = 2

logger = logging.getLogger("four_colors")


class ClubTables:
    def __init__(self, node: Node, clubs: ClubKind, tables: TableKind) -> None:
        self._node, self._store, self._clubs, self._tables = node, node.store, clubs, tables
        self._due: set[str] = set()  # clubs with news
        self._busy: set[str] = set()
        node.letter_posted = self._settle_soon

    async def keep_checking(self) -> None:
        """In case the node that posted a letter died before delivering it."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            for code, room in list(self._node.rooms.items()):
                if room.kind is self._clubs and room.state and room.state.tables:
                    self._settle_soon(code)

    async def settle(self, room: ClubRoom) -> None:
        await self._read_mail(room)
        club = room.state
        assert club
        waiting = [item for item in club.tables.items() if item[1].honoured < item[1].ticket]
        outcomes = await asyncio.gather(
            *(self._honour(room, club, *item) for item in waiting), return_exceptions=True
        )
        for error in filter(None, outcomes):
            raise error
        if waiting:
            await self._read_mail(room)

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
        while True:
            letters = await self._store.mail(room.code)
            mail = [
                (number, msgspec.json.decode(body, type=for_a_club.Report))
                for number, body in letters
            ]
            await room.submit(partial(tables.read_mail, mail=mail))
            if not mail:
                return
            await self._store.discard_mail(room.code, mail[-1][0])

    async def _honour(self, room: ClubRoom, club: Club, code: str, table: ClubTable) -> None:
        claims = tables.claims(club, table)
        with self._node.visit(self._tables, code) as table_room:
            try:
                if table.honoured:
                    await table_room.submit(partial(for_a_club.honour, claims=claims))
                elif claims:
                    opening = partial(
                        for_a_club.open_for,
                        club=room.code,
                        claims=claims,
                        deal=table.dealt,
                        fill=table.fill,
                    )
                    await table_room.create(Table(table.id, club.rules), opening)
                else:
                    raise Refusal("too_few", "Its members have left the club.")
            except Refusal:  # it cannot be opened, or has closed
                await self._read_mail(room)
                await room.submit(lambda draft: draft.add(TableSet(code, None)))
