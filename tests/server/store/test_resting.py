"""A server with nobody connected leaves its store alone, and misses nothing by that."""

import asyncio
from contextlib import asynccontextmanager
from time import monotonic

import pytest
from redis.asyncio import Redis

from server.admin import backup
from server.features.operator import actions
from server.formats.document import Change
from server.game.table.summary import TableSummary
from server.process import activity
from server.settings import Settings
from server.store import open_store
from server.store.base import Write
from server.store.errors import CannotOpen
from server.store.redis import heartbeat
from server.store.sqlite import file_store
from tests.support.sockets import eventually, play_moves, readiness, until


@pytest.fixture
def resting(serve, redis, monkeypatch):
    """Start a node on Redis, and wait until it rests."""
    monkeypatch.setattr(activity, "LINGER_SECONDS", 0.2)

    async def start(**changes):
        lobby = await serve(store=redis.url, **changes)
        await rests(lobby, redis)
        return lobby

    return start


async def rests(lobby, redis):
    node = lobby.service.node.store.node

    async def has_no_lease():
        (key,) = await redis.tell("KEYS", "*:nodes") or [None]
        return not key or await redis.tell("ZSCORE", key, node) is None

    await until(has_no_lease)


async def commands_up_to(last, monitor):
    seen = []
    while seen[-1:] != [last]:
        seen.append((await monitor.next_command())["command"].split()[0])
    return seen


@asynccontextmanager
async def another_node(redis, **changes):
    store = await open_store(Settings(store=redis.url, **changes))
    store.activity.begin()
    try:
        yield store
    finally:
        await store.close()


async def test_a_resting_node_only_says_now_and_then_that_it_rests(resting, redis, monkeypatch):
    monkeypatch.setattr(heartbeat, "RESTING_BEAT_SECONDS", 1.5)
    jobs = (await resting(operator_password="secret!")).service.worker.jobs
    # Each job makes a last check, and only then puts the next one off.
    await eventually(lambda: all(job.check_at > monotonic() + job.check_seconds for job in jobs))
    async with Redis.from_url(redis.url) as client, client.monitor() as monitor:
        for _ in range(2):  # the last check may still be under way
            await commands_up_to("PUBLISH", monitor)
        assert await commands_up_to("PUBLISH", monitor) == [
            "EVAL",
            "TIME",
            "ZREM",
            "ZREMRANGEBYSCORE",
            "ZADD",
            "PUBLISH",
        ]


async def test_resting_nodes_wake_for_a_game_and_rest_again(resting, redis):
    here, there = await resting(), await resting()
    for _ in range(2):
        ana, ben = await here.pair(there)
        await play_moves([ana, ben], 2)
        for client, lobby in ((ana, here), (ben, there)):
            await client.socket.close()
            await rests(lobby, redis)


@pytest.mark.parametrize("write", ["XADD", "HSET"])
async def test_a_resting_node_takes_a_lease_before_it_writes(resting, redis, write):
    store = (await resting()).service.node.store
    async with Redis.from_url(redis.url) as client, client.monitor() as monitor:
        if write == "XADD":
            await store.append(Write("log", 1, "1", "", 0, b"-"))
        else:
            await store.documents.write(Change("note", "a", b"-"))
        assert "ZADD" in await commands_up_to(write, monitor)


async def test_an_order_wakes_a_resting_node(resting, redis):
    lobby = await resting()
    orders = next(job for job in lobby.service.worker.jobs if job.name == "operator's order")
    async with another_node(redis) as other:
        await actions.act(other, "notice", "Back at six")
        await eventually(orders.latest_notice)


@pytest.mark.parametrize("ending", ["dies", "stops"])
async def test_a_resting_node_opens_a_due_table_that_another_left(resting, redis, ending):
    store = (await resting()).service.node.store
    async with another_node(redis) as other:
        summary = TableSummary(used=other.now(), due=other.now() + 50)
        await other.documents.write(summary.saved_as("left"))
        await (other._heartbeat.stop() if ending == "dies" else other.close())

        async def is_opened():
            return (await store.documents.get(TableSummary, "left")).due is None

        await until(is_opened)


async def test_a_node_that_starts_after_another_died_sees_its_lease_end(serve, redis, monkeypatch):
    monkeypatch.setattr(activity, "LINGER_SECONDS", 0)
    async with another_node(redis, node_seconds=3) as other:
        await other._heartbeat.stop()
        node, heard = (await serve(store=redis.url, node_seconds=3)).service.node, []
        node.nodes_alive = heard.append
        await eventually(lambda: {node.store.node} in heard)


async def test_a_resting_node_counts_as_running_until_it_stops(resting, redis):
    store = (await resting()).service.node.store
    async with another_node(redis) as other:
        assert await other.dead_among({store.node}) == {store.node}
        assert await other.is_running(store.node)
        await store.close()

        async def is_gone():
            return not await other.is_running(store.node)

        await until(is_gone)


async def test_a_deletion_wakes_the_resting_node_that_makes_the_back_ups(
    resting, serve, redis, tmp_path
):
    chosen = {"backups_kept": 1, "backup_dir": str(tmp_path / "backups")}
    maker, woken = (await resting(**chosen)).service.node.store, []
    other = (await serve(store=redis.url, **chosen)).service.node.store
    other.activity.begin()
    maker.activity.on_wake = lambda: woken.append(True)
    assert await other.backups.before_deleting() == "elsewhere"
    await eventually(lambda: woken)


async def test_a_restore_is_refused_beside_a_resting_node(resting, redis, tmp_path):
    lobby, settings = await resting(), Settings(store=redis.url)
    await backup.back_up(settings, tmp_path / "copy.db")
    await rests(lobby, redis)
    with pytest.raises(CannotOpen, match="in use"):
        await backup.restore(tmp_path / "copy.db", settings, replace=True)


async def test_a_resting_node_finds_redis_again_after_a_restart(resting, redis):
    lobby = await resting(node_seconds=1.2)
    await redis.kill()
    await eventually(lambda: lobby.service.node.store.health.cause)
    await redis.start()
    await readiness(lobby.port, 200)
    await rests(lobby, redis)
    await play_moves(await lobby.pair(), 1)


async def test_a_sqlite_file_is_checkpointed_only_after_a_write(tmp_path, monkeypatch):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.01)
    store = await open_store(Settings(store=str(tmp_path / "t.db")))
    turns, run, tidy = [], store._checkpointer.run, store._tidy
    store._checkpointer.run = lambda **how: turns.append("checkpoint") or run(**how)
    store._tidy = lambda: turns.append("look") or tidy()
    try:
        for _ in range(2):
            turns.clear()
            await store.post("orders", b"-")
            await eventually(lambda: "checkpoint" in turns and turns[-5:] == ["look"] * 5)
    finally:
        await store.close()


async def test_a_rest_ends_at_the_next_use(monkeypatch):
    monkeypatch.setattr(activity, "LINGER_SECONDS", 0)
    use, woken = activity.Activity(), []
    use.on_wake = lambda: woken.append(True)
    rest = asyncio.create_task(use.rest())
    await asyncio.sleep(0)
    assert not rest.done()
    use.begin()
    use.begin()
    await rest
    use.end()
    assert (use.is_resting, woken) == (False, [True])
    use.end()
    assert use.is_resting
