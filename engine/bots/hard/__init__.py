"""The hard bot: it counts cards, reads the others' moves, and scores its own with a network."""

from random import Random
from typing import Final, Literal, NamedTuple, TypeAlias

from engine.bots import house
from engine.bots.hard import features, memory
from engine.bots.hard.features import DRAW, KEEP, Outlook, Position
from engine.bots.hard.kinds import HUE, KIND, of_hue
from engine.bots.hard.network import network
from engine.bots.hard.reading import Reading, chance_holds
from engine.cards import COLOR, COLORS, WILD_FOUR, Card, Color, in_order
from engine.facts import Challenge, Draw, Keep, Move, Play
from engine.sight import Sight

Reason: TypeAlias = Literal[
    "go_out", "stuck", "challenge", "stack", "jump_in", "swap", "hold_on", "only_card",
    "chain", "attack", "again", "they_lack", "long_color", "shape",
]  # fmt: skip

# The networks learned the Classic game, so a swap's worth is added to their scores.
_SCORE_FOR_A_CARD_SAVED: Final = 6.0
_SURE_ENOUGH_TO_CHALLENGE: Final = 0.85


class Advice(NamedTuple):
    move: Move
    reason: Reason


def choose(sight: Sight, _: Random) -> Move:
    return advise(sight).move


def advise(sight: Sight) -> Advice:
    seat = sight.seat
    if not sight.playable and sight.suspect is None:
        return Advice(Draw(seat), "stuck")
    at, reading = memory.position(sight), memory.read_table(sight)
    if not sight.playable:
        return _challenge_or_take(sight, at, reading)
    plays = _plays(sight)
    outlooks = [features.outlook(at, reading, KIND[card], HUE[color]) for card, color in plays]
    if _may_pass(sight):
        outlooks.append(features.outlook(at, reading, KEEP if sight.drawn else DRAW, at.hue))
    scores = network(at.players).scores(features.situation(at, reading), outlooks)
    for place, (card, _) in enumerate(plays):
        scores[place] += _SCORE_FOR_A_CARD_SAVED * house.cards_saved(sight, card)
    best = scores.index(max(scores))
    if best == len(plays):
        return Advice(Keep(seat) if sight.drawn else Draw(seat), "hold_on")
    card, color = plays[best]
    play = Play(
        seat, card, None if COLOR[card] else color, house.swap_target(sight, card), call=True
    )
    return Advice(play, _reason(sight, card, outlooks[best], len(plays)))


def _plays(sight: Sight) -> list[tuple[Card, Color]]:
    cards = list(dict.fromkeys(in_order(sight.playable)))
    bluff = sight.rules.wild_four == "challenge" and any(COLOR[c] == sight.color for c in cards)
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


def _challenge_or_take(sight: Sight, at: Position, reading: Reading) -> Advice:
    assert sight.suspect is not None
    assert sight.suspect_color
    guilty = chance_holds(reading, sight.suspect, of_hue(HUE[sight.suspect_color]), at.unseen)
    if guilty >= _SURE_ENOUGH_TO_CHALLENGE:
        return Advice(Challenge(sight.seat), "challenge")
    return Advice(Draw(sight.seat), "stuck")


def _reason(sight: Sight, card: Card, outlook: Outlook, choices: int) -> Reason:
    """The plainest thing that is true of the chosen card."""
    blocks = outlook.plays_skip or outlook.plays_draw_two or outlook.plays_wild_draw_four
    reasons: dict[Reason, object] = {
        "go_out": len(sight.hand) == 1,
        "jump_in": "draw" not in sight.can and "keep" not in sight.can,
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
