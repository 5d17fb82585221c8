"""Every background job is woken by its work, outlives an item that fails, and rests when idle."""

import asyncio
import json
from collections import Counter

import pytest

from server import codes
from server.features.clubs.jobs import SettleClubs
from server.features.operator import actions
from server.features.operator.jobs import FollowOrders
from server.features.players import changes, earnings
from server.features.players.jobs import CountRounds, FinishUpdates
from server.features.players.record import PlayerRecord
from server.features.push.jobs import SendPushes
from server.game.club.summary import ClubSummary
from server.game.notifications import Notification
from server.game.table.record import Outcome, RoundRecord
from server.game.table.summary import TableSummary
from server.rooms import worker
from server.rooms.due import OpenDueLogs
from server.settings import Settings
from server.store import share_store
from tests.server.features.clubs.test_clubs import gather, play_out, sit_down
from tests.server.features.push.stand_in import StandIn
from tests.support.rounds import credit
from tests.support.saved import token
from tests.support.sockets import eventually, fetch, until

pytestmark = pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)

PASSWORD = "secret!"
JOBS = (CountRounds, FinishUpdates, SettleClubs, FollowOrders, SendPushes, OpenDueLogs)


# Each of these leaves one item for its job, and gives a check of whether it has been done.


async def a_round(lobby, name):
    store, player = lobby.service.node.store, codes.hashed(token(name))
    record = RoundRecord(name, store.now(), (Outcome(player, name, True, 5),))
    await store.documents.write(record.saved_as(name))
    return lambda: store.documents.get(PlayerRecord, player)


async def a_ban(lobby, name):
    store, player = lobby.service.node.store, codes.hashed(token(name))
    await changes.set_ban(store.documents, player, True, store.now())

    async def is_done():
        return not (await store.documents.get(PlayerRecord, player)).changes

    return is_done


async def a_clubs_mail(lobby, _):
    members = await gather([lobby], 2)
    await members[0].do("seat_all")
    await play_out(*await sit_down([lobby], members))

    async def is_done():
        await members[0].sync()
        return any(row["wins"] for row in members[0].view["standings"].values())

    return is_done


async def an_order(lobby, name):
    table = (await lobby.create(name)).table
    await (await lobby.connect()).ask("operate", password=PASSWORD, action="close", subject=table)

    async def is_done():
        return not await lobby.service.node.store.read(table)

    return is_done


async def a_push(lobby, name):
    store, socket = lobby.service.node.store, await lobby.create(name)
    await lobby.push_service.browser().subscribe(socket)
    stale = Notification("turn", socket.table, (codes.hashed(socket.token),), 1)
    await store.documents.write(stale.saved_as(name))

    async def is_done():
        return not await store.documents.get(Notification, name)

    return is_done


def a_due(type):
    async def leave(lobby, name):
        store = lobby.service.node.store
        await store.documents.write(type(used=store.now(), due=store.now() + 50).saved_as(name))

        async def is_done():
            return (await store.documents.get(type, name)).due is None

        return is_done

    return leave


# By the job's name: how to leave it an item, and a step of that item's in which to put a bug.
WORK = {
    "round's count": (a_round, "server.features.players.earnings.after"),
    "player's update": (a_ban, "server.features.players.updates.Updates._update"),
    "club's tables": (a_clubs_mail, "server.features.clubs.jobs.SettleClubs.do"),
    "operator's order": (an_order, "server.features.operator.jobs.FollowOrders._carry_out"),
    "push": (a_push, "server.features.push.jobs.SendPushes._send"),
    "table's log": (a_due(TableSummary), "server.rooms.due.OpenDueLogs._catch_up"),
    "club's log": (a_due(ClubSummary), "server.rooms.due.OpenDueLogs._catch_up"),
}


@pytest.fixture
async def lobby(serve, store_url, monkeypatch):
    """After its first check, no job of this server's looks for work unless it is woken."""
    for job in JOBS:
        monkeypatch.setattr(job, "check_seconds", 600)
    monkeypatch.setattr(worker, "FIRST_RETRY_SECONDS", 0.02)
    monkeypatch.setattr("server.features.players.jobs.HEAD_START_SECONDS", 0.02)
    lobby = await serve(store=store_url, operator_password=PASSWORD, push_hosts=("127.0.0.1",))
    async with StandIn() as lobby.push_service:
        yield lobby


