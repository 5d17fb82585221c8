"""What has been deleted is in neither the file nor a back-up, however its rows were moved about."""

import asyncio
import shutil
import threading
import time
from random import Random
from types import SimpleNamespace

import pytest

from server.admin.backup import back_up
from server.formats.document import Change
from server.settings import Settings
from server.store import open_store
from server.store.base import Write
from server.store.redis import purging as in_redis
from server.store.sqlite import file, file_store, purging
from server.store.sqlite.file_store import FileStore
from tests.support.sockets import PATIENCE, eventually, fetch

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
def path(tmp_path, monkeypatch):
    """A store that counts as large, so that a stop does not rewrite it."""
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.02)
    monkeypatch.setattr(file, "is_large", lambda _: True)
    return tmp_path / "store.db"


async def rewritten(store):
    await eventually(lambda: not (store._purger.is_requested or store._purger.is_running))


async def some_upkeep(store):
    """Wait for a whole pass of the store's upkeep to begin and end."""
    for _ in range(2):
        store._purges += 1
        await eventually(lambda: store._purges == store._purges_out_of_log)


async def test_the_file_is_rewritten_though_writes_never_pause(tmp_path, path):
    store, ids = await churned(path), [str(n) for n in range(400)]
    kept, written = await store.documents.read("k", ids), []
    await store.purge()
    async with asyncio.timeout(PATIENCE):
        while store._purger.is_requested:
            written.append(f"new{len(written)}")
            assert await store.documents.write(Change("k", written[-1], b"-"))
    await rewritten(store)
    assert not holds_the_name(tmp_path)
    assert await store.documents.read("k", ids + written) == kept + [b"-"] * len(written)
    assert store._db.rows("PRAGMA integrity_check") == [("ok",)]
    assert store._db.rows("PRAGMA auto_vacuum") == [(2,)]
    await store.close()


@pytest.mark.parametrize("days", [1, 7, -365])
async def test_a_second_rewrite_waits_for_another_day_across_restarts(
    tmp_path, path, monkeypatch, days
):
    store = FileStore(path)
    await store.purge()
    await rewritten(store)
    await store.close()
    store = await churned(path)
    await store.purge()
    await some_upkeep(store)
    await store.close()
    assert holds_the_name(tmp_path)
    await back_up(Settings(store=str(path)), tmp_path / "copy.db")
    assert not holds_the_name(tmp_path, "copy.db")
    monkeypatch.setattr(purging, "time", lambda: time.time() + days * 86_400)
    store = FileStore(path)
    await rewritten(store)
    assert not holds_the_name(tmp_path)
    await store.close()


async def test_a_small_file_is_rewritten_as_its_server_stops(tmp_path, monkeypatch):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 3600)
    store = await churned(tmp_path / "store.db")
    await store.purge()
    await store.close()
    assert not holds_the_name(tmp_path)


async def test_with_too_little_room_the_rewrite_waits_and_says_so_once(path, monkeypatch, caplog):
    store = await churned(path)
    with monkeypatch.context() as patch:
        patch.setattr(purging, "RESERVE_BYTES", 2 * shutil.disk_usage(path).total)
        await store.purge()
        await some_upkeep(store)
        await some_upkeep(store)
        assert await store.health.check()
    await rewritten(store)
    assert ["twice its size" in record.cause for record in caplog.records] == [True]
    await store.close()


@pytest.fixture
async def paused(serve, path, monkeypatch):
    """Ana's turn has just begun, and so has a rewrite that lasts until `end` is called."""
    lobby, vacuum, may_end = await serve(store=str(path)), purging._vacuum, threading.Event()
    monkeypatch.setattr(purging, "_vacuum", lambda path: may_end.wait(PATIENCE) and vacuum(path))
    (ana, ben), store = await lobby.pair(), lobby.service.node.store
    whole_turn = lobby.room.state.deadline - store.now()
    await store.purge()
    await eventually(lambda: store._purger.is_running)

    async def end(ms_past_a_turn):
        await eventually(lobby.room._queue.locked)  # a decision is waiting to be written
        store.clock.set(store.now() + whole_turn + ms_past_a_turn)
        may_end.set()
        await eventually(lambda: not (lobby.room.recovery.needed or lobby.room._queue.locked()))
        assert lobby.room.state.deadline - store.now() > whole_turn / 2

    return SimpleNamespace(lobby=lobby, ana=ana, ben=ben, end=end)


async def test_a_turn_that_begins_in_the_pause_gets_its_whole_time(paused):
    await paused.ana.send(**paused.ana.next_move())
    await eventually(paused.lobby.room._queue.locked)
    assert (await fetch(paused.lobby.port, "/readyz"))[0] == 200
    await paused.end(-1000)
    await paused.ben.until(lambda view: view["step"] == 2)


async def test_nobody_loses_a_turn_to_a_pause_that_outlasts_it(paused):
    await paused.end(2000)
    await paused.ana.move()


@pytest.fixture
async def node(redis, monkeypatch):
    monkeypatch.setattr(in_redis, "CHECK_SECONDS", 3600)
    monkeypatch.setattr(in_redis, "_WHILE_REWRITING_SECONDS", 0.01)
    await redis.tell("CONFIG", "SET", "rdbcompression", "no")
    store = await open_store(Settings(store=redis.url))

    async def erase():
        await store.documents.write(Change("k", "id", NAME))
        await store.documents.write(Change("k", "id", None))
        await store.purge()

    yield SimpleNamespace(store=store, erase=erase, look=store._purger._purge_if_due)
    await store.close()


def in_append_only_file(folder):
    try:
        return any(NAME in path.read_bytes() for path in folder.rglob("*.aof*"))
    except FileNotFoundError:  # Redis is deleting an old part
        return True


async def test_redis_rewrites_its_file_once_a_day_whichever_node_asks(
    node, redis, tmp_path, monkeypatch
):
    await node.erase()
    assert in_append_only_file(tmp_path)
    await node.look()
    await eventually(lambda: not in_append_only_file(tmp_path))
    await node.erase()
    await node.look()
    assert in_append_only_file(tmp_path)
    assert 80_000 < await redis.tell("TTL", "four-colors:purge:lease") < 86_400
    await redis.tell("DEL", "four-colors:purge:lease")  # a day has passed
    monkeypatch.setattr(in_redis, "CHECK_SECONDS", 0.01)
    other = await open_store(Settings(store=redis.url))
    await eventually(lambda: not in_append_only_file(tmp_path))
    await other.close()


async def test_the_entries_before_a_checkpoint_leave_redis_s_file(node, tmp_path):
    assert await node.store.append(Write("log", 1, "a", "", 1, NAME))
    assert await node.store.append(Write("log", 2, "b", "a", 2, b"Nobody", checkpoint=True))
    await node.store.purge()
    await node.look()
    await eventually(lambda: not in_append_only_file(tmp_path))
    assert await node.store.read("log") == [b"Nobody"]


async def test_a_redis_that_denies_the_rewrite_is_logged_once(node, redis, tmp_path, caplog):
    await node.erase()
    for right in ("-bgrewriteaof", "-bgrewriteaof", "+bgrewriteaof"):
        assert in_append_only_file(tmp_path)
        await redis.tell("ACL", "SETUSER", "default", right)
        await redis.tell("DEL", "four-colors:purge:lease")
        await node.look()
    await eventually(lambda: not in_append_only_file(tmp_path))
    assert ["BGREWRITEAOF" in record.message for record in caplog.records] == [True]
