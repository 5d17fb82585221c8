"""A round, compiled: Classic, with stacking, 7-0, jump-in and teams. Every call is made."""

from typing import Any, NamedTuple

import numpy as np

from engine.bots.hard import kinds, reading
from engine.bots.hard.kinds import ALL, DRAW_TWO, FACES, REVERSE, SKIP, WILD, WILD_FOUR
from engine.bots.hard.reading import ROOM, Reading
from engine.cards import DECK
from tools.training.compiling import Ints, compiled, inlined, lean

STACKING, SEVEN_ZERO, JUMP_IN, TEAMS = 1, 2, 4, 8
PARTY = STACKING | SEVEN_ZERO | JUMP_IN

_Reading: Any = Reading  # of arrays here, where the bot has lists
_DECK = np.array([kinds.KIND[card] for card in DECK])


class Game(NamedTuple):
    hands: Ints
    pile: Ints
    discards: Ints
    state: Ints
    needs: Ints  # points, by seat
    seen: Any  # a Reading, with what seat 0 knows of the hands that it gave away


PILE, DISCARDS, HUE, DIRECTION, RESHUFFLES, PLAYERS, RULES, TURN, DRAWN, PENALTY, MOVES = range(11)


@compiled
def deal(players: int, rules: int, needs: Ints) -> Game:
    seen = _Reading(np.zeros(4, np.int64), np.empty(4 * ROOM, np.int64), np.zeros(16), np.zeros(16))
    state = np.array([len(_DECK), 0, 0, 1, 0, players, rules, np.random.randint(players), -1, 0, 0])
    hands, pile = np.empty((4, len(_DECK)), np.int64), np.random.permutation(_DECK)
    game = Game(hands, pile, np.empty_like(_DECK), state, needs, seen)
    for seat in range(players):
        _take(game, seat, 7)
    while not state[DISCARDS] or kinds.face_of(top(game)) > 9:
        state[PILE] -= 1
        game.discards[state[DISCARDS]], state[HUE] = pile[state[PILE]], pile[state[PILE]] // FACES
        state[DISCARDS] += 1
    return game


@lean
def top(game: Game) -> int:
    return int(game.discards[game.state[DISCARDS] - 1])


@inlined
def hand_of(game: Game, seat: int) -> Any:
    return game.hands[seat, : game.seen.held[seat]]


@lean
def after(game: Game, seat: int, steps: int) -> int:
    return int((seat + steps * game.state[DIRECTION]) % game.state[PLAYERS])


@lean
def opposed(game: Game, seat: int, other: int) -> bool:
    return bool((seat - other) % 2 if game.state[RULES] & TEAMS else seat != other)


@lean
def swap_with(game: Game, seat: int) -> int:
    held, best = game.seen.held, -1
    for other in range(game.state[PLAYERS]):
        if opposed(game, seat, other) and (best < 0 or held[other] < held[best]):
            best = other
    return best


@lean
def cards_saved(game: Game, seat: int, card: int) -> int:
    left, face = game.seen.held[seat] - 1, kinds.face_of(card)
    if not game.state[RULES] & SEVEN_ZERO or not left or face not in (0, 7):
        return 0
    return int(left - game.seen.held[swap_with(game, seat) if face else after(game, seat, -1)])


@lean
def playable(game: Game) -> int:
    """For the seat on turn, as a set of kinds."""
    state, face = game.state, kinds.face_of(top(game))
    if state[DRAWN] >= 0:
        return int(1 << state[DRAWN])
    fit = (
        kinds.of_face(face) | 1 << top(game) if state[PENALTY] else kinds.fitting(state[HUE], face)
    )
    cards = 0
    for card in hand_of(game, state[TURN]):
        cards |= fit & 1 << card
    spared = cards & ~kinds.of_face(0)
    partner_close = state[RULES] & TEAMS and game.seen.held[after(game, state[TURN], 2)] <= 2
    return spared if spared and partner_close and state[RULES] & SEVEN_ZERO else cards


