"""The replay file: one finished round, with all that is needed to check it. A stored format."""

from typing import Final

from msgspec import Struct

from engine.facts import Deal, Fact
from engine.rules import LATER_RULES
from protocol.player import Face
from protocol.view import Level

FORMAT: Final = "four-colors-replay"
VERSION: Final = max([1, *LATER_RULES.values()])  # the newest that can be read


class Player(Struct, frozen=True, omit_defaults=True):
    name: str
    score: int  # before this round
    bot: Level | None = None
    face: Face | None = None


class Replay(Struct, frozen=True):
    format: str
    version: int  # the oldest that can read it
    finished_at: int
    round: int
    players: tuple[Player | None, ...]  # by seat
    commitment: str
    deal: Deal
    moves: tuple[tuple[Fact, ...], ...]  # each is an action, then its effects
