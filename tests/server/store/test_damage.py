"""A file that is too large to be checked before the start."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from server.features.operator.overview import overview
from server.formats.document import Change
from server.store.errors import StoreDown
from server.store.sqlite import damage, file
from server.store.sqlite.file_store import FileStore
from tests.support.sockets import eventually, fetch


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "CHECKED_AT_ONCE_BYTES", 0)
    file.connect(tmp_path / "t.db").close()
    return tmp_path / "t.db"


def tear(path, table):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name=?", [table]).fetchone()
    with path.open("r+b") as torn:
        torn.seek(4096 * (page - 1))
        torn.write(b"\xff" * 4096)


async def test_damage_is_found_after_the_start_and_stays_reported(serve, path, caplog):
    tear(path, "mail")
    lobby = await serve(store=str(path))
    store = lobby.service.node.store
    await eventually(lambda: "store damaged" in caplog.text)
    with pytest.raises(StoreDown, match="damaged"):
        await store.documents.write(Change("k", "id", b"-"))
    store.health.failed("something else")
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    (record,) = caplog.records
    assert f"four-colors restore COPY --store {path} --replace" in record.cause
    assert (await overview(store)).store_trouble == record.cause
    caplog.clear()


@pytest.mark.parametrize("query", ["read", "write"])
async def test_damage_that_a_query_meets_is_reported(path, query):
    tear(path, "mail")
    store = FileStore(path)
    store._check.cancel()
    assert await store.health.check()
    with pytest.raises(StoreDown):
        await (store._db.change("DELETE FROM mail") if query == "write" else read_mail(store))
    assert not await store.health.check()
    assert "is damaged" in store.health.cause
    await store.close()


async def read_mail(store):
    return store._db.rows("SELECT body FROM mail")


async def test_a_whole_file_passes_and_one_that_cannot_be_read_is_not_called_damaged(path):
    assert await damage.search(path) is None
    with pytest.raises(OSError, match="unable to open"):
        await damage.search(path.with_name("missing"))


async def test_a_stop_does_not_wait_for_the_check(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        search = asyncio.create_task(damage.search(path))
        await asyncio.wait([search], timeout=0.2)
        search.cancel()
        await asyncio.wait([search], timeout=4)  # the lock would hold it for five
        assert search.cancelled()
