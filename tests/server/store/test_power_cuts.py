"""On SQLite a move is on the disk before anyone sees it, and a slow disk holds up nothing else."""

import asyncio
import sqlite3
import sys
from contextlib import AsyncExitStack, closing
from pathlib import Path

import pytest

from tests.support.sockets import PATIENCE, Lobby, eventually, fetch, play_moves, readiness
from tools.processes import Process, free_port

LONG = {"starting_hand": 15}
NEVER = 3600


class Disk:
    """The files of watched_disk.py."""

    def __init__(self, folder):
        self.store, self.after_a_power_cut = folder / "t.db", folder / "synced/t.db"
        self.hold, self.held, self.fail = folder / "hold", folder / "held", folder / "fail"
        self._folder = folder

    def syncs(self):
        return (self._folder / "syncs").read_text().split()

    def times_the_log_started_over(self):
        return int.from_bytes((self._folder / "synced/t.db-wal").read_bytes()[12:16])


@pytest.fixture
def disk(tmp_path):
    return Disk(tmp_path)


@pytest.fixture
async def start(tmp_path, disk):
    async with AsyncExitStack() as stack:

        async def start(tables, sync_seconds=0, checkpoint_seconds=NEVER):
            port, launcher = free_port(), Path(__file__).with_name("watched_disk.py")
            watched = (sys.executable, launcher, tmp_path, sync_seconds, checkpoint_seconds)
            flags = ("--host", "127.0.0.1", "--port", port, "--store", disk.store, "--unlimited")
            node = await stack.enter_async_context(Process(port, *watched, "serve", *flags))
            lobby = await stack.enter_async_context(Lobby(port))
            return node, await asyncio.gather(*(lobby.pair(rules=LONG) for _ in range(tables)))

        yield start


async def play(tables, moves):
    await asyncio.gather(*(play_moves(players, moves) for players in tables))


async def send_move(players):
    mover = players[players[0].view["turn"]]
    await mover.send(**mover.next_move())


async def cut_the_power_and_compare(node, tables, disk, spawn):
    await node.kill()
    async with Lobby((await spawn(store=disk.after_a_power_cut)).port) as lobby:
        for players in tables:
            for player in players:
                await player.closed()  # so it has heard all that was sent
                view = (await lobby.rejoin(player)).view
                assert (view["step"], view["hand"]) == (player.view["step"], player.view["hand"])


async def test_a_power_cut_loses_no_move_that_anyone_saw(start, disk, spawn):
    node, tables = await start(4)
    await play(tables, 5)
    await cut_the_power_and_compare(node, tables, disk, spawn)


async def test_nor_in_the_middle_of_a_sync(start, disk, spawn):
    node, tables = await start(4)
    disk.hold.touch()
    for players in tables:
        await send_move(players)
    await eventually(disk.held.exists)
    await cut_the_power_and_compare(node, tables, disk, spawn)


async def test_nor_while_another_process_reads_the_store(start, disk, spawn):
    node, tables = await start(4, checkpoint_seconds=0.05)
    with closing(sqlite3.connect(disk.store, isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM sqlite_master").fetchall()
        await play(tables, 10)
        await cut_the_power_and_compare(node, tables, disk, spawn)


async def test_nor_after_the_write_ahead_log_has_started_over(start, disk, spawn):
    node, tables = await start(4, checkpoint_seconds=0.05)
    before = disk.times_the_log_started_over()
    async with asyncio.timeout(PATIENCE):
        while disk.times_the_log_started_over() < before + 2:
            await readiness(node.port, 200)  # which writes
    await play(tables, 5)
    await cut_the_power_and_compare(node, tables, disk, spawn)


async def test_during_a_sync_the_server_answers_and_the_moves_that_wait_share_the_next(start, disk):
    node, tables = await start(12)
    idle = [players[1 - players[0].view["turn"]] for players in tables]
    for player in idle:
        await player.sync()
    before = len(disk.syncs())
    disk.hold.touch()
    await send_move(tables[0])
    await eventually(disk.held.exists)
    for players in tables[1:]:
        await send_move(players)
    for player in idle:
        assert await player.sync() == []
    assert (await fetch(node.port, "/api/leaderboard"))[0] == 200
    disk.hold.unlink()
    for player in idle:
        await player.until(lambda view: view["step"] == 2)
    assert disk.syncs()[before:] == ["thread", "thread"]


async def test_at_20_ms_a_sync_the_groups_grow_and_the_loop_does_no_sync(start, disk):
    _, tables = await start(30, sync_seconds=0.02, checkpoint_seconds=0.5)
    before = len(disk.syncs())
    await play(tables, 10)
    syncs = disk.syncs()[before:]
    assert {ana.view["step"] for ana, _ in tables} == {11}
    assert set(syncs) == {"thread"}
    assert 10 <= len(syncs) < 300 / 3


async def test_if_a_sync_fails_the_mover_is_told_neither_yes_nor_no(start, disk):
    node, [(ana, ben)] = await start(1)
    disk.fail.touch()
    await ana.send(**ana.next_move())
    assert await ana.closed() == 1013
    await ben.sync()
    assert (ana.view["step"], ben.view["step"]) == (1, 1)
    disk.fail.unlink()
    await readiness(node.port, 200)
    async with Lobby(node.port) as lobby:
        await play_moves([await lobby.rejoin(ana), ben], 1)
    assert ben.view["step"] == 2
