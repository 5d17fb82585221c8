"""When copies are made and which are kept, on a clock that the test sets."""

import asyncio
import logging
import shutil
import time
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from server.admin.backup import copier, dated, schedule
from server.admin.backup.folder import Folder
from server.admin.backup.schedule import Schedule
from server.settings import Settings
from server.store import open_store
from tests.server.admin.backup.contents import entry, fill
from tests.support.sockets import eventually

HOUR, DAY, YEAR = 3600, 86_400, 365 * 86_400


class Host:
    def __init__(self, tmp_path, monkeypatch):
        self.wall, self.running = time.time(), 0.0
        self.store, self.folder = tmp_path / "t.db", tmp_path / "backups"
        clock = SimpleNamespace(time=lambda: self.wall, monotonic=lambda: self.running)
        for module in ("schedule", "folder"):
            monkeypatch.setattr(f"server.admin.backup.{module}.time", clock)
        monkeypatch.setattr(copier, "make_copy", dated.add_beside_games)  # with no process

    def run_for(self, seconds):
        self.wall += seconds
        self.running += seconds

    @asynccontextmanager
    async def started(self, is_new=False, **changes):
        settings = Settings(**{"store": str(self.store)} | changes)
        store = await open_store(settings)
        store.backups = Schedule(store, settings, "1", is_new=is_new)
        try:
            await store.backups.look()
            yield store
        finally:
            await store.close()

    async def start_and_stop(self, later=0, deleting=False, **changes):
        self.wall += later
        async with self.started(**changes) as store:
            if deleting:
                assert await store.backups.before_deleting() == "safe"

    def copies(self, *reasons):
        found = Folder(self.folder, Settings()).copies()
        return [copy for copy in found if not reasons or copy.reason in reasons]


@pytest.fixture
def host(tmp_path, monkeypatch):
    return Host(tmp_path, monkeypatch)


@pytest.fixture
async def a_week(host):
    for _ in range(7):
        await host.start_and_stop(DAY + 1)
    return host.copies()


async def test_seven_daily_copies_are_kept_for_their_owner_alone(host):
    async with host.started() as store:
        for _ in range(9 * 4):
            host.run_for(6 * HOUR)
            await store.backups.look()
    assert [round((host.wall - copy.at) / DAY) for copy in host.copies()] == list(range(7))
    assert [path.stat().st_mode & 0o777 for path in host.folder.iterdir()] == [0o600] * 7
    assert host.folder.stat().st_mode & 0o777 == 0o700


async def test_a_new_stores_first_evening_is_copied_as_it_goes(host):
    made = set()
    async with host.started(is_new=True) as store:
        for minute in range(1, 181):
            host.run_for(60)
            await store.backups.look()
            made |= {minute} if host.copies()[0].at == int(host.wall) else set()
    assert (sorted(made), len(host.copies())) == ([1, 15, 30, 60, 120], 2)


async def test_what_a_restore_replaced_goes_once_all_the_daily_copies_are_newer(host):
    (kept := host.store.with_name("t.db.replaced-1")).touch()
    for is_kept in [True] * 6 + [False]:
        await host.start_and_stop(DAY + 1)
        assert kept.exists() == is_kept


async def test_a_laptop_gets_its_copy_on_waking(host):
    async with host.started() as store:
        host.wall += 7 * DAY
        await store.backups.look()
        assert store.backups.hosting().backup_age < 1000
    assert len(host.copies("auto")) == 2


async def test_a_start_with_a_fresh_copy_and_nothing_to_delete_makes_none(host, a_week):
    await host.start_and_stop(HOUR)
    assert host.copies() == a_week


async def test_restarts_that_each_delete_something_push_out_no_daily_copy(host, a_week):
    for _ in range(9):
        await host.start_and_stop(HOUR, deleting=True)
    newest, *others = host.copies()
    assert (newest.reason, newest.at, others) == ("extra", int(host.wall), a_week)


async def test_an_extra_copy_goes_once_all_the_daily_ones_are_newer(host, a_week):
    await host.start_and_stop(HOUR, deleting=True)
    for left in (1, 1, 1, 1, 1, 1, 0):
        await host.start_and_stop(DAY + 1)
        assert len(host.copies("extra")) == left


@pytest.mark.parametrize("step", [YEAR, -YEAR])
async def test_a_clock_that_swings_costs_one_daily_copy_and_stops_none(host, a_week, step):
    for _ in range(5):
        await host.start_and_stop(step)
        await host.start_and_stop(-step)
        assert host.copies()[0].at == int(host.wall)
    assert host.copies("auto")[1:] == a_week[:6]
    await host.start_and_stop(DAY + 1)
    assert host.copies("auto")[0].at == int(host.wall)


async def test_a_clock_that_keeps_being_set_back_stops_no_copy(host):
    async with host.started() as store:
        host.running += DAY + 60
        await store.backups.look()
    assert len(host.copies("auto")) == 2


