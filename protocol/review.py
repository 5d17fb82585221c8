"""The moves of a round that had a clearly better choice."""

from typing import Self

from msgspec import Struct

from engine.cards import Card, Cards, Color
from engine.facts import Move, Play


class Choice(Struct, frozen=True, omit_defaults=True):
    move: str  # play, draw or keep
    card: Card | None = None
    color: Color | None = None
    target: int | None = None
    also: Cards = ()

    @classmethod
    def of(cls, move: Move) -> Self:
        played = (move.card, move.color, move.target, move.also) if isinstance(move, Play) else ()
        return cls(str(move.__struct_config__.tag), *played)


class Lesson(Struct, frozen=True):
    move: int  # its number in the replay, from 1
    seat: int
    hand: Cards
    top: Card
    color: Color | None
    counts: dict[str, int]  # the other hands
    played: Choice
    better: Choice
    why: str
    about_card: Card | None  # what `why` speaks of
    about_seat: int | None
    order: tuple[int, ...]  # the other seats, the next player's first
    direction: int
    partner: int | None


class Review(Struct, frozen=True):
    names: dict[str, str]
    judged: int  # moves at which there was a choice
    moves: tuple[Lesson, ...]
