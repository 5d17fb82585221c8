"""The replay file: one finished round, with all that is needed to check it. A stored format."""

from typing import Final

from msgspec import Struct

from engine.facts import Deal, Fact
from protocol.player import Face
from protocol.view import Level

FORMAT: Final = "four-colors-replay"
VERSION: Final = 4


class Player(Struct, frozen=True, omit_defaults=True):
    name: str
    score: int  # before this round
    bot: Level | None = None
    face: Face | None = None
    program: bool = False


class Replay(Struct, frozen=True):
    format: str
    version: int
    finished_at: int
    round: int
    players: tuple[Player | None, ...]  # by seat
    commitment: str
    deal: Deal
    moves: tuple[tuple[Fact, ...], ...]  # each is an action, then its effects
