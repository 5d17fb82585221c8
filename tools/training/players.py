"""Who plays in training. The learner sits in seat 0, and its choices are written down."""

from typing import Any, NamedTuple

import numpy as np

from engine.bots.hard import features, kinds
from engine.bots.hard.features import DRAW, KEEP, Outlook, Position, Situation
from engine.bots.hard.kinds import DRAW_TWO, FACES, REVERSE, SKIP, WILD, WILD_FOUR
from tools.training import game as g
from tools.training.compiling import Floats, Ints, lean
from tools.training.game import Game

RANDOM, TIPS, ITSELF = 0, 1, 2
SHARED, INPUTS = len(Situation._fields), len(Situation._fields) + len(Outlook._fields)
PEEKS = 8  # what the critic alone sees of each other hand
UNITS = 64


class Notes(NamedTuple):
    """One row of `choices` for each move weighed; one of the others for each decision."""

    choices: Floats
    first: Ints  # the decision's first row of choices
    taken: Ints
    critic: Floats
    reward: Floats
    last: Ints  # 1 if it was the round's last decision
    used: Ints  # choices, decisions
    units: Floats  # scratch


@lean
def simple(game: Game, style: int, open: int) -> tuple[int, int]:
    """The `random` and `tips` strategies. `open` is the set of cards that may be played."""
    seat = game.state[g.TURN]
    hand, by_hue = g.hand_of(game, seat), 0  # four counts, a byte each
    for card in hand:
        by_hue += 1 << card // FACES * 8
    best, best_worth, longest = -1, -1e9, 0
    for card in hand:
        face, worth = kinds.face_of(card), np.random.random()
        if style == TIPS:
            held = by_hue >> card // FACES * 8 & 255
            worth = kinds.points_of(card) + 10 * held + 30 * g.cards_saved(game, seat, card)
            worth = -5000 + (face == WILD) if card >= WILD else worth
            if game.seen.held[g.after(game, seat, 1)] <= 2:
                skips = face == SKIP or (face == REVERSE and game.state[g.PLAYERS] == 2)
                worth += 30000 * (face == DRAW_TWO) + 20000 * skips + 10000 * (face == WILD_FOUR)
        if open >> card & 1 and worth > best_worth:
            best, best_worth = card, worth
    for hue in range(4):
        if by_hue >> hue * 8 & 255 > by_hue >> longest * 8 & 255:
            longest = hue
    return best, longest if style == TIPS else np.random.randint(4)


@lean
def weigh(game: Game, open: int, net: Any, notes: Notes) -> tuple[int, int]:
    """Sample a move from the network. Seat 0's decision is added to the notes."""
    state = game.state
    at = _position(game, state[g.TURN])
    shared, passing = features.situation(at, game.seen), KEEP if at.just_drew else DRAW
    may_pass = features.may_draw_by_choice(len(at.hand), state[g.PILE], state[g.RESHUFFLES])
    may_pass = may_pass and len(at.hand) > 1 and not at.penalty
    first, decision = notes.used[0], notes.used[1]
    row, best, best_score = first, (passing, at.hue, first), -1e9
    for card in range(-1, WILD_FOUR + 1):
        if not (may_pass if card < 0 else open >> card & 1):
            continue
        for hue in range(4):
            if card >= WILD or hue == (at.hue if card < 0 else card // FACES):
                kind = passing if card < 0 else card
                _describe(notes.choices[row], shared, features.outlook(at, game.seen, kind, hue))
                score = _score(notes.choices[row], net, notes.units) + np.random.gumbel(0, 1)
                if score > best_score:
                    best, best_score = (kind, hue, row), score
                row += 1
    if state[g.TURN] == 0 and row > first + 1:
        _describe(notes.critic[decision], shared, features.outlook(at, game.seen, passing, at.hue))
        _peek(game, notes.critic[decision, INPUTS:], kinds.fitting(at.hue, at.face))
        notes.first[decision], notes.taken[decision] = first, best[2]
        notes.reward[decision], notes.last[decision] = 0, 0
        notes.used[0], notes.used[1] = row, decision + 1
    return best[0], best[1]


@lean
def _score(inputs: Floats, net: Any, units: Floats) -> float:
    hidden, bias, out = net
    for unit in range(UNITS):
        units[unit] = bias[unit]
    for place in range(INPUTS):
        value = inputs[place]
        if value:
            for unit in range(UNITS):
                units[unit] += value * hidden[place, unit]
    score = np.float32(0)
    for unit in range(UNITS):
        score += max(units[unit], np.float32(0)) * out[unit]
    return float(score)


@lean
def _position(game: Game, seat: int) -> Position:
    state, hand, unseen = game.state, g.hand_of(game, seat), kinds.WHOLE_DECK
    for card in hand:
        unseen = kinds.take_one(unseen, card)
    for card in game.discards[: state[g.DISCARDS]]:
        unseen = kinds.take_one(unseen, card)
    their_need, rules = 10_000, state[g.RULES]
    for other in range(state[g.PLAYERS]):
        if g.opposed(game, seat, other):
            their_need = min(their_need, game.needs[other])
    following, second = g.after(game, seat, 1), g.after(game, seat, 2)
    previous = g.after(game, seat, -1)
    return Position(
        hand=hand,
        unseen=unseen,
        hue=state[g.HUE],
        face=kinds.face_of(g.top(game)),
        players=state[g.PLAYERS],
        following=following,
        second=second,
        previous=previous,
        just_drew=state[g.DRAWN] >= 0,
        my_need=game.needs[seat],
        their_need=their_need,
        needs=(game.needs[following], game.needs[second], game.needs[previous]),
        penalty=state[g.PENALTY],
        swap_with=g.swap_with(game, seat),
        stacking=rules & g.STACKING > 0,
        seven_zero=rules & g.SEVEN_ZERO > 0,
        jump_in=rules & g.JUMP_IN > 0,
        teams=rules & g.TEAMS > 0,
    )


@lean
def _describe(into: Floats, shared: Situation, outlook: Outlook) -> None:
    for place, value in enumerate(shared):
        into[place] = value
    for place, value in enumerate(outlook):
        into[SHARED + place] = value


@lean
def _peek(game: Game, into: Floats, fit: int) -> None:
    for place in range(len(into)):
        into[place] = 0
    for place in range(1, game.state[g.PLAYERS]):
        seat, hues, base = g.after(game, 0, place), 0, (place - 1) * PEEKS
        for card in g.hand_of(game, seat):
            into[base] += card == WILD
            into[base + 1] += card == WILD_FOUR
            into[base + 2] += (card < WILD and card % FACES > 9) / 2
            into[base + 3] = max(into[base + 3], fit >> card & 1)
            into[base + 4] += (card // FACES == game.state[g.HUE]) / 2
            into[base + 5] += kinds.face_of(card) in (0, 7)
            hues |= 1 << card // FACES
        into[base + 6] = (hues & 15).bit_count() / 2
        into[base + 7] = min(game.needs[seat], 300) / 250
