"""A player, as the server keeps them between tables and devices."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Face: TypeAlias = Annotated[int, Meta(ge=0, le=255)]  # which of the page's drawings
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**12)]


class Stats(Struct, frozen=True):
    rounds: Count = 0
    wins: Count = 0
    matches: Count = 0
    best: Count = 0
    streak: Count = 0
    best_streak: Count = 0

    def after(self, won: bool, points: int, final: bool) -> "Stats":
        streak = self.streak + 1 if won else 0
        return Stats(
            self.rounds + 1,
            self.wins + won,
            self.matches + (won and final),
            max(self.best, points),
            streak,
            max(self.best_streak, streak),
        )


class RecentRound(Struct, frozen=True):
    replay: str
    at: int
    until: int  # when the replay is deleted
    won: bool
    points: int


class Profile(Struct, frozen=True, omit_defaults=True):
    name: str  # empty until they choose one
    face: int
    settings: str  # the page's own, kept as they came
    stats: Stats
    recent: tuple[RecentRound, ...] = ()  # the latest first
