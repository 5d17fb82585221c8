"""With `reclaim`, someone asks to be vouched for. It shows no more than joining would."""

from typing import Any

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import Reclaiming
from server import codes
from server.features.players import places
from server.features.players.commands import Players
from server.game.club import members
from server.game.club import vouching as in_a_club
from server.game.club.kind import ClubKind, log_of
from server.game.club.state import Club
from server.game.roster import vouching
from server.game.roster.names import NAME_LIMIT, tidy
from server.game.table import vouching as at_a_table
from server.game.table.kind import TableKind
from server.game.table.state import Table
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.web.caller import Caller


class Reclaims:
    """This handles `reclaim`, from a socket that need not be at the table or in the club."""

    def __init__(self, node: Node, tables: TableKind, clubs: ClubKind, players: Players) -> None:
        self._node, self._tables, self._clubs, self._players = node, tables, clubs, players

    async def reclaim(self, caller: Caller, command: c.Reclaim) -> None:
        """Answer it. Asking counts as a guess, so nobody can pester a table or try codes."""
        caller.quota.spend_requests(2)
        if command.action == "ask":
            await caller.quota.spend_guess()
            caller.viewer.send(await self._decide(caller, command))
        else:
            async with caller.quota.guess():
                caller.viewer.send(await self._decide(caller, command))

    async def _decide(self, caller: Caller, command: c.Reclaim) -> Reclaiming:
        def decision(draft: Any) -> None:
            known = _has_a_place(draft.state, player)
            # A request can be taken back even after its link has been replaced.
            takes_back = command.action == "withdraw" and player in draft.roster.requests
            if club and not (known or takes_back):
                members.check_link(draft.club, club[codes.TABLE_CODE_LENGTH :])
            if command.action == "withdraw":
                vouching.withdraw(draft, player)
            elif command.action == "ask" and (
                not known or _is_own_place(draft.state, player, command.name)
            ):
                vouching.ask_by_name(draft, player, command.name)

        codes.require_token(command.token)
        player, _ = await self._players.holder_of(command.token)
        await self._players.check_arrival(caller, player)
        club = codes.read_code(command.code, codes.CLUB_CODE_LENGTH)
        if not (code := log_of(club) if club else codes.read_code(command.code)):
            raise Refusal("no_table", "That is not the code of a table or a club.")
        kind: Kind[Any, Any] = self._clubs if club else self._tables
        documents = self._node.store.documents
        if (
            club
            and command.action == "ask"
            and not await places.has_room_for_a_club(documents, player)
        ):
            raise places.too_many_clubs()
        with self._node.visit(kind, code) as room:
            await room.submit(decision)
            state = room.state
        assert state
        alone = _is_alone(state, command.name)
        if player in state.roster.open_requests:
            return Reclaiming("waiting", state.vouchers(player), alone=alone)
        if _has_a_place(state, player):
            return Reclaiming("yours")
        return Reclaiming("none", alone=alone)


def _is_own_place(state: Table | Club, player: str, name: str) -> bool:
    """Say whether someone who is there already may ask for the place of this name."""
    if isinstance(state, Table):
        absent = at_a_table.own_place(state, player)
    else:
        absent = in_a_club.own_place(state, player)
    return bool(absent) and absent == vouching.namesake(name, state.claimable)


def _is_alone(state: Table | Club, name: str) -> bool:
    """Say whether this is the name of someone away, for whom nobody there could ever vouch."""
    if not (absent := vouching.with_name(tidy(name, NAME_LIMIT), state.claimable)):
        return False
    if isinstance(state, Table):
        return at_a_table.is_alone(state, absent)
    return in_a_club.is_alone(state, absent)


def _has_a_place(state: Table | Club, player: str) -> bool:
    """Say whether they have a place here. One that is on loan counts, as they need only join."""
    return state.has(player) or player in state.lenders
