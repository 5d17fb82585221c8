"""What a restore refuses, what it deletes, and what it leaves if it is killed."""

import asyncio
import shutil

import pytest

from server.admin.backup import to_redis
from server.store.errors import CannotOpen, StoreDown
from server.store.redis.heartbeat import Heartbeat
from tests.server.admin.backup.contents import (
    contents,
    entry,
    fill,
    killed_halfway,
    load,
    opened,
    save,
    sql,
)
from tests.support import stored
from tests.support.programs import four_colors
from tests.support.released import RELEASES, SECOND_RELEASE

BOTH_STORES = pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)


@pytest.fixture
async def copy(tmp_path):
    await fill(tmp_path / "source.db")
    await save(tmp_path / "source.db", tmp_path / "copy.db")
    return tmp_path / "copy.db"


async def with_a_table(where, **settings):
    async with opened(where, **settings) as store:
        await store.append(entry("old", 1))


def overwritten(path):
    data = path.read_bytes()
    path.write_bytes(data[:-12288] + b"\xff" * 12288)


@BOTH_STORES
async def test_a_bad_copy_is_refused_with_its_cause_and_nothing_changes(store_url, copy, tmp_path):
    await with_a_table(store_url)
    before = await save(store_url, tmp_path / "before.db")
    mishaps = [
        (overwritten, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "damaged"),
        (lambda path: path.write_bytes(b"Dear diary" * 500), "damaged"),
        (lambda path: path.write_bytes(b"REDIS0012" + bytes(500)), "Redis's own snapshot"),
        (sql("DROP TABLE documents"), "damaged"),
        (sql("PRAGMA user_version = 99"), "newer version"),
        (sql("PRAGMA application_id = 7"), "not a Four Colors"),
        (lambda path: path.write_bytes(b""), "not a Four Colors"),
        (lambda path: path.unlink(), "no back-up at"),
        (lambda path: path.unlink() or path.mkdir(), "is a folder"),
    ]
    for spoil, cause in mishaps:
        spoil(shutil.copy(copy, tmp_path / "bad.db"))
        with pytest.raises(CannotOpen, match=cause):
            await load(tmp_path / "bad.db", store_url, replace=True)
    assert await save(store_url, tmp_path / "after.db") == before


async def test_a_mistaken_store_is_refused(copy, tmp_path):
    sql("CREATE TABLE recipes (name)")(tmp_path / "other.db")
    for store, cause in [
        ("memory", "memory store"),
        (copy, "store itself"),
        (tmp_path, "is a folder"),
        (tmp_path / "other.db", "another program's"),
    ]:
        with pytest.raises(CannotOpen, match=cause):
            await load(copy, store, replace=True)


@BOTH_STORES
async def test_a_store_that_holds_anything_needs_replace(store_url, copy, tmp_path):
    await with_a_table(store_url)
    command = ("restore", copy, "--store", store_url)
    done = await asyncio.to_thread(four_colors, *command)
    assert (done.returncode, "--replace" in done.stderr) == (1, True)
    done = await asyncio.to_thread(four_colors, *command, "--replace")
    assert (done.returncode, done.stdout.startswith("Restored")) == (0, True)
    assert await save(store_url, tmp_path / "after.db") == contents(copy)


@BOTH_STORES
@pytest.mark.parametrize("commit", [None, *RELEASES])
async def test_a_store_in_use_is_refused_until_its_server_is_killed(
    store_url, commit, releases, spawn, copy, tmp_path
):
    node = await spawn("--node-seconds", 1, store=store_url, source=releases.get(commit))
    with pytest.raises(CannotOpen, match="in use"):
        await load(copy, store_url, replace=True)
    await node.kill()
    await load(copy, store_url, replace=True)
    assert await save(store_url, tmp_path / "after.db") == contents(copy)


async def test_a_damaged_file_is_replaced_and_its_log_is_not_applied(copy, tmp_path):
    async with opened(tmp_path / "live.db") as store:
        await store.append(entry("old", 1))
        shutil.copy(tmp_path / "live.db-wal", tmp_path / "t.db-wal")
        shutil.copy(tmp_path / "live.db-wal", tmp_path / "gone.db-wal")
    (tmp_path / "t.db").write_bytes(b"Dear diary" * 500)
    for name in ("t.db", "gone.db"):
        await load(copy, tmp_path / name, replace=True)
        assert contents(tmp_path / name) == contents(copy)


