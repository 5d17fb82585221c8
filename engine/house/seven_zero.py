"""`seven_zero`: a 7 swaps hands with a chosen player, and a 0 passes every hand along.

`options` asks here directly which cards need a target.
"""

from typing import Final

from engine.cards import DECK, FACE, Cards
from engine.draft import Draft
from engine.facts import Called, Play, Rotated, Swapped
from engine.house.rule import HouseRule
from engine.refusal import Refusal
from engine.round import Round
from engine.seats import drop

_SEVENS: Final = frozenset(card for card in DECK if FACE[card] == "7")


def swapping(round: Round, seat: int, cards: Cards) -> Cards:
    """Give the 7s among `cards` that would swap hands if played now. A last card swaps nothing."""
    return tuple(filter(_SEVENS.__contains__, cards)) if len(round.hands[seat]) > 1 else ()


def target(round: Round, play: Play) -> int | None:
    """Give the seat with which a 7 swaps. With one other player, it need not be named."""
    others = drop(round.seats, play.seat)
    chosen = others[0] if play.target is None and len(others) == 1 else play.target
    if chosen not in others:
        raise Refusal("target_needed", "A 7 needs another player's seat to swap hands with.")
    return chosen


def move_hands(draft: Draft, play: Play) -> bool:
    """Swap hands for a 7, or pass them all on for a 0, and say whether any moved."""
    round = draft.round
    if play.target is not None:
        draft.add(Swapped(play.seat, play.target))
        moved: tuple[int, ...] = (play.seat, play.target)
    elif FACE[play.card] == "0":
        draft.add(Rotated(round.direction))
        moved = round.seats
    else:
        return False
    for seat in moved:
        # Nobody owes a call for a hand that they were given, so it comes with its badge.
        if len(round.hands[seat]) == 1 and round.rules.last_call != "off":
            draft.add(Called(seat))
    return True


RULE = HouseRule(in_force=lambda rules: rules.seven_zero, move_hands=[move_hands])
