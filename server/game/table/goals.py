"""The goals of the ladder's steps. Each is a figure that is read from a finished round's facts."""

from collections.abc import Callable, Iterator
from typing import Final

from engine import facts as f
from engine import teams
from engine.cards import COLOR
from engine.round import Round
from protocol.solo import Goal, GoalKind


def figure(kind: GoalKind, round: Round, seat: int) -> int:
    """Give what this seat achieved. A goal that is simply met or missed has a figure of 1 or 0."""
    return _FIGURES[kind](round, seat)


def is_met(goal: Goal, reached: int) -> bool:
    return reached <= goal.number if goal.kind == "turns" else reached >= goal.number


def _never_drew(round: Round, seat: int) -> int:
    return f.Draw(seat) not in round.history


def _went_out_on_a_wild(round: Round, seat: int) -> int:
    return not round.hands[seat] and not COLOR[round.top]


def _turns(round: Round, seat: int) -> int:
    """Count a seat's turns. A draw, and what is done with that card, are one turn."""
    moves = sum(isinstance(fact, f.Move) and fact.seat == seat for fact in round.history)
    return moves - round.history.count(f.Turn(seat, drew=True))


def _points(round: Round, _: int) -> int:
    return round.end.points if round.end else 0


def _shortest_other_hand(round: Round, seat: int) -> int:
    return min(len(round.hands[other]) for other in teams.opponents(round.rules, round.seats, seat))


def _best_swap(round: Round, seat: int) -> int:
    return max(_cards_shed_by_swaps(round, seat), default=0)


def _cards_shed_by_swaps(round: Round, seat: int) -> Iterator[int]:
    """Yield how many cards shorter each of this seat's swaps made its hand.

    No fact holds the size of a hand, so this goes through the round again.
    """
    position = Round.dealt(round.deal)
    for fact in round.history[len(round.deal.opening) :]:
        if type(fact) is f.Swapped and fact.seat == seat:
            yield len(position.hands[seat]) - len(position.hands[fact.target])
        fact.apply(position)


def _jumps(round: Round, seat: int) -> int:
    return round.history.count(f.JumpedIn(seat))


_FIGURES: Final[dict[GoalKind, Callable[[Round, int], int]]] = {
    "no_draw": _never_drew,
    "wild_last": _went_out_on_a_wild,
    "turns": _turns,
    "points": _points,
    "lead": _shortest_other_hand,
    "swap": _best_swap,
    "jumps": _jumps,
}
