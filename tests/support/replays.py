from pathlib import Path

import msgspec

from protocol import commands as c
from server.game.table.record import replay
from tests.support.tables import Evening

FIXTURES = Path(__file__).parent.parent / "fixtures"


def finished(seed, evening=None, **rules):
    """A round that ran by itself: Ana times out until a stand-in takes over."""
    evening = evening or Evening("Ana", "easy", "hard", seed=seed, **rules)
    evening.send("Ana", c.Start())
    while evening.table.phase == "playing":
        evening.wake()
    return evening


def file_of(evening):
    return msgspec.json.encode(replay(evening.table, evening.table.round))