@pytest.mark.parametrize("name", WORK)
async def test_a_job_is_woken_and_goes_on_past_an_item_that_fails(lobby, name, monkeypatch, caplog):
    jobs = {job.name: job for job in lobby.service.worker.jobs}
    assert jobs.keys() == WORK.keys()
    (leave, step), job = WORK[name], jobs[name]
    await until(await leave(lobby, "Ana"))
    await eventually(lambda: not (job.under_way or job.queued))

    with monkeypatch.context() as patch:
        patch.setattr(step, lambda *_: 1 / 0)
        is_done = await leave(lobby, "Ben")
        await eventually(lambda: any(retry.pause > 0.02 for retry in job.retries.values()))
    # The bug now strikes only that item.
    (faulty,), usual = job.retries, job.do
    with monkeypatch.context() as patch:
        patch.setattr(job, "do", lambda id: 1 / 0 if id == faulty else usual(id))
        await until(await leave(lobby, "Cy"))
        assert not await is_done()
        overview = await (await lobby.connect()).ask("operate", password=PASSWORD)
        assert overview["set_aside"] == {name: 1}
        assert b"four_colors_set_aside 1.0" in (await fetch(lobby.port, "/metrics"))[2]

    await until(is_done)
    await eventually(lambda: not job.retries)
    assert not await lobby.service.node.store.documents.set_aside()
    assert [record.kind for record in caplog.records if record.exc_info] == [name]
    caplog.clear()


async def test_a_round_that_fails_spoils_no_batch_and_no_reader_but_holds_up_an_erasure(
    lobby, monkeypatch, caplog
):
    store, usual = lobby.service.node.store, earnings.after
    ben = codes.hashed(token("Ben"))
    with monkeypatch.context() as patch:
        patch.setattr(earnings, "after", lambda *a: 1 / 0 if a[2].player == ben else usual(*a))
        rounds = [
            RoundRecord(name, store.now(), (Outcome(codes.hashed(token(name)), name, True, 5),))
            for name in ("Ana", "Ben", "Cy")
        ]
        await store.documents.write(*(round.saved_as(round.id) for round in rounds))
        await credit(store, ("Di", "Di", 5))
        rows = json.loads((await fetch(lobby.port, "/api/leaderboard?games=all"))[2])["rows"]
        assert {row["name"] for row in rows} == {"Ana", "Cy", "Di"}
        await (await lobby.connect()).ask("erase_player", token=token("Ben"))
        assert (await store.documents.get(PlayerRecord, ben)).changes

    async def is_erased():
        return not (await store.documents.get(PlayerRecord, ben)).changes

    await until(is_erased)
    caplog.clear()


async def test_a_ban_from_the_command_line_is_carried_out(serve, store_url, monkeypatch):
    monkeypatch.setattr(FollowOrders, "check_seconds", 0.02)
    monkeypatch.setattr(FinishUpdates, "check_seconds", 600)
    ana = await (await serve(store=store_url)).create(token=token("Ana"))
    elsewhere = await share_store(Settings(store=store_url))
    await actions.act(elsewhere, "ban", codes.hashed(token("Ana")))
    await elsewhere.close()
    await ana.closed()


async def test_an_idle_job_polls_only_for_what_another_process_may_leave(
    serve, store_url, monkeypatch
):
    looks, usual = Counter(), worker.Worker._look

    async def counted(self, job, is_check):
        looks[job.name] += 1
        await usual(self, job, is_check)

    monkeypatch.setattr(worker.Worker, "_look", counted)
    for job in JOBS:
        monkeypatch.setattr(job, "check_seconds", 0.01)
    lobby = await serve(store=store_url)
    await eventually(lambda: looks["operator's order"] > 20)
    if lobby.service.node.store.shared:
        await eventually(lambda: all(looks[name] > 2 for name in WORK))
    else:
        assert {name for name in WORK if looks[name] != 1} == {"operator's order"}


async def test_a_job_that_has_done_its_work_goes_back_to_sleep(lobby, monkeypatch):
    for number, (leave, _) in enumerate(WORK.values()):
        await until(await leave(lobby, f"P{number}"))
    looks, usual = [], worker.Worker._look
    monkeypatch.setattr(worker.Worker, "_look", lambda *a: looks.append(a) or usual(*a))

    async def is_quiet():
        looks.clear()
        await asyncio.sleep(0.2)
        return not looks

    await until(is_quiet)
