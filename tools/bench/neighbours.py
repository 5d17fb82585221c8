"""One table's moves, while one address does the costliest things that the default limits allow."""

import multiprocessing
import os
from pathlib import Path

import psutil

from tools.bench.support import clients, cores, rude_clients
from tools.bench.support.figures import SPREAD, Row, Rows, spread
from tools.bench.support.rude_clients import Rudeness, Stock
from tools.bench.support.stock import add_players
from tools.processes import Node, Redis

COLUMNS = ("store", "beside", *SPREAD, "CPU seconds", "MiB", "CPU time stolen")
_LONGEST_FILE_MOVES = 900


async def _stock_up(store: object, players: int, moves: int) -> Stock:
    await add_players(store, players)
    async with Node(store, "--unlimited") as node:
        async with clients.dealt_pair(node.url) as pair:
            await clients.play_until(pair, moves)
        replay = await clients.long_replay(node.url, moves)
        _, text = await clients.long_replay_file(node.url, min(moves, _LONGEST_FILE_MOVES))
    return Stock(pair[0].table, replay, text, clients.token(0))


async def _beside(rudeness: Rudeness, store: object, stock: Stock, seconds: int) -> Row:
    node = Node(store, "--trusted-proxies", rude_clients.PROXY, "--log-level", "error")
    async with cores.started(node), clients.dealt_pair(node.url) as pair:
        with cores.on_core(cores.LOAD):
            rude = multiprocessing.get_context("spawn").Process(
                target=rude_clients.run, args=(rudeness, node.port, stock, seconds)
            )
            rude.start()
            os.setpriority(os.PRIO_PROCESS, rude.pid or 0, 19)  # it shares the measurer's core
            before = node.cpu_seconds
            psutil.cpu_times_percent()
            times = await clients.move_times(pair, rude.is_alive, pause=0.04)
        assert rude.exitcode == 0
        cpu, stolen = node.cpu_seconds - before, psutil.cpu_times_percent().steal
        return *spread(times), f"{cpu:.1f}", f"{node.memory_mib:.0f}", f"{stolen:.0f}%"


async def rows(
    folder: Path,
    *,
    players: int = 100_000,
    moves: int = 1900,  # about the most that a round remembers
    seconds: int = 10,
    kinds: int = len(rude_clients.ALL),
) -> Rows:
    async with Redis(folder) as redis:
        for name, store in (("SQLite", folder / "t.db"), ("Redis", redis.url)):
            stock = await _stock_up(store, players, moves)
            for rudeness in rude_clients.ALL[:kinds]:
                what = rudeness.__name__.replace("_", " ")
                yield name, what, *await _beside(rudeness, store, stock, seconds)
