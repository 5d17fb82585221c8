"""What has been deleted is in neither the file nor a back-up, however its rows were moved about."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from random import Random

import pytest

from server.backup import back_up
from server.documents import Change
from server.settings import Settings
from server.store.sqlite import file_store, rewriting, tidying
from server.store.sqlite.file_store import FileStore
from tests.support.sockets import eventually

NAME = b"Quetzal"


async def churned(path):
    """A store in which rows of many sizes held the name, until all of those were deleted."""
    store, rng, named = FileStore(path), Random(1), set()
    for _ in range(60):
        rows = {str(rng.randrange(400)): rng.choice((NAME, b"Someone")) for _ in range(50)}
        named = (named - rows.keys()) | {id for id, name in rows.items() if name == NAME}
        changes = (Change("k", id, name * rng.randrange(1, 120)) for id, name in rows.items())
        await store.documents.write(*changes)
    await store.documents.write(*(Change("k", id, None) for id in sorted(named)))
    return store


def holds_the_name(folder, name="store.db"):
    return any(NAME in path.read_bytes() for path in folder.glob(f"{name}*"))


@pytest.fixture
def large(tmp_path, monkeypatch):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.05)
    monkeypatch.setattr(tidying, "REWRITTEN_AT_ONCE_BYTES", 0)
    monkeypatch.setattr(tidying, "IDLE_SECONDS_A_MB", 1e9)
    return tmp_path / "store.db"


async def test_a_small_file_is_rewritten_at_once(tmp_path):
    store = await churned(tmp_path / "store.db")
    assert await store.purge()
    assert not holds_the_name(tmp_path)
    await store.close()


async def test_a_large_file_is_rewritten_in_a_lull_even_after_a_restart(
    tmp_path, large, monkeypatch
):
    store, ids = await churned(large), [str(n) for n in range(400)]
    assert await store.purge()
    kept = await store.documents.read("k", ids)
    await store.close()
    assert holds_the_name(tmp_path)
    await back_up(Settings(store=str(large)), tmp_path / "copy.db")
    assert not holds_the_name(tmp_path, "copy.db")
    monkeypatch.setattr(tidying, "IDLE_SECONDS_A_MB", 0)
    store = FileStore(large)
    await eventually(
        lambda: not store._db.rows(rewriting.WISHED) and not store._tidier.space.log_bytes
    )
    assert not rewriting.draft_of(large).exists()
    assert not holds_the_name(tmp_path)
    assert await store.documents.read("k", ids) == kept
    assert await store.documents.write(Change("k", "new", b"-"))
    assert store._db.rows("PRAGMA integrity_check") == [("ok",)]
    assert store._db.rows("PRAGMA auto_vacuum") == [(2,)]
    await store.close()


@pytest.mark.parametrize("writer", ["server", "operator"])
async def test_a_rewrite_gives_way_to_a_write_and_loses_nothing(large, monkeypatch, writer):
    store, copy_back = await churned(large), rewriting._copy_back
    drafted, written = threading.Event(), threading.Event()

    def paused(*given):
        monkeypatch.setattr(tidying, "IDLE_SECONDS_A_MB", 1e9)
        drafted.set()
        written.wait(20)
        copy_back(*given)

    monkeypatch.setattr(rewriting, "_copy_back", paused)
    assert await store.purge()
    monkeypatch.setattr(tidying, "IDLE_SECONDS_A_MB", 0)
    await eventually(drafted.is_set)
    assert await store.health.check()
    if writer == "server":
        asyncio.get_running_loop().call_soon(written.set)
        await store.documents.write(Change("k", "new", b"-"))
    else:
        with closing(sqlite3.connect(large)) as db, db:
            db.execute("INSERT INTO documents VALUES ('k', 'new', x'2d', '{}')")
        written.set()
    await eventually(lambda: not rewriting.draft_of(large).exists())
    assert await store.documents.read("k", ["new"]) == [b"-"]
    assert store._db.rows(rewriting.WISHED)
    await store.close()
