"""The time from Seat everyone until a club's people, behind one address, each hold a hand."""

import asyncio
import statistics
import time
from pathlib import Path
from random import Random

from four_colors import Client
from tools.bench.support.figures import Rows
from tools.faults.clubs import Member
from tools.processes import Node, Redis

COLUMNS = ("store", "median ms", "slowest ms")


async def dealt(url: str, member: Member) -> float:
    while not member.table:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    async with Client(f"{url}?table={member.table}", "M", token=member.token) as seat:
        assert seat.view.hand
        return time.perf_counter()


async def seating(url: str, people: int, rng: Random) -> float:
    members = [Member([url], rng)]
    stays = [asyncio.create_task(members[0].stay())]
    while len(members) < people or not members[-1].view:
        if members[-1].view:
            members.append(Member([url], rng, members[0].code))
            stays.append(asyncio.create_task(members[-1].stay()))
        await asyncio.sleep(0.005)
    await asyncio.sleep(0.5)
    tapped = time.perf_counter()
    await members[0].send(type="seat_all")
    last = max(await asyncio.gather(*(dealt(url, member) for member in members)))
    for stay in stays:
        stay.cancel()
    await asyncio.wait(stays)
    return (last - tapped) * 1000


async def rows(folder: Path, *, people: int = 64, runs: int = 5) -> Rows:
    async with Redis(folder, *Redis.DURABLE) as redis:
        for name, store in (("SQLite", folder / "t.db"), ("Redis", redis.url)):
            async with Node(store) as node:
                times = [await seating(node.url, people, Random(run)) for run in range(runs)]
            yield name, f"{statistics.median(times):.0f}", f"{max(times):.0f}"
