"""This turns a replay into a table's own views for the page, with every hand beside them."""

import asyncio
from collections.abc import Iterator
from typing import Any, Final

from msgspec import Struct, structs

from engine import facts as f
from engine import scoring
from engine.cards import Cards, in_order
from engine.match import Match
from engine.round import Round, evolve
from protocol.diff import diff
from protocol.events import Event, Forgot, Left, round_events
from protocol.messages import Patch
from protocol.replay import Replay
from protocol.view import View
from server.game.roster.state import Person
from server.game.table.draft import Timing
from server.game.table.state import Seat, Table
from server.game.table.views import public_view

MOVES_A_SLICE: Final = 10
VIEWS_COST: Final = 30  # against an address's requests a minute


class Frame(Struct, frozen=True):
    """A frame is one moment of a replay."""

    view: View
    hands: dict[str, Cards]


async def frames(replay: Replay) -> dict[str, Any]:
    """Give the first frame whole, and a patch for each move. Tables go on between slices."""
    round = Round.dealt(replay.deal)
    first = last = _frame(replay, round)
    patches = []
    for number, facts in enumerate(replay.moves):
        if not number % MOVES_A_SLICE:
            await asyncio.sleep(0)
        round = evolve(round, facts)
        frame = _frame(replay, round)
        patches.append(Patch(diff(last, frame), (*_unsaid(replay, facts), *round_events(facts))))
        last = frame
    return {"first": first, "patches": patches, "seed": replay.deal.seed}


def _unsaid(replay: Replay, facts: tuple[f.Fact, ...]) -> Iterator[Event]:
    """Yield what a live table tells in another way, or leaves for the players to notice."""
    for fact in facts:
        if type(fact) is f.Exposed:
            yield Forgot(fact.seat)
        elif type(fact) is f.Leave and (player := replay.players[fact.seat]):
            yield Left(fact.seat, player.name, "left")


def _frame(replay: Replay, round: Round) -> Frame:
    seats = tuple(
        Seat(str(seat), player.bot) if player and seat in round.seats else None
        for seat, player in enumerate(replay.players)
    )
    match = Match(tuple(player.score if player else 0 for player in replay.players), replay.round)
    if round.end:
        match = scoring.added_to(match, round.end)
    table = Table("", round.rules, seats=seats, match=match, round=round, step=round.step)
    table.roster.people = {
        str(seat): Person("", player.name, player.face, player.program)
        for seat, player in enumerate(replay.players)
        if player
    }
    table.phase = "round_over" if round.end else "playing"
    view = structs.replace(public_view(table, Timing()), paused=False)
    return Frame(view, {str(seat): in_order(round.hands[seat]) for seat in round.seats})
