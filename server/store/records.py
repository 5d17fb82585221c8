"""What outlasts a table: the leaderboard, the replays and the players.

All are written by `Store.append`, in the same transaction as the entry that ends the round. That
entry is stored once, so each round counts once, whichever node dies when.
"""

import unicodedata
from abc import ABC, abstractmethod
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from server.store.desk import Desk
from server.store.players import Players
from server.table.record import RoundRecord

By: TypeAlias = Literal["points", "wins"]
Unlisted: TypeAlias = Literal["self", "operator"]
Row: TypeAlias = tuple[str, str, int, int, int, int | None]

TOP: Final = 100
SEASONS_KEPT: Final = 10
WEEK_MS: Final = 7 * 86_400_000
_FIRST_MONDAY_MS: Final = 4 * 86_400_000
ALL_TIME: Final = 0


class Board(Struct, frozen=True):
    week: int  # or ALL_TIME
    with_bots: bool


class Standing(Struct, omit_defaults=True):
    rank: int  # equal figures share one
    name: str
    wins: int
    losses: int
    points: int
    face: int | None = None
    you: bool = False


class Standings(Struct, omit_defaults=True):
    season: int
    rows: list[Standing]
    you: Standing | None = None
    unlisted: Unlisted | None = None


class Records(ABC):
    players: Players
    desk: Desk

    @abstractmethod
    async def standings(self, board: Board, by: By, player: str) -> Standings: ...

    @abstractmethod
    async def set_listed(self, player: str, listed: bool, now: int) -> None:
        """A player's own choice. Going erases their figures; it cannot undo an operator's."""

    @abstractmethod
    async def erase(self, player: str) -> None:
        """Forget their profile and their figures, but not that an operator removed them."""

    @abstractmethod
    async def remove(self, name: str) -> int:
        """Take everyone of this name off for good, and say how many there were."""

    @abstractmethod
    async def new_season(self) -> int:
        """Start empty boards. The old figures stay in the store, unshown."""

    @abstractmethod
    async def replay(self, id: str, now: int) -> bytes | None: ...

    @abstractmethod
    async def expire(self, now: int) -> None:
        """Delete old replays, past weeks, and all but the last `SEASONS_KEPT` seasons."""

    @abstractmethod
    async def trim(self, players: int, replays: int) -> None:
        """Keep at most so many, dropping the oldest. An operator's removal is never dropped."""


def week_of(at: int) -> int:
    """Weeks begin on Monday at 00:00 UTC."""
    return (at - _FIRST_MONDAY_MS) // WEEK_MS + 1


def boards_for(record: RoundRecord, at: int) -> list[Board]:
    scopes = (True, False) if record.between_people else (True,)
    return [Board(week, with_bots) for week in (ALL_TIME, week_of(at)) for with_bots in scopes]


def ranked(rows: list[Row], by: By, player: str) -> list[Standing]:
    """From the top rows in order, each a player, name, wins, losses, points and face."""
    found: list[Standing] = []
    for place, (who, *figures) in enumerate(rows, 1):
        row = Standing(place, *figures, you=who == player)  # type: ignore[arg-type,misc]
        if found and getattr(found[-1], by) == getattr(row, by):
            row.rank = found[-1].rank
        found.append(row)
    return found


def same_name(one: str, other: str) -> bool:
    return (
        len({unicodedata.normalize("NFKC", name).casefold().strip() for name in (one, other)}) == 1
    )
