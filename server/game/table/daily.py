"""The day's deal: a round that the hints win, and that careless play usually loses."""

from collections.abc import Generator
from random import Random
from typing import Final

from engine import scoring
from engine.bots import STRATEGIES, Level
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import Rules
from engine.sight import sight

# With no clock and no call, nothing depends on timing. Under these rules the bots use no chance.
RULES: Final = Rules(target=0, turn_seconds=0, last_call="off")
BOTS: Final[tuple[Level, ...]] = ("normal", "normal", "normal")

_MOVES: Final = range(20, 120)  # of the winning line: neither trivial nor endless
_CARELESS_TRIES: Final = 16
_MOST_CARELESS_WINS: Final = 3


def is_suitable(seed: str) -> Generator[None, None, bool]:
    """Say whether a seed makes a good daily deal: the hints win it, and careless play seldom does.

    It yields after each move, so that the caller can let tables go on.
    """
    won, moves = yield from _play(seed, "hard", Random(0))
    if not won or moves not in _MOVES:
        return False
    careless_wins = 0
    for attempt in range(_CARELESS_TRIES):
        won, _ = yield from _play(seed, "random", Random(attempt))
        if (careless_wins := careless_wins + won) > _MOST_CARELESS_WINS:
            return False
    return True


def _play(seed: str, strategy: str, rng: Random) -> Generator[None, None, tuple[bool, int]]:
    round, players = Round.dealt(deal_cards(RULES, (0, 1, 2, 3), 0, seed)), (strategy, *BOTS)
    for moves in range(1, 4 * _MOVES.stop):
        round, _ = decide(round, STRATEGIES[players[round.turn]](sight(round, round.turn), rng))
        if round.end:
            return 0 in scoring.winners(round.end), moves
        yield
    return False, moves
