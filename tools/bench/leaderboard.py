"""How long the leaderboard's route takes with 100,000 players.

python -m tools.board_speed
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, Request, build_opener

from server import codes
from server.features.players.results import Results
from server.game.table.record import Outcome, RoundRecord
from server.settings import Settings
from server.store import open_store
from tools.processes import Node, Redis

PLAYERS = 100_000


def token(number: int) -> str:
    return f"{number:032}"


async def fill(where: str) -> None:
    """Player 0 comes last, which makes theirs the costliest rank to work out."""
    store, rng = await open_store(Settings(store=where)), Random(1)
    for start in range(0, PLAYERS, 1000):
        outcomes = tuple(
            Outcome(codes.hashed(token(n)), f"Player {n}", n > 0, n and rng.randrange(1, 5000))
            for n in range(start, start + 1000)
        )
        await store.documents.write(RoundRecord("", store.now(), outcomes).saved_as("round"))
        await Results(store.documents).count()
    await store.close()


def milliseconds(url: str) -> list[float]:
    opener, times = build_opener(ProxyHandler({})), []
    for number in range(400):
        query = f"by={('points', 'wins')[number % 2]}&period={('all', 'week')[number // 2 % 2]}"
        started = time.perf_counter()
        with opener.open(
            Request(f"{url}api/leaderboard?{query}", headers={"X-Token": token(0)})
        ) as reply:
            assert f'"rank":{PLAYERS}'.encode() in reply.read()
        times.append((time.perf_counter() - started) * 1000)
    return times


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Redis(Path(folder)) as redis:
            for name, where in (("SQLite", f"{folder}/t.db"), ("Redis", redis.url)):
                await fill(where)
                async with Node(where, "--unlimited") as node:
                    cuts = statistics.quantiles(
                        await asyncio.to_thread(milliseconds, node.url), n=100
                    )
                print(f"{name}: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms")


if __name__ == "__main__":
    asyncio.run(main())
