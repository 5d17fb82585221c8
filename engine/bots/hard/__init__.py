"""The hard bot: it counts cards, reads the others' moves, and scores its own with a network."""

from operator import attrgetter
from random import Random
from typing import Final, Literal, NamedTuple, TypeAlias

from engine.bots import house
from engine.bots.hard import features, memory
from engine.bots.hard.features import DRAW, KEEP, Outlook
from engine.bots.hard.kinds import HUE, KIND, of_hue
from engine.bots.hard.network import network
from engine.bots.hard.reading import chance_holds
from engine.cards import COLOR, COLORS, WILD_FOUR, Card, Color, in_order
from engine.facts import Challenge, Draw, Keep, Move, Play
from engine.sight import Sight

Reason: TypeAlias = Literal[
    "go_out", "stuck", "challenge", "stack", "jump_in", "swap", "hold_on", "only_card",
    "chain", "attack", "again", "they_lack", "long_color", "shape",
]  # fmt: skip

_SURE_ENOUGH_TO_CHALLENGE: Final = 0.85


class Advice(NamedTuple):
    move: Move
    reason: Reason


class Option(NamedTuple):
    move: Move
    score: float
    outlook: Outlook


def choose(sight: Sight, _: Random) -> Move:
    return advise(sight).move


def advise(sight: Sight) -> Advice:
    if not sight.playable:
        return _challenge_or_take(sight)
    if house.keeps_for_last(sight):
        return Advice(Keep(sight.seat), "hold_on")
    options = weigh(house.sensible(sight), passing=_may_pass(sight))
    best = max(options, key=attrgetter("score"))
    return Advice(best.move, reason(sight, best, sum(type(o.move) is Play for o in options)))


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
    return list(map(Option, moves, scores, outlooks))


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


def _challenge_or_take(sight: Sight) -> Advice:
    if sight.suspect is None or not sight.suspect_color:
        return Advice(Draw(sight.seat), "stuck")
    at, reading = memory.position(sight), memory.read_table(sight)
    guilty = chance_holds(reading, sight.suspect, of_hue(HUE[sight.suspect_color]), at.unseen)
    if guilty >= _SURE_ENOUGH_TO_CHALLENGE:
        return Advice(Challenge(sight.seat), "challenge")
    return Advice(Draw(sight.seat), "stuck")


def reason(sight: Sight, option: Option, choices: int) -> Reason:
    """The plainest thing that is true of the move."""
    if not isinstance(option.move, Play):
        return "hold_on"
    card, outlook = option.move.card, option.outlook
    blocks = outlook.plays_skip or outlook.plays_draw_two or outlook.plays_wild_draw_four
    reasons: dict[Reason, object] = {
        "go_out": len(sight.hand) == 1,
        "jump_in": sight.turn != sight.seat,
        "stack": sight.penalty,
        "swap": house.cards_saved(sight, card) > 0,
        "only_card": choices == 1,
        "chain": outlook.moves_again and outlook.chain_goes_out,
        "attack": (blocks or outlook.plays_reverse) and sight.counts[sight.next_seat] <= 3,
        "again": outlook.moves_again,
        "they_lack": outlook.answerer_holds_this_color < 0.35,
        "long_color": outlook.cards_left_in_this_color * 2
        >= max(1, round(outlook.longest_color_left * 3)),
    }
    return next((reason for reason, holds in reasons.items() if holds), "shape")
