"""The replay file: one finished round, with all that is needed to check it. A stored format."""

from typing import Final

from msgspec import Struct

from engine.bots import Level
from engine.facts import Deal, Fact

FORMAT: Final = "four-colors-replay"
VERSION: Final = 1


class Player(Struct, frozen=True, omit_defaults=True):
    name: str
    score: int  # before this round
    bot: Level | None = None


class Replay(Struct, frozen=True):
    format: str
    version: int
    finished_at: int
    round: int
    players: tuple[Player | None, ...]  # by seat
    commitment: str
    deal: Deal
    moves: tuple[tuple[Fact, ...], ...]  # each is an action, then its effects
