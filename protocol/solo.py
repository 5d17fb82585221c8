"""What the server says of playing alone: the day's deal and the ladder."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.rules import Rules
from protocol.view import Level

GoalKind: TypeAlias = Literal["no_draw", "wild_last", "turns", "points", "lead", "swap", "jumps"]


class DailyResult(Struct, frozen=True):
    """One player's day. Once it is solved, further tries change nothing."""

    tries: int = 0
    solved: bool = False
    hints: bool = False


class Goal(Struct, frozen=True):
    """What a step asks for its third star. docs/protocol.md explains each kind."""

    kind: GoalKind
    number: int


class LadderStep(Struct, frozen=True):
    """A step of the ladder: one chosen deal, which brings in one idea or house rule."""

    name: str
    bots: tuple[Level, ...]
    rules: Rules
    goal: Goal


class Progress(Struct, frozen=True):
    """What the home page shows."""

    day: str
    daily: DailyResult
    streak: int
    steps_won: int
    steps: int
    faces: tuple[int, ...]  # those that the ladder has earned them


class Solo(Struct, frozen=True):
    day: str
    daily: DailyResult
    streak: int
    ladder: tuple[LadderStep, ...]
    steps_won: int
    members: dict[str, DailyResult]  # by name: those of the club asked about who have tried
    stars: tuple[int, ...]  # the best on each step, from 0 to 3
    faces: tuple[int, ...]  # those that the ladder has earned them
