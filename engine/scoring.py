"""Who won a round, and what each seat scores."""

from typing import Protocol

from engine import teams
from engine.cards import points
from engine.facts import Ended
from engine.match import Match
from engine.round import Round


class Ending(Protocol):
    """The engine's `Ended`, or a table's `Result`."""

    @property
    def winner(self) -> int | None: ...
    @property
    def winners(self) -> tuple[int, ...]: ...
    @property
    def points(self) -> int: ...


def going_out(round: Round, seat: int) -> Ended:
    """Give the ending of a round that this seat wins, with the points of its opponents' hands."""
    beaten = teams.opponents(round.rules, round.seats, seat)
    side = tuple(each for each in round.seats if each not in beaten)
    won = sum(points(round.hands[loser]) for loser in beaten)
    return Ended(seat, won, side if len(side) > 1 else ())


def as_it_stands(round: Round) -> Ended:
    """Give the ending of a round whose time is up.

    The side whose cards are worth least wins, and then the one with fewer. Otherwise nobody does.
    """

    def held(seats: tuple[int, ...]) -> tuple[int, int]:
        cards = sum((round.hands[seat] for seat in seats), ())
        return points(cards), len(cards)

    best, second, *_ = sorted({teams.side(round.rules, seat) for seat in round.seats}, key=held)
    if held(best) == held(second):
        return Ended()
    return going_out(round, min(best, key=lambda seat: held((seat,))))


def places(round: Round, match: Match, seats: tuple[int, ...]) -> dict[int, int]:
    """Give each seat's place in the match, from 1. Partners share a place.

    The higher score comes first, and then the fewer points left in hand.
    """
    sides = {seat: teams.side(round.rules, seat) for seat in seats}
    marks = {
        side: (-match.scores[seat], sum(points(round.hands[each]) for each in side))
        for seat, side in sides.items()
    }
    if round.end and round.end.winner in sides and not round.hands[round.end.winner]:
        marks[sides[round.end.winner]] = (-match.scores[round.end.winner], -1)  # they went out
    return {s: 1 + sum(mark < marks[side] for mark in marks.values()) for s, side in sides.items()}


def winners(ending: Ending) -> tuple[int, ...]:
    """Give the seats that won. There are none after a tie, or for lack of players."""
    return () if ending.winner is None else ending.winners or (ending.winner,)


def losers(round: Round, ending: Ending) -> tuple[int, ...]:
    """The seats whose cards count."""
    return tuple(seat for seat in round.seats if seat not in winners(ending))


def points_for(ending: Ending, seat: int) -> int:
    return ending.points if seat in winners(ending) else 0


def added_to(match: Match, ending: Ending) -> Match:
    for seat in winners(ending):
        match = match.scored(seat, ending.points)
    return match
