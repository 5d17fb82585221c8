"""These handlers turn each of a club's commands into a decision for the club's room."""

import logging
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Final

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from protocol.messages import Nudged
from server import codes
from server.features.clubs.tables import ClubRoom, ClubTables
from server.features.clubs.weekly import first_after
from server.features.players import places, subscriptions
from server.features.tables.commands import Tables
from server.features.upkeep.capacity import Capacity
from server.game.club import commands, founding, gathering, grouping, loans, members, titles
from server.game.club.draft import ClubContext, ClubDraft
from server.game.club.kind import ClubKind, log_of
from server.game.club.state import Club
from server.game.roster import presence, screens, vouching
from server.game.table import commands as table_commands
from server.game.table.draft import TableDraft
from server.game.table.facts import BackToLobby, ClubFounded
from server.rooms.node import Node
from server.settings import Settings
from server.store import site
from server.web import tabs
from server.web.caller import Caller, Handlers

_NUDGE_COST: Final = 10  # against an address's requests a minute

logger = logging.getLogger("four_colors")


class Clubs:
    """This founds clubs, lets people into them, and handles the commands that are sent there."""

    def __init__(self, node: Node, settings: Settings, tables: Tables) -> None:
        self._node, self._store = node, node.store
        self._new_invitation = partial(codes.new_code, codes.INVITATION_LENGTH)
        makers = (codes.new_code, self._new_invitation, codes.new_id)
        flags = (settings.chat, bool(settings.operator_password), settings.push)
        self._push = settings.push
        self.kind = ClubKind(ClubContext(settings.timing, Random(), *makers, *flags, first_after))
        self._table_capacity = tables.capacity
        least_share = settings.max_clubs if settings.unlimited else settings.clubs_per_hour
        self._capacity = Capacity(node, self.kind, settings.max_clubs, least_share)
        self.tables = ClubTables(node, tables.kind)
        self.handlers = Handlers(
            at_a_table=dict.fromkeys((c.MakeClub, c.Split), self.found_from),
            in_a_club={
                **dict.fromkeys(commands.COMMANDS, self._obey),
                **dict.fromkeys((c.SeatAll, c.OpenTable, c.SetTournament), self._open_tables),
                c.Nudge: self._nudge,
            },
        )

    async def _obey(self, caller: Caller, command: c.Command) -> None:
        room, player = caller.place, caller.viewer.player
        await room.submit(lambda draft: commands.obey(draft, player, command))
        if room.state and room.state.unconfirmed and not room.state.closed:
            await self.tables.settle(room)

    async def _nudge(self, caller: Caller, _: c.Nudge) -> None:
        def decision(draft: ClubDraft) -> None:
            by = commands.require(draft, caller.viewer.player, "nudge")
            outcomes.append(gathering.nudge(draft, by, subscribed))

        caller.quota.spend_requests(_NUDGE_COST)
        room, outcomes = caller.place, list[Nudged]()
        players = (
            [who.player for who in room.state.members.values()] if room.state and self._push else []
        )
        subscribed = await subscriptions.subscribed(self._store.documents, players)
        await room.submit(decision)
        caller.viewer.send(outcomes[-1])

    async def _open_tables(self, caller: Caller, command: c.Command) -> None:
        """Handle a command that opens tables. It is tried first, to see how many to charge for."""
        room, viewer = caller.place, caller.viewer

        def tables_opened(draft: ClubDraft) -> int:
            commands.obey(draft, viewer.player, command)
            return len(draft.club.tables.keys() - draft.before.tables.keys())

        def decision(draft: ClubDraft) -> None:
            if tables_opened(draft) > count:
                raise Refusal("try_again", "More people have just come. Try again.")

        await self.tables.settle(room)  # a match may have just ended
        assert room.state
        count = tables_opened(self.kind.draft(room.state, self._store.now()))
        if count:
            await self._table_capacity.require(room.state.source, count)
            caller.quota.spend_tables(count * getattr(command, "seatings", 1))
        await room.submit(decision)
        await self.tables.settle(room)

    async def create(self, caller: Caller, command: c.CreateClub) -> ClubRoom:
        """Found a club with the caller as its host, and put their socket in it."""

        def found(draft: ClubDraft) -> None:
            player, invitation = caller.viewer.player, draft.club.invitation
            members.join(
                draft,
                player,
                self._store.node,
                invitation,
                command.name,
                command.face,
                command.program,
            )
            presence.note_device(draft, player, command.device)

        return await self._found(
            caller, command.title, command.rules or Rules(), found, codes.new_seed()
        )

    async def found_from(self, caller: Caller, command: c.MakeClub | c.Split) -> None:
        """Found a club from the people at the caller's table, for `make_club` or `split`."""
        table, viewer, split = caller.place, caller.viewer, type(command) is c.Split
        action = command.__struct_config__.tag
        await table.submit(lambda draft: table_commands.require(draft, viewer.player, action))
        state = table.state
        assert state

        founders = [
            who
            for who in founding.founders(state)
            if await places.has_room_for_a_club(self._store.documents, who.player)
        ]

        def found(draft: ClubDraft) -> None:
            founding.from_table(draft, state, founders, viewer.player, split=split)

        def tell(draft: TableDraft) -> None:
            draft.add(ClubFounded(code, split))
            if split:  # a match that is under way is nobody's loss
                draft.add(BackToLobby())

        if split:
            count = len(grouping.sizes(len(founders)))
            await self._table_capacity.require(viewer.source, count)
            caller.quota.spend_tables(count)

        # If the table was never told, sending it again finds the club that it founded.
        seed = f"{await site.secret(self._store.documents)}:{state.id}:{state.new_club}:{action}"
        club = (await self._found(caller, command.title, state.rules, found, seed)).state
        assert club
        code = club.code
        await table.submit(tell)

    async def join(self, caller: Caller, command: c.JoinClub) -> ClubRoom:
        """Let the caller into a club, as a member or as a shared screen."""
        viewer, only_return = caller.viewer, caller.only_return
        # A member needs no invitation, so the lasting part of the code is enough for them.
        typed = command.club
        code = codes.read_code(typed, codes.CLUB_CODE_LENGTH) or codes.read_code(typed)
        if not code:
            raise Refusal("no_club", members.NO_CLUB)
        key, invitation = code[: codes.TABLE_CODE_LENGTH], code[codes.TABLE_CODE_LENGTH :]
        player, node = viewer.player, self._store.node
        if command.watch:  # even a member's screen is not that member
            viewer.player = screens.new_id(player, codes.new_id())

        has_room = command.resume or await places.has_room_for_a_club(self._store.documents, player)

        def decision(draft: ClubDraft) -> None:
            club = draft.club
            known = (
                club.id_of(player)
                or player in club.lenders
                or player in club.roster.removed
                or (command.watch and player in club.roster.screen_passes)
            )
            if not known and invitation == club.invitation:
                if command.resume or only_return:
                    why = club.why_placeless(player)
                    raise Refusal("not_member", "You are not a member of that club.", why)
                if not (has_room or command.watch):
                    raise places.too_many_clubs()
                if command.unless_away:
                    vouching.refuse_a_namesake(club, command.name)
            if command.watch:
                members.watch(draft, viewer.player, node, invitation)
            else:
                loans.arrive(draft, player)
                members.join(
                    draft, player, node, invitation, command.name, command.face, command.program
                )
                presence.note_device(draft, player, command.device)

        with self._node.visit(self.kind, log_of(key)) as room:
            await self.tables.settle(room)
            await tabs.admit(room, viewer, decision)
        return room

    async def _found(
        self,
        caller: Caller,
        title: str,
        rules: Rules,
        decision: Callable[[ClubDraft], None],
        seed: str,
    ) -> ClubRoom:
        """Create a club's log. Its code follows from `seed`, so a repeat finds the same club."""
        source = caller.viewer.source
        if not await places.has_room_for_a_club(self._store.documents, caller.viewer.player):
            raise places.too_many_clubs()
        caller.quota.spend_club()
        rules.check()
        title = titles.clean_title(title)
        await self._capacity.require(source)
        id, key = codes.from_seed(seed)
        club = Club(id, key, self._new_invitation(), title, rules, source=source)
        with self._node.visit(self.kind, log_of(club.key)) as room:
            if not await room.create(club, decision, None if caller.room else caller.viewer):
                await room.submit(lambda _: None)  # reads it
                if not room.state or room.state.id != id:
                    raise Refusal("try_again", "That club's code was taken. Try again.")
        logger.info("club opened", extra={"club": club.id})
        return room
