"""When a commit waits for more moves."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from server.store.base import Write
from server.store.sqlite import SqliteStore, file, gathering
from server.store.sqlite.database import Database
from server.store.sqlite.gathering import BUSY_LOGS, BUSY_SECONDS, ENOUGH_WRITES
from tests.support.sockets import PATIENCE


class Tables:
    """A store whose clock stands still, and whose gatherings never run out of time."""

    def __init__(self, path):
        self.now, self.commits, self._moves = 1000.0, 0, {}
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        connection.executescript(f"PRAGMA journal_mode = WAL; {file.SCHEMA}")
        connection.set_trace_callback(self._count)
        self.db = Database(connection)
        self.store = SqliteStore(self.db)

    def _count(self, statement):
        self.commits += statement == "COMMIT"

    def move(self, table):
        seq = self._moves[table] = self._moves.get(table, 0) + 1
        return self.store.append(Write(f"T{table}", seq, str(seq), str(seq - 1), 0, b"{}"))

    async def get_busy(self):
        await done(*map(self.move, range(BUSY_LOGS)))
        self.commits = 0


async def done(*writes):
    assert all(await asyncio.wait_for(asyncio.gather(*writes), PATIENCE))


async def turns():
    for _ in range(10):
        await asyncio.sleep(0)


@pytest.fixture
def tables(tmp_path, monkeypatch):
    tables = Tables(tmp_path / "t.db")
    monkeypatch.setattr(gathering, "monotonic", lambda: tables.now)
    monkeypatch.setattr(gathering, "GATHER_SECONDS", 3600)
    with closing(tables.db):
        yield tables


async def test_on_a_busy_server_moves_that_come_apart_share_a_commit(tables):
    await tables.get_busy()
    moves = []
    for table in range(ENOUGH_WRITES):
        assert await tables.store.read("T0", 2) == []
        assert not any(move.done() for move in moves)
        moves.append(tables.move(table))
        await turns()
    await done(*moves)
    assert tables.commits == 1


async def test_a_move_that_nobody_joins_is_committed_when_its_time_is_up(tables, monkeypatch):
    await tables.get_busy()
    monkeypatch.setattr(gathering, "GATHER_SECONDS", 0.001)
    await done(tables.move(0))


async def test_a_few_tables_never_wait_however_fast_they_play(tables):
    for number in range(2 * BUSY_LOGS):
        await done(tables.move(number % 3))


async def test_many_tables_never_wait_if_they_play_slowly(tables):
    for table in range(2 * BUSY_LOGS):
        tables.now += 2 * BUSY_SECONDS / BUSY_LOGS
        await done(tables.move(table))


async def test_nobody_waits_once_the_rush_is_over(tables):
    await tables.get_busy()
    tables.now += 2 * BUSY_SECONDS
    await done(tables.move(0))


async def test_a_write_that_is_no_move_does_not_wait_and_takes_the_moves_along(tables):
    await tables.get_busy()
    move = tables.move(0)
    await turns()
    await done(move, tables.db.change("REPLACE INTO probe VALUES (1, 'x')"))
    assert tables.commits == 1
