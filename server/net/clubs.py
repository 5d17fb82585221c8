"""Where a socket's commands meet a club: each becomes a decision for the club's room."""

import logging
from collections.abc import Callable
from functools import partial
from random import Random

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from server import codes
from server.club import commands, members
from server.club.draft import ClubContext, ClubDraft
from server.club.kind import ClubKind, log_of
from server.club.state import Club
from server.net import tabs
from server.net.club_tables import ClubRoom, ClubTables
from server.net.tables import TableRoom, Tables
from server.rooms.guest import Guest
from server.rooms.node import Node
from server.settings import Settings
from server.table.draft import TableDraft
from server.table.facts import ClubFounded
from server.table.for_a_club import refuse_at_a_club

logger = logging.getLogger("four_colors")


class Clubs:
    def __init__(self, node: Node, settings: Settings, tables: Tables) -> None:
        self._node, self._store, self._settings = node, node.store, settings
        self._new_door = partial(codes.new_code, codes.DOOR_LENGTH)
        self.kind = ClubKind(
            ClubContext(settings.timing, Random(), codes.new_code, self._new_door, codes.new_id)
        )
        self._tables = tables
        self.keeper = ClubTables(node, self.kind, tables.kind)

    async def obey(self, room: ClubRoom, guest: Guest, command: c.Command) -> None:
        opens_tables = isinstance(command, c.SeatAll | c.OpenTable)
        if opens_tables:
            await self._tables.check_room()
            await self.keeper.settle(room)  # a match may have just ended
        await room.submit(lambda draft: commands.obey(draft, guest.player, command))
        if opens_tables or isinstance(command, c.TakeSeat):
            await self.keeper.settle(room)

    async def create(self, guest: Guest, command: c.CreateClub) -> ClubRoom:
        def found(draft: ClubDraft) -> None:
            members.join(
                draft, guest.player, self._store.node, draft.club.door, command.name, command.face
            )

        return await self._found(command.title, command.rules or Rules(), found, guest)

    async def found_from(self, table: TableRoom, guest: Guest, title: str) -> None:
        def check(draft: TableDraft) -> None:
            refuse_at_a_club(draft.table)
            if draft.table.seat_of(guest.player) != draft.table.host or draft.table.open:
                raise Refusal("not_host", "Only the host can do that.")

        await table.submit(check)
        state = table.state
        assert state

        def found(draft: ClubDraft) -> None:
            for who in sorted(state.people.values(), key=lambda who: who.player != guest.player):
                members.enrol(draft, who.player or "", who.name, who.face)

        club = (await self._found(title, state.rules, found)).state
        assert club
        await table.submit(lambda draft: draft.add(ClubFounded(club.code)))

    async def join(self, guest: Guest, command: c.JoinClub, *, only_return: bool) -> ClubRoom:
        code = codes.read_code(command.club, codes.CLUB_CODE_LENGTH)
        if not code:
            raise Refusal("no_club", "That is not a club's code. Check it for a slip.")
        key, door = code[: codes.TABLE_CODE_LENGTH], code[codes.TABLE_CODE_LENGTH :]
        player, node = guest.player, self._store.node
        if command.watch:  # even a member's screen is not that member
            guest.player = codes.new_id()

        def decision(draft: ClubDraft) -> None:
            club = draft.club
            if (
                (command.resume or only_return)
                and door == club.door
                and not (club.id_of(player) or player in club.banned)
            ):
                raise Refusal("not_member", "You are not a member of that club.")
            if command.watch:
                members.watch(draft, guest.player, node, player, door)
            else:
                members.join(draft, player, node, door, command.name, command.face)

        with self._node.visit(self.kind, log_of(key)) as room:
            await self.keeper.settle(room)
            await tabs.admit(room, guest, decision)
        return room

    async def _found(
        self,
        title: str,
        rules: Rules,
        decision: Callable[[ClubDraft], None],
        guest: Guest | None = None,
    ) -> ClubRoom:
        rules.check()
        if await self._store.count("club") >= self._settings.max_clubs:
            raise Refusal("server_full", "This server has as many clubs as it can hold.")
        club = Club(
            codes.new_id(), codes.new_code(), self._new_door(), members.clean_title(title), rules
        )
        with self._node.visit(self.kind, log_of(club.key)) as room:
            if not await room.create(club, decision, guest):
                raise Refusal("try_again", "That club's code was taken. Try again.")
        logger.info("club opened", extra={"club": club.id})
        return room