@lean
def draw_or_keep(game: Game) -> None:
    state, seen, seat = game.state, game.seen, game.state[TURN]
    if state[PENALTY]:
        _take(game, seat, state[PENALTY])
        state[PENALTY] = 0
    elif state[DRAWN] < 0:
        fit = kinds.fitting(state[HUE], kinds.face_of(top(game)))
        reading.note_stuck(seen, seat, fit)
        drawn = _take(game, seat, 1)
        state[MOVES] += 1
        if drawn >= 0:
            fits = fit >> drawn & 1
            seen.could_be[seat * ROOM + seen.held[seat] - 1] = fit if fits else ALL & ~fit
            if fits:
                state[DRAWN] = drawn
                return
    state[TURN], state[DRAWN] = after(game, seat, 1), -1


@lean
def play(game: Game, seat: int, card: int, hue: int, target: int) -> None:
    state, hand, face = game.state, hand_of(game, seat), kinds.face_of(card)
    place = 0
    while hand[place] != card:
        place += 1
    hand[place] = hand[-1]
    hue = hue if card >= WILD else card // FACES
    reading.note_play(game.seen, seat, card, state[HUE], hue)
    game.discards[state[DISCARDS]], state[HUE], state[DRAWN] = card, hue, -1
    state[DISCARDS] += 1
    state[MOVES] += 1
    goes_on = game.seen.held[seat] > 0
    if state[RULES] & SEVEN_ZERO and goes_on and face in (0, 7):
        _move_hands(game, seat, target if face else -1)
    if face == REVERSE:
        state[DIRECTION] *= -1
    skips = face == SKIP or (face == REVERSE and state[PLAYERS] == 2)
    if face in (DRAW_TWO, WILD_FOUR):
        state[PENALTY] += 2 if face == DRAW_TWO else 4
        if not (state[RULES] & STACKING and goes_on):
            _take(game, after(game, seat, 1), state[PENALTY])
            state[PENALTY], skips = 0, True
    state[TURN] = after(game, seat, 1 + skips)


@lean
def _move_hands(game: Game, seat: int, target: int) -> None:
    """As the bot does, the reading starts afresh, but for the hand that seat 0 gave."""
    seen, taker = game.seen, after(game, 0, 1)
    if target >= 0:
        _exchange(game, seat, target)
        taker = seat + target if seat == 0 or target == 0 else 0
    else:
        for steps in range(1, game.state[PLAYERS]):
            _exchange(game, 0, after(game, 0, steps))
    for other in range(game.state[PLAYERS]):
        for place in range(seen.held[other]):
            seen.could_be[other * ROOM + place] = ALL
    for place in range(16):
        seen.likes[place] = seen.avoids[place] = 0.0
    if taker:
        reading.note_hand_given(seen, taker, hand_of(game, taker))


@lean
def _exchange(game: Game, one: int, other: int) -> None:
    hands, held = game.hands, game.seen.held
    for place in range(max(held[one], held[other])):
        hands[one, place], hands[other, place] = hands[other, place], hands[one, place]
    held[one], held[other] = held[other], held[one]


@lean
def _take(game: Game, seat: int, cards: int) -> int:
    """Returns the last card taken, or -1."""
    state, card = game.state, -1
    for _ in range(cards):
        if not state[PILE] and state[DISCARDS] > 1:
            state[PILE] = state[DISCARDS] - 1
            for place in range(state[PILE]):
                other = np.random.randint(place + 1)
                game.pile[place] = game.pile[other]
                game.pile[other] = game.discards[place]
            game.discards[0], state[DISCARDS] = game.discards[state[PILE]], 1
            state[RESHUFFLES] += 1
        if state[PILE]:
            state[PILE] -= 1
            card = game.hands[seat, game.seen.held[seat]] = game.pile[state[PILE]]
            reading.note_cards(game.seen, seat, 1, ALL)
    return card