async def test_only_the_servers_own_copies_of_this_store_are_deleted(host, tmp_path):
    await host.start_and_stop()
    (lost_sites,) = host.copies()
    host.store.unlink()
    await host.start_and_stop()
    own = host.copies()[0].path
    (tmp_path / "staging").mkdir()
    clone = shutil.copy(own, tmp_path / "staging/t.db")
    await host.start_and_stop(store=str(clone), backup_dir=str(host.folder))
    await dated.add_by_hand(Settings(store=str(host.store)), host.folder, lambda *_: None)
    for name in ("notes.txt", "t-2020-01-01.db", f"{own.name}.bak"):
        (host.folder / name).write_text("mine")
    others = set(host.folder.iterdir()) - {own}
    for _ in range(2):
        await host.start_and_stop(DAY + 1, backups_kept=1)
    assert set(host.folder.iterdir()) == others | {host.copies()[0].path}
    assert len(others) == 6
    assert lost_sites.path in others


async def test_zero_kept_makes_no_folder(host):
    await host.start_and_stop(deleting=True, backups_kept=0)
    assert not host.folder.exists()


def free_space(monkeypatch, *readings):
    """Each look at the disk gets the next reading, and the last one stays."""
    left = list(readings)
    usage = lambda _: SimpleNamespace(free=left.pop(0) if left[1:] else left[0])  # noqa: E731
    monkeypatch.setattr(dated, "shutil", SimpleNamespace(disk_usage=usage, rmtree=shutil.rmtree))


@pytest.mark.parametrize("readings", [[dated.SPARE_BYTES], [10**9, 10**9, 10**6]])
async def test_a_copy_gives_way_to_a_short_disk_says_so_once_and_is_tried_again(
    host, a_week, monkeypatch, caplog, readings
):
    free_space(monkeypatch, *readings)
    host.wall += DAY + 1
    async with host.started() as store:
        for _ in range(5):
            host.run_for(HOUR)
            assert await store.backups.before_deleting() == "failed"
        assert "the disk is short" in store.backups.hosting().backup_trouble
        assert [record.message for record in caplog.records if record.levelno > logging.INFO] == [
            "back-up failed"
        ]
        assert set(host.folder.iterdir()) == {copy.path for copy in a_week}
        free_space(monkeypatch, 10**9)
        host.run_for(HOUR)
        await store.backups.look()
        assert store.backups.hosting().backup_trouble is None
    assert host.copies()[1:] == a_week[:6]


async def test_a_small_disk_keeps_fewer_copies_but_always_the_newest(host, a_week, monkeypatch):
    free_space(monkeypatch, 10**9, dated.SPARE_BYTES)
    await host.start_and_stop(DAY + 1)
    assert [copy.at for copy in host.copies()] == [int(host.wall)]


@pytest.mark.parametrize("why", ["a day has passed", "the store is full"])
async def test_failing_copies_do_not_hold_up_deletion_for_ever(host, why):
    host.folder.touch()
    async with host.started() as store:
        assert await store.backups.before_deleting() == "failed"
        if why == "a day has passed":
            host.run_for(DAY + 1)
        else:
            store.health.failed("the disk is full")
        assert await store.backups.before_deleting() == "safe"


async def test_on_redis_one_node_copies_all_know_of_it_and_another_takes_over(host, redis):
    chosen = {"store": redis.url, "backup_dir": str(host.folder)}
    async with host.started(**chosen) as first, host.started(**chosen) as second:
        host.run_for(DAY + 1)
        assert await second.backups.before_deleting() == "elsewhere"
        await asyncio.gather(first.backups.look(), second.backups.look())
        await second.backups.look()
        assert len(host.copies()) == 2
        assert second.backups.hosting().last_backup == host.copies()[0].at * 1000
        await first.close()
        host.run_for(DAY + 1)
        await second.backups.look()
        assert len(host.copies()) == 3


async def test_a_redis_that_loses_its_data_under_its_nodes_is_not_copied(host, redis):
    chosen = {"store": redis.url, "backup_dir": str(host.folder), "backups_kept": 1}
    await fill(redis.url)
    async with host.started(**chosen) as first, host.started(**chosen) as second:
        good = host.copies()
        await redis.tell("FLUSHALL")
        await first.probe()
        await first.append(entry("new", 1))
        host.run_for(DAY + 1)
        for node in (second, first):
            await node.backups.look()
            assert f"restore {host.folder}" in node.backups.hosting().backup_trouble
    assert host.copies() == good


async def test_a_start_on_redis_with_no_folder_says_so(serve, redis, caplog):
    lobby = await serve(store=redis.url, backups_kept=7)
    await eventually(lambda: lobby.service.node.store.backups.hosting().store_bytes)
    assert caplog.text.count("--backup-dir") == 1


async def test_a_new_store_is_copied_once_it_has_run_for_a_while(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "NEW_STORE_SECONDS", 0.1)
    made = asyncio.Queue()
    monkeypatch.setattr(copier, "make_copy", lambda _, reason, __: made.put(reason))
    await serve(store=str(tmp_path / "t.db"), backups_kept=7)
    assert await asyncio.wait_for(made.get(), 20) == "auto"
