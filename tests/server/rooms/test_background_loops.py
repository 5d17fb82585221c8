"""A bug in a background loop is logged, and the loop goes on."""

import pytest

from server.features.upkeep import expiry
from server.rooms import node
from server.store.health import Health
from server.store.redis.pipeline import Pipeline
from server.store.sqlite import file_store
from tests.support.sockets import eventually, play_moves, readiness, until


@pytest.fixture
def fail_once(monkeypatch, caplog):
    """Make a method's next call raise. Gives a wait for the call after that."""
    monkeypatch.setattr(node, "RESTART_SECONDS", 0)

    def fail_once(owner, name):
        usual, calls = getattr(owner, name), []

        def method(*given, **named):
            calls.append(1)
            if len(calls) == 1:
                raise ZeroDivisionError
            return usual(*given, **named)

        async def called_again():
            await eventually(lambda: len(calls) > 1)
            assert len([record for record in caplog.records if record.exc_info]) == 1
            assert "ZeroDivisionError" in caplog.text
            caplog.clear()

        monkeypatch.setattr(owner, name, method)
        return called_again

    return fail_once


async def test_the_sweep(serve, fail_once):
    await serve(table_hours=1 / 3600)
    await fail_once(expiry, "sweep")()


async def test_the_watch_on_a_store_that_is_down(serve, fail_once):
    health = (await serve()).service.node.store.health
    called_again = fail_once(Health, "check")
    health.failed("a test")
    await called_again()
    await eventually(lambda: health.cause is None)


async def test_checkpoints(serve, fail_once, tmp_path, monkeypatch):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.05)
    await serve(store=str(tmp_path / "t.db"))
    await fail_once(file_store.Checkpointer, "run")()


@pytest.mark.parametrize(
    ("owner", "name"),
    [(node.Node, "nodes_alive"), (node.Node, "connection_lost"), (Pipeline, "_exchange")],
)
async def test_what_keeps_a_node_in_touch_with_redis(redis, serve, fail_once, owner, name):
    lobby = await serve(store=redis.url, node_seconds=0.6)
    called_again = fail_once(owner, name)
    if name == "connection_lost":
        for _ in range(2):
            await redis.tell("CLIENT", "KILL", "TYPE", "pubsub")
            await until(lambda: redis.tell("PUBSUB CHANNELS"))
    await called_again()
    await readiness(lobby.port, 200)
    await play_moves(await lobby.pair(), 1)


async def test_an_entry_that_met_a_bug_on_its_way_from_another_node_is_read(
    redis, serve, fail_once, caplog
):
    there = await serve(store=redis.url)
    ana, ben = await (await serve(store=redis.url)).pair(there)
    fail_once(there.service.node, "entry_published")
    await ana.move()
    await ben.until(lambda view: view["step"] == 2)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
