"""Classic rounds, compiled. The learner sits in seat 0, and its choices are written down."""

from collections.abc import Callable
from inspect import isfunction
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.extending import intrinsic, overload_method, register_jitable
from numpy.typing import NDArray

from engine.bots.hard import features, kinds, reading
from engine.bots.hard.features import DRAW, KEEP, Outlook, Position, Situation
from engine.bots.hard.kinds import ALL, DRAW_TWO, FACES, REVERSE, SKIP, WILD, WILD_FOUR
from engine.bots.hard.reading import Reading
from engine.cards import DECK

F = TypeVar("F", bound=Callable[..., Any])
Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

RANDOM, TIPS, ITSELF = 0, 1, 2
SHARED, INPUTS = len(Situation._fields), len(Situation._fields) + len(Outlook._fields)
PEEKS = 6  # what the critic alone sees of each other hand
UNITS = 48
MOST_CHOICES = 40
_Reading: Any = Reading  # of arrays here, where the bot has lists
_DECK = np.array([kinds.KIND[card] for card in DECK])


# For functions that allocate nothing: counting references to arrays would be most of their work.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def compiled(function: F) -> F:
    return cast(F, njit(fastmath=True, error_model="numpy")(function))


def lean(function: F) -> F:
    return cast(F, njit(fastmath=True, **_LEAN)(function))


