"""The moments at which a house rule can act."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards, Color
from engine.draft import Draft
from engine.facts import Play
from engine.round import Round
from engine.rules import Rules

Fit: TypeAlias = frozenset[Card]


class HouseRule(Struct, frozen=True, kw_only=True):
    """A rule fills in the moments that it affects. The others leave the game as it is."""

    in_force: Callable[[Rules], bool]

    # What a seat may do (`options`).
    fitting: Callable[[Round, int, Fit], Fit] = lambda round, seat, fit: fit
    out_of_turn: Callable[[Round, int], Cards] = lambda round, seat: ()
    needs_target: Callable[[Round, int, Card], bool] = lambda round, seat, card: False
    may_go_out_on: Callable[[Card], bool] = lambda card: True
    forces_a_play: Callable[[Round], bool] = lambda round: False

    # What a move does (`turns`), in the order that it happens.
    card_played: Callable[[Draft, Play], None] = lambda draft, play: None
    move_hands: Callable[[Draft, Play], bool] = lambda draft, play: False
    holds_penalty_open: Callable[[Round], bool] = lambda round: False
    penalty_opened: Callable[[Draft, Play, Color | None], None] = lambda draft, play, before: None
    bystander_left: Callable[[Draft, int], None] = lambda draft, seat: None
