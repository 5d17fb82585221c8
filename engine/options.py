"""What a seat may do now. Views, bots and the rule checks all ask here."""

from typing import Literal, TypeAlias

from engine import calls
from engine.cards import FACE, MATCHING, Card, Cards
from engine.round import Round

Can: TypeAlias = Literal["draw", "keep", "challenge", "call", "catch"]


def fitting(round: Round, seat: int) -> frozenset[Card]:
    """The cards of the deck that `seat` could put on the discards on its turn."""
    return MATCHING[round.color, FACE[round.discards[-1]]]


def playable(round: Round, seat: int) -> Cards:
    """The cards in hand that `seat` may play, twins included."""
    if round.end or seat != round.turn:
        return ()
    if round.drawn:
        return (round.drawn,)
    fit = fitting(round, seat)
    return tuple([card for card in round.hands[seat] if card in fit])


def can(round: Round, seat: int) -> tuple[Can, ...]:
    if round.end:
        return ()
    open_now: tuple[Can, ...] = ()
    if seat == round.turn:
        open_now = ("keep",) if round.drawn else ("draw",)
    if calls.may_call(round, seat):
        open_now += ("call",)
    if round.exposed and calls.catchable(round, seat):
        open_now += ("catch",)
    return open_now
