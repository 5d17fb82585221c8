"""The hard bot: it counts cards, reads the others' moves, and scores its own with a network."""

from operator import attrgetter
from random import Random
from typing import Final, NamedTuple

from engine.bots import house
from engine.bots.hard import features, memory
from engine.bots.hard.features import DRAW, KEEP
from engine.bots.hard.kinds import HUE, KIND, of_hue
from engine.bots.hard.network import network
from engine.bots.hard.reading import Reading, chance_holds
from engine.bots.hard.reasons import Reason, for_hint
from engine.cards import COLOR, COLORS, WILD_FOUR, in_order
from engine.facts import Challenge, Draw, Keep, Move, Play
from engine.house.same_number import on_top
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


def weigh(sight: Sight, *, passing: bool, besides: Move | None = None) -> list[Option]:
    """Score each play that the bot would consider and, with `passing`, drawing or keeping.

    `besides` is someone else's move. It is scored too if it involved a choice that the bot makes
    by rule: which cards to take along, or whom to swap hands with.
    """
    at, reading, seat = memory.position(sight), memory.read_table(sight), sight.seat
    plays = _plays(sight)
    if isinstance(besides, Play):
        chose_whom = besides.target is not None and len(sight.others) > 1
        if chose_whom or besides.card in sight.companions:
            plays.append(besides)
    moves: list[Move] = [*plays]
    outlooks = [_outlook(at, reading, play) for play in plays]
    if passing:
        moves.append(Keep(seat) if sight.drawn else Draw(seat))
        outlooks.append(features.outlook(at, reading, KEEP if sight.drawn else DRAW, at.hue))
    scores = network(at).scores(features.situation(at, reading), outlooks)
    return list(map(Option, moves, scores))


def _outlook(at: features.Position, reading: Reading, play: Play) -> features.Outlook:
    """Describe a play for the network.

    That knows only single cards, so it is shown the top one, played from what the rest leave.
    """
    if play.target is not None:
        at = at._replace(swap_with=play.target)
    if play.also:
        hand = at.hand.copy()
        for card in play.cards[:-1]:
            hand.remove(KIND[card])
        at = at._replace(hand=hand)
    top = play.top
    return features.outlook(at, reading, KIND[top], HUE[COLOR[top] or play.color or "r"])


def _plays(sight: Sight) -> list[Play]:
    cards = list(dict.fromkeys(in_order(sight.playable)))
    bluff = sight.rules.wild_four == "challenge" and any(
        COLOR[c] == (sight.color or "") for c in cards
    )
    plays, seat = [], sight.seat
    for card in cards:
        if others := house.worth_taking_along(sight, card):
            tops = dict.fromkeys(others)
            plays += [Play(seat, card, call=True, also=on_top(others, top)) for top in tops]
        elif COLOR[card]:
            plays.append(Play(seat, card, target=house.swap_target(sight, card), call=True))
        elif not (bluff and card == WILD_FOUR):
            plays += [Play(seat, card, color, call=True) for color in COLORS]
    return plays


def _may_pass(sight: Sight) -> bool:
    """Say whether to weigh drawing or keeping. In training, that never cost more than one card."""
    cheap = "keep" in sight.can or ("draw" in sight.can and not sight.rules.draw_until_playable)
    allowed = features.may_draw_by_choice(len(sight.hand), sight.pile, sight.reshuffles)
    return cheap and allowed and not sight.penalty and not house.goes_out(sight, sight.playable[0])


def _challenge_or_take(sight: Sight) -> Move:
    if sight.suspect is None or not sight.suspect_color:
        return Draw(sight.seat)
    at, reading = memory.position(sight), memory.read_table(sight)
    guilty = chance_holds(reading, sight.suspect, of_hue(HUE[sight.suspect_color]), at.unseen)
    if guilty >= _SURE_ENOUGH_TO_CHALLENGE:
        return Challenge(sight.seat)
    return Draw(sight.seat)
