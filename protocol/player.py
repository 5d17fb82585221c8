"""A player, as the server keeps them between tables and devices."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from protocol.view import Level

# A face is one of the page's drawings. Anyone may wear the first 256, and two are earned.
FREE_FACES, LADDER_FACE, ALL_STARS_FACE = 256, 256, 257
Face: TypeAlias = Annotated[int, Meta(ge=0, le=ALL_STARS_FACE)]
FreeFace: TypeAlias = Annotated[int, Meta(ge=0, lt=FREE_FACES)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**12)]


class Stats(Struct, frozen=True):
    rounds: Count = 0
    wins: Count = 0
    matches: Count = 0
    best: Count = 0
    streak: Count = 0
    best_streak: Count = 0

    def after(self, won: bool, points: int) -> "Stats":
        streak = self.streak + 1 if won else 0
        return Stats(
            self.rounds + 1,
            self.wins + won,
            self.matches,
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


class Against(Struct, frozen=True, omit_defaults=True):
    """A player's rounds alone against one level of bot, without those in which they took a hint."""

    rounds: int = 0
    wins: int = 0
    outgrown: bool = False  # of late they have won clearly more than their share


class Profile(Struct, frozen=True, omit_defaults=True):
    name: str  # empty until they choose one
    face: int
    settings: str  # the page's own, kept as they came
    stats: Stats
    recent: tuple[RecentRound, ...] = ()  # the latest first
    against: dict[Level, Against] = {}


class OwnTable(Struct, frozen=True, omit_defaults=True):
    """A table at which a player has a place."""

    code: str
    others: tuple[str, ...] = ()  # the names of the other people there
    in_match: bool = False
    club: str | None = None  # the start of the code of the club that it belongs to
    used: int = 0
    round: int = 0  # of the match that is under way
    bots: tuple[Level, ...] = ()
    day: str | None = None  # of a daily deal
    challenge: int | None = None  # a step of the ladder


class OwnClub(Struct, frozen=True, omit_defaults=True):
    """A club of which a player is a member."""

    code: str
    title: str
    here: int  # members who are connected now
    unread: int
    next_game: int | None = None
    names: tuple[str, ...] = ()  # of a few of the others who are here
