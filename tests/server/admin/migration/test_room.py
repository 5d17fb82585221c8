"""An upgrade or a restore that would not fit is refused first, and names a size that is enough."""

import re
import shutil
from types import SimpleNamespace

import pytest

from server.admin.backup import starting
from server.admin.migration import migrate, replacing
from server.admin.migration import sqlite as format_1
from server.admin.migration.redis_memory import MEMORY
from server.settings import Settings
from server.store.errors import CannotOpen
from tests.server.admin.backup.contents import contents, fill, load, save
from tests.server.admin.migration.crowds import crowd

CROWDS = pytest.mark.parametrize(
    "shape",
    [{"players": 2000}, {"players": 0, "replays": 2000}, {"players": 0, "logs": 400}],
    ids=["players", "replays", "logs"],
)


@pytest.fixture
def disk(monkeypatch):
    disk = SimpleNamespace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return disk


async def megabytes_named_by(work):
    with pytest.raises(CannotOpen, match=r"needs.*nothing was changed") as refusal:
        await work
    return int(re.search(r"(\d+)( MB|mb)", str(refusal.value))[1])


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@CROWDS
async def test_a_file_is_upgraded_within_the_room_that_it_asks_for(
    tmp_path, disk, monkeypatch, shape
):
    await crowd(str(path := tmp_path / "t.db"), **shape)
    before, peak = path.read_bytes(), []
    needed = await megabytes_named_by(migrate(Settings(store=str(path)))) * 1_000_000
    assert (path.read_bytes(), bytes_in(tmp_path)) == (before, len(before))

    def put_in_place(*paths, usual=replacing.put_in_place):
        peak.append(bytes_in(tmp_path) - len(before))
        usual(*paths)

    monkeypatch.setattr(replacing, "put_in_place", put_in_place)
    disk.free = needed
    await migrate(Settings(store=str(path)))
    assert peak[0] <= needed - replacing.SPARE_BYTES <= 2 * peak[0] + 1_000_000
    assert len(contents(path)["documents"]) > max(shape.values())


async def test_a_start_asks_once_for_the_room_of_both_the_copy_and_the_upgrade(
    tmp_path, monkeypatch
):
    await crowd(str(path := tmp_path / "t.db"), 2000)
    before, room, settings = bytes_in(tmp_path), 0, Settings(store=str(path))
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _: SimpleNamespace(free=room + before - bytes_in(tmp_path))
    )
    room = await megabytes_named_by(starting.prepare(settings)) * 1_000_000
    assert not list(tmp_path.glob("backups/*"))
    await starting.prepare(settings)
    assert len(list(tmp_path.glob("backups/*-upgrade.db"))) == 1


async def test_a_disk_that_fills_all_the_same_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def apply(execute, changes, usual=format_1.apply):
        execute("PRAGMA max_page_count = 50")
        usual(execute, changes)

    await crowd(str(path := tmp_path / "t.db"), 500)
    before = path.read_bytes()
    monkeypatch.setattr(format_1, "apply", apply)
    with pytest.raises(CannotOpen, match="disk is full"):
        await migrate(Settings(store=str(path)))
    assert (path.read_bytes(), bytes_in(tmp_path)) == (before, len(before))


@pytest.mark.parametrize("upgraded", [False, True])
async def test_a_restore_to_a_file_names_the_room_that_it_needs(tmp_path, disk, upgraded):
    await crowd(str(copy := tmp_path / "copy.db"), 2000)
    if upgraded:
        disk.free = 10**9
        await migrate(Settings(store=str(copy)))
    disk.free = replacing.SPARE_BYTES
    disk.free = await megabytes_named_by(load(copy, tmp_path / "t.db")) * 1_000_000
    assert not (tmp_path / "t.db").exists()
    await load(copy, tmp_path / "t.db")
    assert (tmp_path / "t.db").stat().st_size <= disk.free - replacing.SPARE_BYTES


async def leave_little_room(redis):
    used = re.search(rb"used_memory:(\d+)", await redis.tell("EVAL", MEMORY, 0))[1]
    await redis.tell("CONFIG", "SET", "maxmemory", int(used) + 500_000)


@CROWDS
async def test_a_redis_is_upgraded_within_the_maxmemory_that_it_asks_for(redis, shape):
    await crowd(redis.url, **shape)
    await leave_little_room(redis)
    keys = await redis.tell("DBSIZE")
    needed = await megabytes_named_by(migrate(Settings(store=redis.url)))
    assert (await redis.tell("GET", "four-colors:format"), await redis.tell("DBSIZE")) == (
        b"1",
        keys,
    )
    await redis.tell("CONFIG", "SET", "maxmemory", f"{needed}mb")
    await migrate(Settings(store=redis.url))
    assert await redis.tell("MGET", "four-colors:format", "four-colors:migrating") == [b"2", None]


@CROWDS
async def test_a_restore_fits_in_the_maxmemory_that_it_asks_for(redis, tmp_path, shape):
    await crowd(str(copy := tmp_path / "copy.db"), **shape)
    await fill(redis.url)
    before = await save(redis.url, tmp_path / "before.db")
    await leave_little_room(redis)
    needed = await megabytes_named_by(load(copy, redis.url, replace=True))
    assert await save(redis.url, tmp_path / "after.db") == before
    await redis.tell("CONFIG", "SET", "maxmemory", f"{needed}mb")
    await load(copy, redis.url, replace=True)
    await fill(small := tmp_path / "small.db")
    await leave_little_room(redis)
    await load(small, redis.url, replace=True)  # what it deletes counts as room
