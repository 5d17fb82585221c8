"""Writes that share a transaction."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from server.store.errors import StoreDown
from server.store.sqlite.database import Database


def open_database(path):
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF; CREATE TABLE t (n UNIQUE)"
    )
    return closing(Database(connection))


@pytest.fixture
def db(tmp_path):
    with open_database(tmp_path / "t.db") as db:
        yield db


def add(db, number):
    return db.change("INSERT INTO t VALUES (?)", number)


def stored(db):
    return [number for (number,) in db.rows("SELECT n FROM t ORDER BY n")]


@pytest.mark.parametrize("in_memory", [False, True])
async def test_a_write_that_fails_half_way_is_undone_alone(tmp_path, in_memory):
    def add_then(number, query):
        db.execute("INSERT INTO t VALUES (?)", (number,))
        db.execute(query, (2**70,) * query.count("?"))

    with open_database(":memory:" if in_memory else tmp_path / "t.db") as db:
        answers = await asyncio.gather(
            add(db, 1),
            db.write(partial(add_then, 2, "SELECT ?")),
            db.write(partial(add_then, 3, "INSERT INTO t VALUES (1)")),
            add(db, 1),
            add(db, 4),
            return_exceptions=True,
        )
        assert list(map(type, answers)) == [int, OverflowError, StoreDown, StoreDown, int]
        assert stored(db) == [1, 4]


async def test_if_sqlite_gives_up_the_transaction_no_write_in_it_is_called_done(db):
    first, giving_up = add(db, 1), db.change("INSERT OR ROLLBACK INTO t VALUES (1)")
    answers = await asyncio.gather(first, giving_up, add(db, 2), return_exceptions=True)
    assert list(map(type, answers)) == [StoreDown] * 3
    await add(db, 3)
    assert stored(db) == [3]


async def test_a_write_reads_its_own_transaction_and_nobody_else_does(db):
    def add_and_read():
        db.execute("INSERT INTO t VALUES (1)")
        return stored(db)

    async with db.write_lock:
        db.execute("BEGIN")
        db.execute("INSERT INTO t VALUES (0)")
        assert stored(db) == []
        db.execute("COMMIT")
    assert await db.write(add_and_read) == [0, 1]


async def test_a_cancelled_caller_harms_nobody(db):
    first = add(db, 1)
    await asyncio.gather(db.write(first.cancel), add(db, 2))
    assert first.cancelled()
    assert stored(db) == [1, 2]


async def test_closing_lets_a_commit_end_and_refuses_what_comes_after(db, tmp_path):
    await asyncio.gather(
        add(db, 1), db.write(lambda: asyncio.get_running_loop().call_soon(db.close))
    )
    with pytest.raises(StoreDown):
        await add(db, 2)
    with closing(sqlite3.connect(tmp_path / "t.db")) as reopened:
        assert reopened.execute("SELECT n FROM t").fetchall() == [(1,)]


async def test_what_is_deleted_is_not_left_in_the_file(db, tmp_path):
    await asyncio.gather(add(db, "Anastasia"), add(db, "Benedict"))
    await db.change("DELETE FROM t WHERE n = 'Anastasia'")
    db.close()
    left = (tmp_path / "t.db").read_bytes()
    assert (b"Anastasia" in left, b"Benedict" in left) == (False, True)