@intrinsic
def _ctpop(_: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, values: builder.ctpop(values[0])


_count_bits: Any = _ctpop
overload_method(types.Integer, "bit_count")(lambda number: lambda number: _count_bits(number))
for _module in (kinds, reading, features):
    for _value in vars(_module).values():
        if isfunction(_value) and _value.__module__ == _module.__name__:
            register_jitable(**_LEAN)(_value)


class Notes(NamedTuple):
    """One row of `choices` for each move weighed; one of the others for each decision."""

    choices: Floats
    first: Ints  # the decision's first row of choices
    taken: Ints
    critic: Floats
    reward: Floats
    last: Ints  # 1 if it was the round's last decision
    used: Ints  # choices, decisions, wins, cards played, cards drawn


class Game(NamedTuple):
    hands: Ints
    pile: Ints
    discards: Ints
    state: Ints
    units: Floats  # scratch
    seen: Any  # a Reading, of arrays


PILE, DISCARDS, HUE, DIRECTION, RESHUFFLES, PLAYERS = range(6)


@lean
def _after(game: Game, seat: int, steps: int) -> int:
    return int((seat + steps * game.state[DIRECTION]) % game.state[PLAYERS])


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


@lean
def _simple(game: Game, seat: int, style: int, open: int) -> tuple[int, int]:
    """The `random` and `tips` strategies. `open` is the set of cards that may be played."""
    hand, by_hue = game.hands[seat, : game.seen.held[seat]], 0  # four counts, a byte each
    for card in hand:
        by_hue += 1 << card // FACES * 8
    best, best_worth, longest = -1, -1.0, 0
    for card in hand:
        face, worth = kinds.face_of(card), np.random.random()
        if style == TIPS:
            held = by_hue >> card // FACES * 8 & 255
            worth = 2 * (face == WILD) if card >= WILD else (20 if face > 9 else face) + 10 * held
            if game.seen.held[_after(game, seat, 1)] <= 2:
                skips = face == SKIP or (face == REVERSE and game.state[PLAYERS] == 2)
                worth += 3000 * (face == DRAW_TWO) + 2000 * skips + 1000 * (face == WILD_FOUR)
        if open >> card & 1 and worth > best_worth:
            best, best_worth = card, worth
    for hue in range(4):
        if by_hue >> hue * 8 & 255 > by_hue >> longest * 8 & 255:
            longest = hue
    return best, longest if style == TIPS else np.random.randint(4)


@lean
def _score(inputs: Floats, net: Any, units: Floats) -> float:
    hidden, bias, out = net
    for unit in range(UNITS):
        units[unit] = bias[unit]
    for place in range(INPUTS):
        value = inputs[place]
        for unit in range(UNITS):
            units[unit] += value * hidden[place, unit]
    score = np.float32(0)
    for unit in range(UNITS):
        score += max(units[unit], np.float32(0)) * out[unit]
    return float(score)


@lean
def _position(game: Game, seat: int, drew: bool) -> Position:
    hand: Any  # an array here, where the bot has a list
    state, hand, unseen = game.state, game.hands[seat, : game.seen.held[seat]], kinds.WHOLE_DECK
    for card in hand:
        unseen = kinds.take_one(unseen, card)
    for card in game.discards[: state[DISCARDS]]:
        unseen = kinds.take_one(unseen, card)
    face = kinds.face_of(game.discards[state[DISCARDS] - 1])
    following, second, previous = (
        _after(game, seat, 1),
        _after(game, seat, 2),
        _after(game, seat, -1),
    )
    return Position(
        hand, unseen, state[HUE], face, state[PLAYERS], following, second, previous, drew
    )


@lean
def _describe(into: Floats, shared: Situation, outlook: Outlook) -> None:
    for place, value in enumerate(shared):
        into[place] = value
    for place, value in enumerate(outlook):
        into[SHARED + place] = value


@lean
def _weigh(game: Game, seat: int, open: int, drew: bool, net: Any, notes: Notes) -> tuple[int, int]:
    """Sample a move from the network. Seat 0's decision is added to the notes."""
    at, state = _position(game, seat, drew), game.state
    shared, passing = features.situation(at, game.seen), KEEP if drew else DRAW
    may_pass = features.may_draw_by_choice(len(at.hand), state[PILE], state[RESHUFFLES])
    first, decision = notes.used[0], notes.used[1]
    row, best, best_score = first, (passing, at.hue, first), -1e9
    for card in range(-1, WILD_FOUR + 1):
        if not (may_pass and len(at.hand) > 1 if card < 0 else open >> card & 1):
            continue
        for hue in range(4):
            if card >= WILD or hue == (at.hue if card < 0 else card // FACES):
                kind = passing if card < 0 else card
                _describe(notes.choices[row], shared, features.outlook(at, game.seen, kind, hue))
                score = _score(notes.choices[row], net, game.units) + np.random.gumbel(0, 1)
                if score > best_score:
                    best, best_score = (kind, hue, row), score
                row += 1
    if seat == 0 and row > first + 1:
        _describe(notes.critic[decision], shared, features.outlook(at, game.seen, passing, at.hue))
        _peek(game, notes.critic[decision, INPUTS:], kinds.fitting(at.hue, at.face))
        notes.first[decision], notes.taken[decision] = first, best[2]
        notes.reward[decision], notes.last[decision] = 0, 0
        notes.used[0], notes.used[1] = row, decision + 1
    return best[0], best[1]


@lean
def _peek(game: Game, into: Floats, fit: int) -> None:
    for place in range(len(into)):
        into[place] = 0
    for place in range(1, game.state[PLAYERS]):
        seat, hues, base = _after(game, 0, place), 0, (place - 1) * PEEKS
        for card in game.hands[seat, : game.seen.held[seat]]:
            into[base] += card == WILD
            into[base + 1] += card == WILD_FOUR
            into[base + 2] += (card < WILD and card % FACES > 9) / 2
            into[base + 3] = max(into[base + 3], fit >> card & 1)
            into[base + 4] += (card // FACES == game.state[HUE]) / 2
            hues |= 1 << card // FACES
        into[base + 5] = (hues & 15).bit_count() / 2


@lean
def _turn(game: Game, seat: int, style: int, net: Any, notes: Notes, draw_cost: float) -> int:
    """Play one turn, and return the seat to move next."""
    state, seen = game.state, game.seen
    fit = kinds.fitting(state[HUE], kinds.face_of(game.discards[state[DISCARDS] - 1]))
    open, card, hue = 0, DRAW, 0
    for held in game.hands[seat, : seen.held[seat]]:
        open |= fit & 1 << held
    for drew in (False, True):
        if open:
            card, hue = (
                _weigh(game, seat, open, drew, net, notes)
                if style == ITSELF
                else _simple(game, seat, style, open)
            )
            if card < 0 and seat == 0:
                notes.reward[notes.used[1] - 1] -= draw_cost
        if card != DRAW or drew:
            break
        reading.note_stuck(seen, seat, fit)
        drawn = _take(game, seat, 1)
        if drawn < 0:
            break
        notes.used[4] += 1
        fits = fit >> drawn & 1
        seen.could_be[seat * reading.ROOM + seen.held[seat] - 1] = fit if fits else ALL & ~fit
        open = fits << drawn
    if card < 0:
        return _after(game, seat, 1)

    hand = game.hands[seat, : seen.held[seat]]
    place = 0
    while hand[place] != card:
        place += 1
    hand[place] = hand[-1]
    hue = hue if card >= WILD else card // FACES
    reading.note_play(seen, seat, card, state[HUE], hue)
    game.discards[state[DISCARDS]], state[HUE], face = card, hue, kinds.face_of(card)
    state[DISCARDS] += 1
    notes.used[3] += 1
    if face == REVERSE:
        state[DIRECTION] *= -1
    if face in (DRAW_TWO, WILD_FOUR):
        _take(game, _after(game, seat, 1), 2 if face == DRAW_TWO else 4)
    skips = face in (SKIP, DRAW_TWO, WILD_FOUR) or (face == REVERSE and state[PLAYERS] == 2)
    return _after(game, seat, 1 + skips)


@compiled
def play_rounds(
    seed: int, players: Ints, styles: Ints, net: Any, notes: Notes, draw_cost: float
) -> None:
    """One round for each entry of `players` and `styles`."""
    np.random.seed(seed)
    notes.used[:] = 0
    for number in range(len(players)):
        size, start = players[number], notes.used[1]
        if notes.used[0] + 500 * MOST_CHOICES > len(notes.choices):
            raise MemoryError("the notes are full")
        seen = _Reading(
            np.zeros(4, np.int64), np.empty(4 * reading.ROOM, np.int64), np.zeros(16), np.zeros(16)
        )
        state = np.array([len(_DECK), 0, 0, 1, 0, size])
        game = Game(
            np.empty((4, len(_DECK)), np.int64),
            np.random.permutation(_DECK),
            np.empty_like(_DECK),
            state,
            np.empty(UNITS, np.float32),
            seen,
        )
        for seat in range(size):
            _take(game, seat, 7)
        while not state[DISCARDS] or kinds.face_of(game.discards[state[DISCARDS] - 1]) > 9:
            state[PILE] -= 1
            game.discards[state[DISCARDS]], state[HUE] = (
                game.pile[state[PILE]],
                game.pile[state[PILE]] // FACES,
            )
            state[DISCARDS] += 1
        seat = np.random.randint(size)
        while game.seen.held[:size].all():
            seat = _turn(game, seat, styles[number] if seat else ITSELF, net, notes, draw_cost)
        notes.used[2] += not seen.held[0]
        if notes.used[1] > start:
            notes.reward[notes.used[1] - 1] += not seen.held[0]
            notes.last[notes.used[1] - 1] = 1
