"""This keeps a club and its tables in step, though they are separate logs.

The club records a seating, and only then are the tables opened. A table's statuses reach the club's
mailbox with the entries that they describe. Both steps can be repeated, so whatever a crash left
half done is finished by whichever node next has the club open.
"""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Final, TypeAlias

import msgspec
from msgspec import structs

from engine.refusal import Refusal
from engine.rules import Rules
from server.formats.entries import Versioned
from server.game.club import results, tables
from server.game.club.draft import ClubDraft
from server.game.club.facts import TableSet
from server.game.club.state import Club, ClubTable
from server.game.table import club_table
from server.game.table.draft import TableDraft
from server.game.table.kind import TableKind
from server.game.table.state import ClubLink, Table
from server.rooms.node import Node
from server.rooms.room import Room
from server.store.set_aside import DAMAGED, NEWER

ClubRoom: TypeAlias = Room[Club, ClubDraft]

_STATUS_VERSION: Final = 1
_MAIL: Final = "club's mail"


class ClubTables:
    """This carries a club's seatings to its tables, and their statuses back to the club."""

    def __init__(self, node: Node, tables: TableKind) -> None:
        self._node, self._store, self._tables = node, node.store, tables

    async def settle(self, room: ClubRoom) -> None:
        """Read the club's mail, and open or update each table that has yet to confirm its seats."""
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

    async def _read_mail(self, room: ClubRoom) -> None:
        """Give the club its tables' statuses. One that cannot be read stays, and the rest go on."""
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
        """Decode one piece of mail, or set it aside and give None."""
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
        """Tell one table who has a right to its seats, and create it if it is new."""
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
