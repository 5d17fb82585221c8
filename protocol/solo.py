"""What the server says of playing alone: the day's deal and the ladder."""

from msgspec import Struct

from engine.rules import Rules
from protocol.view import Level


class DailyResult(Struct, frozen=True):
    """One player's day. Once it is solved, further tries change nothing."""

    tries: int = 0
    solved: bool = False
    hints: bool = False


class LadderStep(Struct, frozen=True):
    """A step of the ladder: one round, which brings in one idea or house rule."""

    name: str
    bots: tuple[Level, ...]
    rules: Rules


class Progress(Struct, frozen=True):
    """What the home page shows."""

    day: str
    daily: DailyResult
    streak: int
    steps_won: int
    steps: int


class Solo(Struct, frozen=True):
    day: str
    daily: DailyResult
    streak: int
    ladder: tuple[LadderStep, ...]
    steps_won: int
    members: dict[str, DailyResult]  # by name: those of the club asked about who have tried