async def test_a_copy_that_a_server_has_opened_is_left_as_it_is(copy, tmp_path):
    await with_a_table(copy)
    before = {path: path.read_bytes() for path in tmp_path.glob("copy.db*")}
    await load(copy, tmp_path / "t.db")
    assert {path: path.read_bytes() for path in tmp_path.glob("copy.db*")} == before
    assert contents(tmp_path / "t.db") == contents(copy)


async def test_replace_deletes_the_keys_of_this_prefix_and_no_others(redis, copy, tmp_path):
    for prefix in ("four-colors2", "four-colors:index", "four-colors:document", "four"):
        await fill(redis.url, redis_prefix=prefix)
    await redis.tell("SET", "four-colors:notes", "another program's")
    others = {key for key in await redis.tell("KEYS", "*") if b":done:" not in key}
    await load(copy, redis.url)
    wanted = {key for key in await redis.tell("KEYS", "*") if b":done:" not in key}
    await stored.restore(redis.url, "1-clubs")
    await redis.tell("DEL", "four-colors:bans", "four-colors:unlisted")  # they would be kept
    await load(copy, redis.url, replace=True)
    assert {key for key in await redis.tell("KEYS", "*") if b":done:" not in key} == wanted > others
    assert await save(redis.url, tmp_path / "after.db") == contents(copy)


async def test_a_killed_restore_leaves_a_file_as_it_was(copy, tmp_path):
    await with_a_table(store := tmp_path / "t.db")
    before = contents(store)
    await killed_halfway(copy, store)
    assert contents(store) == before
    await load(copy, store, replace=True)
    assert (contents(store), list(tmp_path.glob(".*"))) == (contents(copy), [])


async def test_a_killed_restore_leaves_a_redis_that_nothing_uses_until_it_runs_again(
    redis, copy, tmp_path, releases, monkeypatch
):
    monkeypatch.setattr(Heartbeat, "start", lambda _: asyncio.sleep(0))
    async with opened(redis.url) as frozen:  # its lease has lapsed
        await killed_halfway(copy, redis.url)
        with pytest.raises(StoreDown, match="restore again"):
            await frozen.append(entry("late", 1))
    with pytest.raises(CannotOpen, match="restore again"):
        await with_a_table(redis.url)
    with pytest.raises(CannotOpen, match="restore again"):
        await save(redis.url, tmp_path / "after.db")
    serve = ("serve", "--host", "127.0.0.1", "--store", redis.url)
    old = await asyncio.to_thread(four_colors, *serve, cwd=releases[SECOND_RELEASE])
    assert (old.returncode, "it is unchanged" in old.stderr) == (1, True)
    await load(copy, redis.url)
    assert await save(redis.url, tmp_path / "after.db") == contents(copy)


async def test_a_server_that_starts_just_as_a_restore_does_is_refused(redis, monkeypatch):
    async def start(self, usual=Heartbeat.start):
        await redis.tell("SET", "four-colors:format", "restoring 1 0")
        await usual(self)

    monkeypatch.setattr(Heartbeat, "start", start)
    with pytest.raises(CannotOpen, match="restore again"):
        await with_a_table(redis.url)


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (("ZADD", "four-colors:nodes", 2**50, "woken"), "a node came back"),
        (("SET", "four-colors:format", "restoring other 0"), "another restore"),
        (("CONFIG", "SET", "maxmemory", 1), "maxmemory"),
    ],
)
async def test_a_restore_that_is_disturbed_says_so(redis, copy, monkeypatch, mishap, cause):
    async def take(*values, usual=to_redis._Steps.take, **more):
        await redis.tell(*mishap)
        await usual(*values, **more)

    monkeypatch.setattr(to_redis._Steps, "take", take)
    with pytest.raises(CannotOpen, match=f"stopped halfway.*{cause}"):
        await load(copy, redis.url)
    assert (await redis.tell("GET", "four-colors:format")).startswith(b"restoring")
