"""The file and its log shrink while the server runs."""

import sqlite3
from contextlib import closing

import pytest

from server.admin.backup import back_up
from server.admin.migration.sqlite import migrate
from server.formats.document import Change
from server.settings import Settings
from server.store.sqlite import file_store, space
from server.store.sqlite.file import connect
from server.store.sqlite.file_store import FileStore
from tests.support.released import ROOT
from tests.support.sockets import eventually

IDS = [str(n) for n in range(300)]


def size(path):
    return sum(part.stat().st_size for part in path.parent.glob(f"{path.name}*"))


@pytest.mark.parametrize("origin", ["new", "back-up", "sqlite-1.sql", "sqlite-1-clubs.sql"])
async def test_the_space_of_what_was_deleted_is_given_back(tmp_path, monkeypatch, origin):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.05)
    monkeypatch.setattr(space, "CUT_BYTES", 1_000_000)
    monkeypatch.setattr(space, "SPARE_LOG_BYTES", 100_000)
    path = tmp_path / "t.db"
    if origin == "back-up":
        connect(tmp_path / "old.db").close()
        await back_up(Settings(store=str(tmp_path / "old.db")), path)
    elif origin != "new":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript((ROOT / "tests/fixtures" / origin).read_text())
        migrate(path)
    store = FileStore(path)
    await store.documents.write(*(Change("k", id, id.encode() * 7000) for id in IDS))
    await eventually(lambda: path.stat().st_size > 5_000_000)
    await store.documents.write(*(Change("k", id, None) for id in IDS[:-5]))
    await eventually(lambda: size(path) < 1_500_000)
    assert await store.documents.read("k", IDS[-5:]) == [id.encode() * 7000 for id in IDS[-5:]]
    assert store._db.rows("PRAGMA integrity_check") == [("ok",)]
    await store.close()


async def test_moves_never_wait_for_the_copying_that_a_reader_has_put_off(tmp_path, monkeypatch):
    store = FileStore(tmp_path / "t.db")
    checkpointer, copy, locked = store._checkpointer, store._checkpointer._copy, []

    async def watched():
        locked.append(store._db.write_lock.locked())
        return await copy()

    monkeypatch.setattr(checkpointer, "_copy", watched)
    with closing(sqlite3.connect(tmp_path / "t.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM log")
        await store.documents.write(Change("k", "id", bytes(2_000_000)))
        assert not await checkpointer.run()
        assert not any(locked)
    assert await checkpointer.run()
    await store.close()


async def test_a_stop_leaves_one_file(tmp_path):
    store = FileStore(tmp_path / "t.db")
    await store.documents.write(Change("k", "id", b"-"))
    await store.close()
    assert not (tmp_path / "t.db-wal").exists()
