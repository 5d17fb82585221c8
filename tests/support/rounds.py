"""Finished rounds, put straight into a store's outbox."""

from itertools import count

from server import codes
from server.features.players.results import Results
from server.game.table.record import Outcome, RoundRecord
from server.store.base import Write
from tests.support.saved import token

_NUMBERS = count()


async def credit(store, *earnings, ago=0, gave_up=False, **more):
    """Each earning is a player, the name that they used, and their points."""
    outcomes = tuple(
        Outcome(codes.hashed(token(player)), name, points > 0, points, gave_up=gave_up)
        for player, name, points in earnings
    )
    id, at = more.pop("id", f"round{next(_NUMBERS)}"), store.now() - ago
    record = RoundRecord(id, at, outcomes, len(outcomes) > 1, **more)
    write = Write(id, 1, "id", "", at, b"", True, documents=(record.saved_as(id),))
    assert await store.append(write)
    await Results(store.documents).count()
    return write
