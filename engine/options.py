"""What a seat may do now. Views, bots and the rule checks all ask here."""

from typing import Literal, TypeAlias

from engine import calls
from engine.cards import FACE, MATCHING, WILD_FOUR, Card, Cards
from engine.house import jump_in, seven_zero, stacking, wild_four
from engine.round import Round

Can: TypeAlias = Literal["draw", "keep", "challenge", "call", "catch"]


def fitting(round: Round, seat: int) -> frozenset[Card]:
    """The cards of the deck that `seat` could put on the discards on its turn."""
    fit = stacking.answers(round) if round.penalty else MATCHING[round.color, FACE[round.top]]
    return fit - {WILD_FOUR} if wild_four.forbidden(round, seat) else fit


def playable(round: Round, seat: int) -> Cards:
    """The cards in hand that `seat` may play, twins included."""
    if round.end:
        return ()
    if seat != round.turn:
        return jump_in.twins(round, seat)
    if round.drawn:
        return (round.drawn,)
    fit = fitting(round, seat)
    return tuple([card for card in round.hands[seat] if card in fit])


def swapping(round: Round, seat: int, cards: Cards) -> Cards:
    """Those of `cards` that would need a seat to swap with."""
    if not round.rules.seven_zero:
        return ()
    return tuple([card for card in cards if seven_zero.swaps(round, seat, card)])


def can(round: Round, seat: int) -> tuple[Can, ...]:
    if round.end:
        return ()
    open_now: tuple[Can, ...] = ()
    if seat == round.turn:
        open_now = ("keep",) if round.drawn else ("draw",)
        if round.suspect:
            open_now += ("challenge",)
    if calls.may_call(round, seat):
        open_now += ("call",)
    if round.exposed and calls.catchable(round, seat):
        open_now += ("catch",)
    return open_now
