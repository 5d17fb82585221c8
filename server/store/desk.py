"""What the operator keeps in the store: bans, and short lists that every node can read."""

from abc import ABC, abstractmethod
from typing import Final, Literal, TypeAlias

from protocol.operator import Person, Ranked

Topic: TypeAlias = Literal["orders", "reports", "samples", "places"]

KEPT: Final[dict[Topic, int]] = {"orders": 200, "reports": 100, "samples": 600, "places": 32}
LISTED: Final = 500  # bans, or rows of the leaderboard


class Desk(ABC):
    @abstractmethod
    async def post(self, topic: Topic, body: bytes) -> None:
        """The oldest go, once there are more than `KEPT`."""

    @abstractmethod
    async def posts(self, topic: Topic, after: int = 0) -> list[tuple[int, bytes]]: ...

    @abstractmethod
    async def ban(self, player: str) -> None:
        """It also erases their figures on the leaderboard."""

    @abstractmethod
    async def unban(self, player: str) -> bool: ...

    @abstractmethod
    async def is_banned(self, player: str) -> bool: ...

    @abstractmethod
    async def banned(self) -> list[Person]: ...

    @abstractmethod
    async def board(self) -> list[Ranked]:
        """This season's best, games against bots included."""


def seconds_a_round(ms: int | None, rounds: int | None) -> float | None:
    return round(ms / rounds / 1000, 1) if ms is not None and rounds else None
