"""The hard bot: it counts cards, reads the others' moves, and scores its own with a network."""

from operator import attrgetter
from random import Random
from typing import Final, NamedTuple

from engine.bots import house
from engine.bots.hard import features, memory
from engine.bots.hard.features import DRAW, KEEP
from engine.bots.hard.kinds import HUE, KIND, of_hue
from engine.bots.hard.network import network
from engine.bots.hard.reading import chance_holds
from engine.bots.hard.reasons import Reason, for_hint
from engine.cards import COLOR, COLORS, WILD_FOUR, Card, Color, in_order
from engine.facts import Challenge, Draw, Keep, Move, Play
from engine.sight import Sight

_SURE_ENOUGH_TO_CHALLENGE: Final = 0.85


class Advice(NamedTuple):
    move: Move
    reason: Reason


class Option(NamedTuple):
    move: Move
    score: float


def choose(sight: Sight, _: Random) -> Move:
    return best_move(sight)


def advise(sight: Sight) -> Advice:
    move = best_move(sight)
    return Advice(move, for_hint(sight, move))


def best_move(sight: Sight) -> Move:
    if not sight.playable:
        return _challenge_or_take(sight)
    if house.keeps_for_last(sight):
        return Keep(sight.seat)
    options = weigh(house.sensible(sight), passing=_may_pass(sight))
    return max(options, key=attrgetter("score")).move


def weigh(sight: Sight, *, passing: bool) -> list[Option]:
    """Each card that it would consider, in each colour; and with `passing`, to draw or keep."""
    at, reading, seat = memory.position(sight), memory.read_table(sight), sight.seat
    moves: list[Move] = []
    outlooks = []
    for card, color in _plays(sight):
        target = house.swap_target(sight, card)
        moves.append(Play(seat, card, None if COLOR[card] else color, target, call=True))
        outlooks.append(features.outlook(at, reading, KIND[card], HUE[color]))
    if passing:
        moves.append(Keep(seat) if sight.drawn else Draw(seat))
        outlooks.append(features.outlook(at, reading, KEEP if sight.drawn else DRAW, at.hue))
    scores = network(at).scores(features.situation(at, reading), outlooks)
    return list(map(Option, moves, scores))


def _plays(sight: Sight) -> list[tuple[Card, Color]]:
    cards = list(dict.fromkeys(in_order(sight.playable)))
    bluff = sight.rules.wild_four == "challenge" and any(
        COLOR[c] == (sight.color or "") for c in cards
    )
    return [
        (card, color)
        for card in cards
        for color in COLORS
        if COLOR[card] in (color, None) and not (bluff and card == WILD_FOUR)
    ]


def _may_pass(sight: Sight) -> bool:
    """Only where passing costs one card, as it did in training."""
    cheap = "keep" in sight.can or ("draw" in sight.can and not sight.rules.draw_until_playable)
    allowed = features.may_draw_by_choice(len(sight.hand), sight.pile, sight.reshuffles)
    return cheap and allowed and not sight.penalty and len(sight.hand) > 1


def _challenge_or_take(sight: Sight) -> Move:
    if sight.suspect is None or not sight.suspect_color:
        return Draw(sight.seat)
    at, reading = memory.position(sight), memory.read_table(sight)
    guilty = chance_holds(reading, sight.suspect, of_hue(HUE[sight.suspect_color]), at.unseen)
    if guilty >= _SURE_ENOUGH_TO_CHALLENGE:
        return Challenge(sight.seat)
    return Draw(sight.seat)
