"""These handlers bring a socket to a table or into a club."""

from collections.abc import Awaitable, Callable
from typing import Any

from engine.refusal import Refusal
from protocol import commands as c
from server import codes
from server.features.clubs.commands import Clubs
from server.features.joining.reclaiming import Reclaims
from server.features.joining.screens import Screens
from server.features.players import ladder_prizes
from server.features.players.commands import Players
from server.features.tables.commands import Tables
from server.rooms.node import Node
from server.rooms.room import Room
from server.rooms.viewer import Viewer
from server.settings import Settings
from server.web.caller import Caller, Handlers


class Arrivals:
    """This does what every way in shares: it finds the player, checks them, and counts a guess."""

    def __init__(
        self,
        node: Node,
        settings: Settings,
        tables: Tables,
        clubs: Clubs,
        players: Players,
        greet: Callable[[Viewer], None],
    ) -> None:
        """`greet` is called for each socket that has come in."""
        self._players, self._greet = players, greet
        self._ways_in: dict[type, Callable[[Caller, Any], Awaitable[Room[Any, Any]]]] = {
            c.Create: tables.create,
            c.Join: tables.join,
            c.FindTable: tables.find,
            c.CreateClub: clubs.create,
            c.JoinClub: clubs.join,
        }
        screens = Screens(node.store, settings)
        self.handlers = Handlers(
            anywhere={
                **dict.fromkeys(self._ways_in, self._arrive),
                c.Reclaim: Reclaims(node, tables.kind, clubs.kind, players).reclaim,
                c.ClaimScreen: screens.claim,
            },
            at_a_table={c.OfferScreen: screens.offer},
            in_a_club={c.OfferScreen: screens.offer},
        )

    async def _arrive(self, caller: Caller, command: c.Arrival) -> None:
        viewer = caller.viewer
        if caller.room:
            raise Refusal("already_joined", "This socket is already at a table or in a club.")
        viewer.token = codes.token_for(command.token)
        player, viewer.generation = await self._players.holder_of(viewer.token)
        viewer.player = player
        known = await self._players.check_arrival(caller, player)
        command = ladder_prizes.without_unearned_face(command, known)
        command = known.supply(command) if known else command
        way_in = self._ways_in[type(command)]
        if isinstance(command, c.Join | c.JoinClub):
            async with caller.quota.guess(or_return=True) as may_guess:
                caller.only_return = not may_guess
                caller.room = await way_in(caller, command)
        else:
            caller.room = await way_in(caller, command)
        self._greet(viewer)
        if viewer.player == player:  # a shared screen is nobody
            await self._players.note_arrival(caller, known)
