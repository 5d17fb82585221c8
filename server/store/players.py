"""Players' profiles, by the hash of their token.

Stats and recent rounds are counted by `Store.append`, with the entry that ends the round, for
players who have a profile. The oldest profiles go when the leaderboard's oldest players do.
"""

from abc import ABC, abstractmethod
from typing import Final

from protocol.player import Profile

RECENT_ROUNDS: Final = 10


class Players(ABC):
    @abstractmethod
    async def profile(self, player: str) -> Profile | None: ...

    @abstractmethod
    async def save(self, player: str, profile: Profile, now: int, *, reset_stats: bool) -> None:
        """Its stats count only for a new player, or with `reset_stats`. The board follows it."""

    @abstractmethod
    async def offer(self, key: str, sealed_token: bytes, until: int) -> None: ...

    @abstractmethod
    async def claim(self, key: str, now: int) -> bytes | None:
        """What was offered under this key, once."""
