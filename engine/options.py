"""What a seat may do now. Views, bots and refusals all ask here."""

from typing import Final, Literal, TypeAlias

from engine import calls, house
from engine.cards import FACE, MATCHING, Card, Cards, without
from engine.house import same_number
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
    fit = frozenset() if round.penalty else MATCHING[round.color, FACE[round.discards[-1]]]
    for rule in house.in_force(round.deal.rules):
        fit = rule.fitting(round, seat, fit)
    return fit


def playable(round: Round, seat: int) -> Cards:
    """The cards in hand that `seat` may play, twins included."""
    rules = house.in_force(round.deal.rules)
    if round.end or (not rules and seat != round.turn):
        return ()
    hand = round.hands[seat]
    if len(hand) == 1 and not all(rule.may_go_out_on(hand[0]) for rule in rules):
        return ()
    if seat != round.turn:
        return sum([rule.out_of_turn(round, seat) for rule in rules], ())
    if round.drawn:
        return (round.drawn,)
    return tuple(filter(fitting(round, seat).__contains__, hand))


def swapping(round: Round, seat: int, cards: Cards) -> Cards:
    """Those of `cards` that would need another seat as their target."""
    if not (rules := house.in_force(round.deal.rules)):
        return ()
    return tuple([card for rule in rules for card in cards if rule.needs_target(round, seat, card)])


def companions(round: Round, seat: int, cards: Cards) -> dict[Card, Cards]:
    """For each of the playable `cards` that can take others along, those others."""
    if not round.deal.rules.same_number:
        return {}
    found = ((card, same_number.companions(round, seat, card)) for card in cards)
    return {card: others for card, others in found if others}


def can(round: Round, seat: int) -> tuple[Can, ...]:
    if round.end:
        return ()
    open_now: tuple[Can, ...] = ()
    if seat == round.turn:
        if not _must_play(round):
            open_now = ("keep",) if round.drawn else ("draw",)
        if round.suspect:
            open_now += ("challenge",)
    if calls.may_call(round, seat):
        open_now += ("call",)
    if round.exposed and calls.catchable(round, seat):
        open_now += ("catch",)
    return open_now


def _must_play(round: Round) -> bool:
    for rule in house.in_force(round.deal.rules):
        if rule.forces_a_play(round):
            return bool(playable(round, round.turn))
    return False


def require(round: Round, seat: int, move: Literal["draw", "keep", "challenge"]) -> None:
    if move not in can(round, seat):
        require_turn(round, seat)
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
