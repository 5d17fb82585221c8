"""This works out what a move would lead to, from what the seat can see."""

from typing import NamedTuple

from engine import facts as f
from engine.bots import house
from engine.cards import (
    COLOR,
    COLORS,
    FACE,
    MATCHING,
    PENALTY,
    REVERSE,
    SKIP,
    WILD_FOUR,
    Card,
    Cards,
    Color,
    in_order,
    is_number,
    without,
    without_all,
)
from engine.seats import next_seat
from engine.sight import Sight


class Outcome(NamedTuple):
    """The table as a move leaves it. A card that is drawn or swapped in is not known."""

    top: Card
    color: Color | None
    left: Cards  # what stays in the hand
    mover: int  # whose turn comes next


def outcome(sight: Sight, move: f.Move) -> Outcome:
    if type(move) is not f.Play:
        return Outcome(sight.discards[-1], sight.color, sight.hand, sight.next_seat)
    left = without_all(sight.hand, move.cards)
    return Outcome(move.top, COLOR[move.top] or move.color, left, moves_next(sight, move.top))


def single_plays(sight: Sight) -> list[f.Play]:
    """List each card that can be played, and each wild once for every colour."""
    return [
        f.Play(sight.seat, card, color, house.swap_target(sight, card))
        for card in in_order(tuple(set(sight.playable)))
        for color in ((None,) if COLOR[card] else COLORS)
    ]


def giver_of(sight: Sight, move: f.Move) -> int | None:
    """Whose hand this seat would get."""
    if type(move) is not f.Play or not sight.rules.seven_zero or len(sight.hand) == len(move.cards):
        return None
    if move.card in sight.swaps:
        return sight.next_seat if move.target is None else move.target
    if FACE[move.card] == "0":
        return next_seat(sight.seats, sight.seat, -sight.direction)
    return None


def hits(sight: Sight, card: Card) -> bool:
    return FACE[card] in (SKIP, *PENALTY) or (FACE[card] == REVERSE and len(sight.seats) == 2)


def stays_open(sight: Sight, card: Card) -> bool:
    """Whether the next player gets a turn in which to answer its penalty."""
    challenged = card == WILD_FOUR and sight.rules.wild_four == "challenge"
    return challenged or (sight.rules.stacking and FACE[card] in PENALTY)


def costs_a_turn(sight: Sight, card: Card) -> bool:
    """Tell whether the next player misses a turn, with no chance to answer."""
    return hits(sight, card) and not stays_open(sight, card)


def moves_next(sight: Sight, card: Card) -> int:
    if costs_a_turn(sight, card):
        return next_seat(sight.seats, sight.next_seat, sight.direction)
    turned = -1 if FACE[card] == REVERSE else 1
    return next_seat(sight.seats, sight.seat, sight.direction * turned)


def runs_out(sight: Sight, top: Card, color: Color | None, hand: Cards) -> bool:
    """Whether the whole hand can follow `top` with no turn for anyone else."""
    for card in MATCHING[color, FACE[top]].intersection(hand):
        left = without(hand, card)
        if not left:
            return sight.rules.finish_on == "any" or is_number(card)
        barred = card == WILD_FOUR and sight.rules.wild_four != "free"
        if moves_next(sight, card) == sight.seat and not barred:
            colors = [each for each in COLORS if COLOR[card] in (each, None)]
            if any(runs_out(sight, card, each, left) for each in colors):
                return True
    return False


def drew_on(sight: Sight, seat: int) -> set[Color]:
    """The colour on which `seat` last took cards by drawing, unless they have played it since."""
    color = COLOR[sight.opening] if sight.opening else None
    lacks: set[Color] = set()
    for before, fact in zip((None, *sight.history), sight.history, strict=False):
        if type(fact) is f.Play:
            color = COLOR[fact.top] or fact.color
            if fact.seat == seat:
                lacks -= {color, *(COLOR[card] for card in fact.cards)}
        elif type(fact) is f.Took and fact.seat == seat:
            drew = fact.why == "draw" and fact.count and before != f.TimeOut(seat)
            lacks = {color} if drew and color else set()
        elif isinstance(fact, f.Swapped | f.Rotated):
            lacks = set()
    return lacks
