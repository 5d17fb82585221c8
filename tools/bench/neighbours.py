"""Do rude clients cost anyone else time?

python -m tools.neighbours [sqlite] [redis]
"""

import asyncio
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from four_colors import Client, Rules
from server.features.replays.commands import LONGEST
from server.process import runtime
from tools import board_speed, rude_clients
from tools.processes import Node, Redis
from tools.rude_clients import Stock

LONG_ROUND_MOVES = 1900  # about the most that a round remembers
LONG_FILE_MOVES = 900
RULES = Rules(target=0, turn_seconds=0)


async def move(a: Client, b: Client, *, stall: bool = False) -> None:
    view = a.view
    mover = b if view.turn else a
    if mover.view.playable and not (stall and len(mover.view.hand) == 1):
        await mover.play(mover.view.playable[0], "g")
    else:
        await mover.draw()
    for player in (a, b):
        await player.until(lambda seen: seen.step > view.step)


async def long_round(url: str, moves: int, *, finish: bool) -> Client:
    async with Client(url, "A", rules=RULES) as a, Client(a.link, "B") as b:
        await a.start()
        await b.until(lambda seen: seen.step)
        while a.view.step < moves or (finish and not a.view.result):
            await move(a, b, stall=a.view.step < moves)
    return a


async def replay_of(url: str, moves: int) -> str:
    while True:  # a round that ran too long has none
        result = (await long_round(url, moves, finish=True)).view.result
        if result and result.replay:
            return result.replay


async def stock_up(store: str) -> Stock:
    await board_speed.fill(store)
    async with Node(store, "--unlimited") as node:
        table = (await long_round(node.url, LONG_ROUND_MOVES, finish=False)).table
        replay, text = await replay_of(node.url, LONG_ROUND_MOVES), ""
        while not 0 < len(text) <= LONGEST:
            address = f"{node.url}api/replay?id={await replay_of(node.url, LONG_FILE_MOVES)}"
            text = build_opener(ProxyHandler({})).open(address).read().decode()
    return Stock(table, replay, text, board_speed.token(0))


async def move_times(url: str, going_on: Callable[[], bool]) -> list[float]:
    times: list[float] = []
    async with Client(url, "A", rules=RULES) as a, Client(a.link, "B") as b:
        await a.start()
        await b.until(lambda seen: seen.step)
        while going_on():
            started = time.perf_counter()
            await move(a, b, stall=True)
            times.append((time.perf_counter() - started) * 1000)
            await asyncio.sleep(0.04)
    return times


def nobody(*_: object) -> None:
    time.sleep(rude_clients.SECONDS)


async def beside_each(store: str) -> None:
    stock = await stock_up(store)
    for rudeness in (nobody, *rude_clients.ALL):
        async with Node(
            store, "--trusted-proxies", rude_clients.PROXY, "--log-level", "error"
        ) as node:
            os.sched_setaffinity(node.process.pid, {0})
            rude = multiprocessing.get_context("spawn").Process(
                target=rudeness, args=(node.port, stock)
            )
            rude.start()
            os.setpriority(os.PRIO_PROCESS, rude.pid or 0, 19)  # it shares the measurer's core
            before = node.cpu_seconds
            psutil.cpu_times_percent()
            times = await move_times(node.url, rude.is_alive)
            assert rude.exitcode == 0
            cuts = statistics.quantiles(times, n=100, method="inclusive")
            print(
                f"{rudeness.__name__:22} p50 {cuts[49]:5.1f} ms, p99 {cuts[98]:5.1f} ms, "
                f"slowest {max(times):5.1f} ms of {len(times)}; "
                f"{node.cpu_seconds - before:4.1f} s of CPU, {node.memory_mib:.0f} MiB; "
                f"{psutil.cpu_times_percent().steal:.0f}% of CPU time was stolen",
                flush=True,
            )


async def sqlite(folder: Path) -> None:
    await beside_each(f"{folder}/t.db")


async def redis(folder: Path) -> None:
    async with Redis(folder) as server:
        await beside_each(server.url)


async def main(names: list[str]) -> None:
    parts = {part.__name__: part for part in (sqlite, redis)}
    with tempfile.TemporaryDirectory() as folder:
        for name in names or parts:
            print(name)
            await parts[name](Path(folder))


if __name__ == "__main__":
    runtime.raise_open_file_limit()
    os.sched_setaffinity(0, {1})
    runtime.run(main(sys.argv[1:]))
