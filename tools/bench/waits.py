"""How long moves take on a busy SQLite server, beside its heaviest jobs.

The push service is a stand-in on this machine.
"""

import asyncio
import os
from collections.abc import Awaitable
from pathlib import Path

from server.cli.load.driver import Load
from server.formats.document import EVERYONE
from server.game.table.record import REPLAYS, StoredReplay
from server.settings import Settings
from server.store import share_store
from tools.bench.support.clients import ask, get, person, push_keys, token
from tools.bench.support.costs import command_cost
from tools.bench.support.figures import SPREAD, Row, Rows
from tools.bench.support.loads import PACE, latencies, seated, warm_up
from tools.bench.support.stock import add_players

COLUMNS = ("beside", *SPREAD, "errors")
CLUBS = 5


async def beside(load: Load, seconds: float, job: Awaitable[str]) -> Row:
    """Play while a job runs. The job ends by saying what it did."""
    doing = asyncio.ensure_future(job)
    report = await load.play(PACE, seconds)
    done = doing.result() if doing.done() else f"{await doing}, which outlasted the play"
    return done, *latencies(report), sum(report.errors.values())


async def back_up(store: Path) -> str:
    copy = store.with_name("copy.db")
    await command_cost("backup", copy, "--store", store)
    return f"a back-up of {copy.stat().st_size / 1e6:.0f} MB"


async def ask_for_the_last_rank(url: str, seconds: int) -> str:
    for _ in range(max(1, seconds * 4 // 5)):
        assert b'"you":' in await get(f"{url}api/leaderboard", token(0))
        await asyncio.sleep(1)
    return "a request a second for the last rank on the board"


class PushService:
    def __init__(self, expected: int) -> None:
        self.pushes, self._expected, self.all_came = 0, expected, asyncio.Event()

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.partition(b"Content-Length: ")[2].split()[0]))
        writer.write(b"HTTP/1.1 201 Created\r\n\r\n")
        writer.close()
        self.pushes += 1
        if self.pushes == self._expected:
            self.all_came.set()


async def subscribed_club(url: str, number: int, members: int, port: int) -> dict[str, object]:
    """Gives the command with which its host joins."""
    host, *others = map(person, range(number * members, (number + 1) * members))
    keys = push_keys()
    club = await ask(url, {"type": "create_club", "title": "Club", **host})
    join = {"type": "join_club", "club": club["club"]}
    for who in others:
        to = {"token": who["token"], "endpoint": f"http://127.0.0.1:{port}/{who['token']}"}
        await ask(url, join | who, {"type": "subscribe_push", **to, **keys})
    return join | host


async def nudge(url: str, hosts: list[dict[str, object]], service: PushService) -> str:
    await asyncio.gather(*(ask(url, host, {"type": "nudge"}) for host in hosts))
    await asyncio.wait_for(service.all_came.wait(), 120)
    return f"a burst of {service.pushes} pushes"


async def beside_a_sweep(load: Load, path: Path, replays: int, seconds: int) -> Row:
    store = await share_store(Settings(store=str(path)))
    until = store.now() + 15_000
    for start in range(0, replays, 200):
        some = (StoredReplay(os.urandom(2000), until).saved_as(str(start + n)) for n in range(200))
        await store.documents.write(*some)
        await asyncio.sleep(0.02)  # the server needs the lock too

    async def swept() -> str:
        async with asyncio.timeout(300):
            while await store.documents.lowest(f"{REPLAYS}@{EVERYONE}", 1, until):  # noqa: ASYNC110
                await asyncio.sleep(1)
        return f"a sweep of {replays:,} replays"

    row = await beside(load, seconds, swept())
    await store.close()
    return row


async def rows(
    folder: Path,
    *,
    tables: int = 2500,
    players: int = 100_000,
    members: int = 200,
    replays: int = 20_000,
    seconds: int = 25,
) -> Rows:
    store, service = folder / "t.db", PushService(CLUBS * (members - 1))
    await add_players(store, players)
    async with (
        await asyncio.start_server(service.answer, "127.0.0.1", 0) as listener,
        seated(store, tables, "--push-hosts", "127.0.0.1") as (load, (node,)),
    ):
        await warm_up(load, tables)
        yield await beside(load, seconds, asyncio.sleep(0, "nothing"))
        yield await beside(load, seconds, back_up(store))
        yield await beside(load, seconds, ask_for_the_last_rank(node.url, seconds))
        port = listener.sockets[0].getsockname()[1]
        hosts = [await subscribed_club(node.url, number, members, port) for number in range(CLUBS)]
        yield await beside(load, seconds, nudge(node.url, hosts, service))
        if replays:
            yield await beside_a_sweep(load, store, replays, 6 * seconds)  # it takes two sweeps
