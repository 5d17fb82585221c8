"""The home page's data of someone who hosts many full clubs, and their erasure, on SQLite.

Another table moves without a pause during the erasure, so one of its moves meets any hold-up.
"""

import asyncio
from pathlib import Path
from typing import Any

import msgspec

from tools.bench.support.clients import ask, dealt_pair, get, move_times, person, token
from tools.bench.support.figures import SPREAD, Rows, milliseconds, spread
from tools.bench.support.stock import add_players
from tools.processes import Node

COLUMNS = ("", *SPREAD)
_REQUESTS = 100


async def _fill_club(url: str, number: int, members: int) -> None:
    """Player 0 is its host. Half of its members chat, and the host has the last word."""
    say: dict[str, object] = {"type": "say", "text": "Who is in for another match tonight?"}
    club = await ask(url, {"type": "create_club", "title": f"Club {number}", **person(0)})
    for count, n in enumerate([*range(number * members + 1, (number + 1) * members), 0]):
        chat = [say] if count >= members // 2 else []
        await ask(url, {"type": "join_club", "club": club["club"], **person(n)}, *chat)


async def _home_page(url: str) -> Any:
    return msgspec.json.decode(await get(f"{url}api/player", token(0)))


async def rows(
    folder: Path, *, players: int = 100_000, clubs: int = 20, members: int = 200
) -> Rows:
    await add_players(folder / "t.db", players)
    async with Node(folder / "t.db", "--unlimited") as node:
        await asyncio.gather(*(_fill_club(node.url, number, members) for number in range(clubs)))
        await node.stop()
        await node.start()
        times = [await milliseconds(_home_page(node.url)) for _ in range(_REQUESTS)]
        assert len((await _home_page(node.url))["clubs"]) == clubs
        yield "`/api/player`, on a fresh server", *spread(times)
        async with dealt_pair(node.url) as pair:
            rest = asyncio.create_task(asyncio.sleep(0.5))
            times = await move_times(pair, lambda: not rest.done())
            yield "another table's move, at rest", *spread(times)
            erase = ask(node.url, {"type": "erase_player", "token": token(0)})
            erasure = asyncio.create_task(milliseconds(erase))
            times = await move_times(pair, lambda: not erasure.done())
        assert (await _home_page(node.url))["erased"]
        yield f"its move during the erasure, which took {await erasure:.0f} ms", *spread(times)
