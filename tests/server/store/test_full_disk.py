"""A disk that fills up never leaves the store stuck."""

import asyncio
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest

from server.formats.document import Change
from server.settings import Settings
from server.store import share_store
from server.store.errors import CannotOpen, StoreDown
from server.store.sqlite import file, file_store, headroom, rescue
from server.store.sqlite.file_store import FileStore
from tests.support.sockets import fetch, play_moves, readiness

MB = 1_000_000


class Disk:
    """A folder that reports a small size. Mounting a real one would need privileges."""

    def __init__(self, folder):
        self.store, self.log, self.size = folder / "t.db", folder / "t.db-wal", 20 * MB
        folder.mkdir()

    @property
    def used(self):
        return sum(path.stat().st_size for path in self.store.parent.iterdir())

    def usage(self, _):
        return SimpleNamespace(free=max(0, self.size - self.used))


@pytest.fixture
def disk(tmp_path, monkeypatch):
    disk = Disk(tmp_path / "disk")
    monkeypatch.setattr(shutil, "disk_usage", disk.usage)
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 3600)  # time alone must not be needed
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return disk


def rewrite(store, id="same"):
    return store.documents.write(Change("k", id, os.urandom(200_000)))


async def write_until_refused(store, disk, ids):
    for number, id in zip(range(500), ids, strict=False):
        try:
            await rewrite(store, id)
        except StoreDown as error:
            return number, str(error)
        assert disk.used < disk.size
    pytest.fail("nothing was refused")


@pytest.mark.parametrize(("size", "most"), [(20 * MB, 128 * MB), (10_000 * MB, 3 * MB)])
async def test_the_log_is_bounded_by_size_on_any_disk(disk, monkeypatch, size, most):
    monkeypatch.setattr(headroom, "MOST_LOG_BYTES", most)
    disk.size, store = size, FileStore(disk.store)
    for _ in range(150):
        assert await rewrite(store)
        assert disk.log.stat().st_size < 5.5 * MB
    await store.close()


async def test_a_store_that_fills_its_disk_can_still_delete_and_then_plays_on(disk, serve):
    lobby = await serve(store=str(disk.store))
    players, store = await lobby.pair(), lobby.service.node.store
    written, cause = await write_until_refused(store, disk, map(str, count()))
    assert written * 200_000 > 14 * MB
    assert "nearly full" in cause
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    for id in range(20):
        await store.documents.write(Change("k", str(id), None))
    await readiness(lobby.port, 200)
    await play_moves(players, 1)
    assert players[1].view["step"] == 2


async def test_a_long_reader_lets_the_log_grow_only_while_there_is_room(disk, monkeypatch):
    monkeypatch.setattr(headroom, "_RETRY_SECONDS", 0)
    store = FileStore(disk.store)
    with closing(sqlite3.connect(disk.store)) as reader:
        reader.executescript("BEGIN; SELECT * FROM log")
        await write_until_refused(store, disk, (str(n % 10) for n in count()))
        assert disk.log.stat().st_size > 12 * MB
        assert disk.size - disk.used > 2 * MB  # which the file needs for those ten
    assert await store.health.check()
    assert disk.log.stat().st_size < MB
    await store.close()


@pytest.fixture
def stuck(disk, tmp_path):
    """The files as 2.0.0 left them: the log has all the disk, and the file has yet to grow."""
    with closing(file.connect(tmp_path / "live.db")) as db:
        for number in range(50):
            row = (str(number % 10), bytes([number]) * 100_000)
            db.execute("REPLACE INTO documents VALUES ('k', ?, ?, '{}')", row)
        shutil.copy(tmp_path / "live.db", disk.store)
        shutil.copy(tmp_path / "live.db-wal", disk.log)
    disk.size = disk.used + MB // 2
    return disk


async def assert_rescued(disk):
    store = FileStore(disk.store)
    assert disk.used < 2 * MB
    bodies = await store.documents.read("k", [str(n) for n in range(10)])
    assert bodies == [bytes([40 + n]) * 100_000 for n in range(10)]
    assert store._db.rows("PRAGMA integrity_check") == [("ok",)]
    assert not await asyncio.to_thread(lambda: list(disk.store.parents[1].glob("four-colors-*")))
    await store.close()


async def test_a_log_that_has_filled_the_disk_is_emptied_at_the_start(stuck):
    await assert_rescued(stuck)


@pytest.mark.parametrize("step", ["os.truncate", "shutil.copyfileobj", "os.fsync"])
async def test_a_rescue_that_is_cut_short_is_finished_by_the_next_start(stuck, monkeypatch, step):
    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(step, die)
        with pytest.raises(SystemExit):
            rescue.rescue_if_stuck(stuck.store)
    with pytest.raises(CannotOpen, match="start its server"):
        await share_store(Settings(store=str(stuck.store)))
    await assert_rescued(stuck)


async def test_with_no_other_disk_nothing_is_touched_and_the_room_needed_is_named(
    stuck, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(stuck.store.with_name("missing")))
    store = FileStore(stuck.store)
    assert not await store.health.check()
    assert "free at least 1 MB" in store.health.cause
    stuck.size += 3 * MB
    assert await store.health.check()
    assert await store.documents.read("k", ["9"]) == [bytes([49]) * 100_000]
    await store.close()
