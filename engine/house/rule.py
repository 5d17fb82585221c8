"""The moments at which a house rule can act."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards, Color
from engine.draft import Draft
from engine.facts import Play
from engine.round import Round
from engine.rules import Rules

Fit: TypeAlias = frozenset[Card]


class Hooks(Struct, frozen=True, kw_only=True):
    """The functions to call at each moment. A moment that has none leaves the game as it is."""

    # What a seat may do (`options`).
    fitting: Sequence[Callable[[Round, int, Fit], Fit]] = ()
    out_of_turn: Sequence[Callable[[Round, int], Cards]] = ()
    may_go_out_on: Sequence[Callable[[Card], bool]] = ()

    # What a move does (`turns`), in the order that it happens.
    card_played: Sequence[Callable[[Draft, Play], None]] = ()
    move_hands: Sequence[Callable[[Draft, Play], bool]] = ()
    holds_penalty_open: Sequence[Callable[[Round], bool]] = ()
    penalty_opened: Sequence[Callable[[Draft, Play, Color | None], None]] = ()
    bystander_left: Sequence[Callable[[Draft, int], None]] = ()


class HouseRule(Hooks, frozen=True, kw_only=True):
    """One rule: when it is in force, and its hooks for the moments that it affects."""

    in_force: Callable[[Rules], bool]
