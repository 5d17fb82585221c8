"""How long the leaderboard takes to give the top 100 and the last player's rank."""

from pathlib import Path

from tools.bench.support.clients import get, token
from tools.bench.support.figures import SPREAD, Rows, milliseconds, spread
from tools.bench.support.stock import add_players
from tools.processes import Node, Redis

COLUMNS = ("store", *SPREAD)


async def _last_rank(url: str, number: int, players: int) -> None:
    query = f"by={('points', 'wins')[number % 2]}&period={('all', 'week')[number // 2 % 2]}"
    assert f'"rank":{players}'.encode() in await get(f"{url}api/leaderboard?{query}", token(0))


async def rows(folder: Path, *, players: int = 100_000, requests: int = 400) -> Rows:
    async with Redis(folder) as redis:
        for name, where in (("SQLite", folder / "t.db"), ("Redis", redis.url)):
            await add_players(where, players)
            async with Node(where, "--unlimited") as node:
                asked = (_last_rank(node.url, number, players) for number in range(requests))
                yield name, *spread([await milliseconds(request) for request in asked])
