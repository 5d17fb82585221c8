"""This module turns a view into numbers, and a number into a move. It needs only NumPy.

`four_colors.pettingzoo` describes the numbers, and is the public way in.
"""

from typing import Final, SupportsInt

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from four_colors import Refusal, Rules, View
from four_colors.legal import legal_moves
from four_colors.moves import Challenge, Draw, Keep, Move, Play
from four_colors.packages import ours

with ours():
    from engine.cards import COLOR, COLORS, DECK, is_number

_SWAPS: Final = tuple(Play(f"{color}7", None, onward) for color in COLORS for onward in (1, 2, 3))

CARDS: Final = tuple(COLOR)
ACTIONS: Final[tuple[Move, ...]] = (
    *(Play(card) for card in CARDS if COLOR[card]),
    *(Play(card, color) for card in CARDS if not COLOR[card] for color in COLORS),
    *_SWAPS,
    *(Draw(), Keep(), Challenge()),
)
SEVERAL: Final = (*(Play(card) for card in CARDS if is_number(card)), *_SWAPS)
OBSERVATION_SIZE: Final = 120
HIGHEST_OBSERVED: Final = len(DECK)

_PLACES: Final = {card: place for place, card in enumerate(CARDS)}
_NUMBERS: Final = {each: number for number, each in enumerate(ACTIONS)}
_SEVERAL_NUMBERS: Final = {each: number for number, each in enumerate(SEVERAL, len(ACTIONS))}


def observe(view: View) -> dict[str, NDArray[np.int8]]:
    """Give the "observation" and the "action_mask" that the environment gives for this view.

    The mask is all 0 unless it is the viewer's turn. A view with no cards raises `Refusal`.
    """
    held = [view.seats[str(seat)].cards for seat in _seats_onward(view)]
    if view.top is None:
        raise Refusal("not_playing", "There is nothing to observe before the cards are dealt.")
    hand, top = [0] * len(CARDS), [0] * len(CARDS)
    for card in view.hand:
        hand[_PLACES[card]] += 1
    top[_PLACES[view.top]] = 1
    seen = [
        *hand,
        *top,
        *(color == view.color for color in COLORS),
        *[*held, 0, 0, 0][:4],
        *(view.pile, view.penalty, view.direction == -1, bool(view.drawn)),
    ]
    mask = np.zeros(action_count(view.rules), np.int8)
    mask[list(_open_actions(view))] = 1
    return {"observation": np.array(seen, np.int8), "action_mask": mask}


def move(action: SupportsInt, view: View) -> Move:
    """Give the move that the environment makes for this action, for `choose` to answer with.

    An action that is not in the view's mask raises `Refusal`.
    """
    actions = _open_actions(view)
    try:
        return actions[int(action)]
    except (KeyError, TypeError, ValueError):
        allowed = f"The mask allows {sorted(actions)}."
        raise Refusal("bad_move", f"Action {action} is not in the action mask. {allowed}") from None


def action_count(rules: Rules) -> int:
    """Say how many actions there are under these rules."""
    return len(ACTIONS) + len(SEVERAL) * rules.same_number


def action_for(legal: Move, view: View) -> int:
    """Give the action for a legal move. One that plays some of a number gets that for them all."""
    if not isinstance(legal, Play):
        return _NUMBERS[legal]
    onward = None if legal.target is None else _seats_onward(view).index(legal.target)
    if not legal.also:
        return _NUMBERS[Play(legal.card, legal.color, onward)]
    if len(view.hand) == 1 + len(_companions(legal, view)):  # going out swaps no hands
        onward = None
    return _SEVERAL_NUMBERS[Play(legal.also[-1], None, onward)]


def _open_actions(view: View) -> dict[int, Move]:
    """Give the legal moves that have an action, by that action."""
    seats = _seats_onward(view)
    if view.turn != view.you:
        return {}
    return {
        action_for(legal, view): legal
        for legal in legal_moves(structs.asdict(view), tuple(seats))
        if not isinstance(legal, Play) or len(legal.also) in (0, len(_companions(legal, view)))
    }


def _companions(play: Play, view: View) -> tuple[str, ...]:
    return (view.companions or {}).get(play.card, ())


def _seats_onward(view: View) -> list[int]:
    """List the taken seats, from the viewer's own onward. A live table may have gaps."""
    if view.you is None:
        raise Refusal("not_seated", "Only the view of a seat has an observation and actions.")
    seats = sorted(map(int, view.seats))
    place = seats.index(view.you)
    return seats[place:] + seats[:place]
