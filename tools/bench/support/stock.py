"""This fills a store with players, as if a site had been running for a long time."""

from random import Random

from server import codes
from server.features.players.results import Results
from server.game.table.record import Outcome, RoundRecord
from server.settings import Settings
from server.store import open_store
from tools.bench.support.clients import token


async def add_players(where: object, players: int) -> None:
    """Each has played a round. Player 0 comes last, which is the costliest rank to work out."""
    store, rng = await open_store(Settings(store=str(where))), Random(1)
    for start in range(0, players, 1000):
        outcomes = tuple(
            Outcome(codes.hashed(token(n)), f"Player {n}", n > 0, n and rng.randrange(1, 5000))
            for n in range(start, min(start + 1000, players))
        )
        await store.documents.write(RoundRecord("", store.now(), outcomes).saved_as("round"))
        await Results(store.documents).count()
    await store.close()
