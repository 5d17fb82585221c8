"""What a seat may do now. Views, bots and refusals all ask here.

Each move asks several times, so these are plain loops: a comprehension costs a call of its own.
"""

from typing import Final, Literal, TypeAlias

from engine import calls, house
from engine.cards import FACE, MATCHING, Card, Cards, without
from engine.house import same_number, seven_zero
from engine.house.rule import Hooks
from engine.refusal import Refusal
from engine.round import Round

Can: TypeAlias = Literal["draw", "keep", "challenge", "call", "catch"]

_WHY_NOT: Final = {
    "draw": ("already_drew", "You have drawn: play that card or keep it."),
    "keep": ("nothing_drawn", "You have no drawn card to keep."),
    "challenge": ("no_challenge", "There is no Wild Draw Four to challenge."),
}


def fitting(round: Round, seat: int) -> frozenset[Card]:
    """The cards of the deck that `seat` could put on the discards on its turn."""
    return _fitting(round, seat, house.in_force(round.deal.rules))


def _fitting(round: Round, seat: int, hooks: Hooks) -> frozenset[Card]:
    fit = frozenset() if round.penalty else MATCHING[round.color, FACE[round.discards[-1]]]
    for adjust in hooks.fitting:
        fit = adjust(round, seat, fit)
    return fit


def playable(round: Round, seat: int, hand: Cards = ()) -> Cards:
    """The cards in hand that `seat` may play, twins included.

    They come in the order of the hand. For another order, pass the `hand` arranged that way.
    """
    if round.end:
        return ()
    hooks, hand = house.in_force(round.deal.rules), hand or round.hands[seat]
    if len(hand) == 1:
        for may_go_out_on in hooks.may_go_out_on:
            if not may_go_out_on(hand[0]):
                return ()
    cards: Cards = ()
    if seat != round.turn:
        for out_of_turn in hooks.out_of_turn:
            cards += out_of_turn(round, seat)
    elif round.drawn:
        cards = (round.drawn,)
    else:
        fit = _fitting(round, seat, hooks)
        for card in hand:
            if card in fit:
                cards += (card,)
    return cards


def swapping(round: Round, seat: int, cards: Cards) -> Cards:
    """Those of `cards` that would need another seat as their target."""
    return seven_zero.swapping(round, seat, cards) if round.deal.rules.seven_zero else ()


def companions(round: Round, seat: int, cards: Cards) -> dict[Card, Cards]:
    """For each of the playable `cards` that can take others along, those others."""
    found = {}
    if round.deal.rules.same_number:
        for card in cards:
            if others := same_number.companions(round, seat, card):
                found[card] = others
    return found


def can(round: Round, seat: int) -> tuple[Can, ...]:
    """Give what a seat may do now, other than play a card."""
    if round.end:
        return ()
    open_now = _instead_of_playing(round) if seat == round.turn else ()
    if calls.may_call(round, seat):
        open_now += ("call",)
    if round.exposed and calls.catchable(round, seat):
        open_now += ("catch",)
    return open_now


def _instead_of_playing(round: Round) -> tuple[Can, ...]:
    """What the seat on turn may do with its turn, other than play a card."""
    open_now: tuple[Can, ...] = ("keep",) if round.drawn else ("draw",)
    # Even under `must_play`, a penalty may always be taken.
    if round.deal.rules.must_play and not round.penalty and playable(round, round.turn):
        open_now = ()
    return (*open_now, "challenge") if round.suspect else open_now


def require(round: Round, seat: int, move: Literal["draw", "keep", "challenge"]) -> None:
    require_turn(round, seat)
    if move not in _instead_of_playing(round):
        if move == ("keep" if round.drawn else "draw"):
            raise Refusal("must_play", "You hold a card that fits, and must play.")
        raise Refusal(*_WHY_NOT[move])


def require_playable(round: Round, seat: int, card: Card) -> None:
    if card not in playable(round, seat):
        require_turn(round, seat)
        if card not in round.hands[seat]:
            raise Refusal("not_in_hand", "You do not hold that card.")
        if round.drawn:
            raise Refusal("not_playable", "After a draw, only the drawn card can be played.")
        raise Refusal("not_playable", "That card cannot be played now.")


def require_companions(round: Round, seat: int, card: Card, also: Cards) -> None:
    held = without(round.hands[seat], card)
    if any(also.count(other) > held.count(other) for other in also):
        raise Refusal("not_in_hand", "You do not hold all of those cards.")
    allowed = companions(round, seat, (card,)).get(card, ())
    if any(other not in allowed for other in also):
        raise Refusal(
            "not_playable",
            "Only cards of one number go together, on your own turn and with same_number on.",
        )


def require_turn(round: Round, seat: int) -> None:
    if seat != round.turn:
        raise Refusal("not_your_turn", "It is not your turn.")
