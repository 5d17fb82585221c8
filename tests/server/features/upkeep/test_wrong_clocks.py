"""A jump of the clock, or a long stop, deletes no club, and nothing at all without a copy."""

import asyncio
import logging

import pytest

from server.admin.backup.folder import Folder
from server.features.upkeep.expiry import sweep
from server.features.upkeep.overdue import WAIT_DAYS, Wait
from server.formats.document import EVERYONE
from server.game.club.summary import ClubSummary, MemberNames
from server.game.table.summary import TableSummary
from server.rooms.due import OpenDueLogs
from server.settings import Settings
from server.store.backups import Backups
from tests.server.admin.backup.contents import contents, entry, opened
from tests.server.rooms.test_clock_steps import set_system_clock
from tests.support.saved import CODE, evening_of, save
from tests.support.sockets import eventually

DAY = 86_400_000
YEAR = 365 * DAY


async def add_club(store, code, used, blank=False):
    summary = ClubSummary(used=used, blank=blank).saved_as(code)
    names = MemberNames({"f0": "Ana"}).saved_as(MemberNames.id_for(code, "f0"))
    assert await store.append(entry(code, 1, documents=(summary, names)))


async def clubs(store):
    return await store.documents.size(ClubSummary.pool(), EVERYONE)


async def run_days(store, start, days, nodes=1):
    for day in range(days + 1):
        for _ in range(nodes):
            await sweep(store, Settings(), start + day * DAY, DAY * bool(day))


@pytest.fixture
async def store(store_url):
    async with opened(store_url) as store:
        await add_club(store, "used", 1)
        await add_club(store, "blank", 1, blank=True)
        yield store


@pytest.mark.parametrize("nodes", [1, 3])
async def test_clubs_go_only_after_days_of_running_and_the_log_counts_them(store, caplog, nodes):
    caplog.set_level(logging.INFO)
    await run_days(store, YEAR, WAIT_DAYS - 1, nodes)
    assert await clubs(store) == 2
    await run_days(store, 2 * YEAR, 1, nodes)  # after a long stop, the count goes on
    assert await clubs(store) == 0
    assert not await store.documents.get(MemberNames, MemberNames.id_for("used", "f0"))
    counted = [(one.levelname, one.clubs) for one in caplog.records if hasattr(one, "clubs")]
    assert counted == [("WARNING", 2), ("INFO", 2)]


async def test_jumps_add_nothing_to_the_wait(store):
    for years in range(1, 20):
        await sweep(store, Settings(), years * YEAR, 60_000)
    assert await clubs(store) == 2


async def test_the_wait_begins_again_once_the_clock_has_been_right(store):
    await run_days(store, YEAR, WAIT_DAYS - 1)
    await sweep(store, Settings(), DAY, 60_000)
    assert await store.documents.get(Wait, "clubs") is None
    await run_days(store, YEAR, WAIT_DAYS - 1)
    assert await clubs(store) == 2


async def test_a_jump_at_the_end_of_one_clubs_wait_takes_no_other_with_it(store):
    await add_club(store, "in use", YEAR)
    await run_days(store, YEAR, WAIT_DAYS - 1)
    await sweep(store, Settings(), 3 * YEAR, DAY)
    assert await clubs(store) == 1


class Answering(Backups):
    def __init__(self, cover):
        self.cover, self.asked = cover, 0

    async def before_deleting(self):
        self.asked += 1
        return self.cover


@pytest.mark.parametrize("cover", ["failed", "elsewhere"])
async def test_nothing_expires_without_a_copy(store, cover):
    await save(evening_of("Ana", "Ben"), store)
    store.backups = Answering(cover)
    await sweep(store, Settings(), DAY)
    assert not store.backups.asked
    await run_days(store, store.now() + YEAR, WAIT_DAYS + 1)
    assert await clubs(store) == 2
    assert await store.read(CODE)


async def test_a_table_that_fell_due_during_a_stop_waits_for_the_copy(serve):
    node = (await serve()).service.node
    store, kind = node.store, type("Kind", (), {"name": "table", "summary": TableSummary})
    store.backups = Answering("elsewhere")
    late = TableSummary.of(evening_of("Ana").table, store.now(), store.now() - DAY)
    await store.documents.write(late.saved_as(CODE))
    await OpenDueLogs(node, kind).take()
    assert store.backups.asked
    assert await store.documents.get(TableSummary, CODE) == late


async def test_a_start_a_year_ahead_keeps_the_club_and_copies_the_table_that_expires(
    serve, tmp_path, monkeypatch, caplog
):
    path = str(tmp_path / "t.db")
    async with opened(path) as store:
        await add_club(store, "family", store.now())
        await save(evening_of("Ana", "Ben"), store)
    set_system_clock(monkeypatch, YEAR // 1000)
    store = (await serve(store=path, backups_kept=7)).service.node.store
    await eventually(lambda: "clubs are overdue" in caplog.text)
    assert (await clubs(store), await store.read(CODE)) == (1, [])
    (copy,) = await asyncio.to_thread(Folder.of(Settings(store=path)).copies)
    assert CODE in {row[0] for row in contents(copy.path)["log"]}
