"""Redis as it is really hosted."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen
from tests.support.programs import need
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import eventually, fetch, play_moves, readiness
from tools.processes import Redis
from tools.relay import Relay

LONG = {"starting_hand": 15}


@pytest.fixture
async def start(tmp_path_factory):
    """Start a Redis, or anything else."""
    need("redis-server")
    async with AsyncExitStack() as stack:

        def start(*flags, instead=None, **options):
            started = instead or Redis(tmp_path_factory.mktemp("redis"), *flags, **options)
            return stack.enter_async_context(started)

        yield start


def events(caplog):
    return [record.message for record in caplog.records if record.name == "four_colors"]


@pytest.mark.parametrize("old_primary", ["stays up", "dies"])
async def test_after_a_failover_play_goes_on_from_the_last_move(start, serve, old_primary):
    primary, replica = await start(), await start()
    await replica.follow(primary)
    name = await start(instead=Relay(primary.port))
    url = f"redis://127.0.0.1:{name.port}"
    here = await serve(store=url)
    ana, ben = await here.pair(await serve(store=url), rules=LONG)
    await play_moves([ana, ben], 4)
    deadline = ben.view["deadline"]
    if old_primary == "dies":
        await primary.tell("WAIT", 1, 0)
        await primary.kill()
        await replica.tell("REPLICAOF", "NO", "ONE")
    else:
        await primary.hand_over_to(replica)
    name.to_port = replica.port
    await readiness(here.port, 200)
    for player in (ana, ben):
        await player.until(lambda view: view["deadline"] > deadline)
    async with asyncio.timeout(20):
        while ben.view["step"] < 9:  # the nodes come back one after the other
            mover = (ana, ben)[ana.view["turn"]]
            await mover.send(**mover.next_move())
            await asyncio.gather(ana.sync(), ben.sync())
    assert "welcome" not in [message["type"] for message in ben.heard[1:]]


async def test_a_plan_with_20_connections_carries_four_busy_nodes(start, serve):
    redis = await start("--maxclients", 20)
    nodes = [await serve(store=redis.url) for _ in range(4)]
    tables = await asyncio.gather(
        *(nodes[n % 4].pair(nodes[(n + 1) % 4], rules=LONG) for n in range(60))
    )
    await asyncio.gather(*(play_moves(players, 3) for players in tables))
    assert {players[1].view["step"] for players in tables} == {4}
    assert (await redis.tell("INFO", "stats"))["rejected_connections"] == 0


async def test_a_node_starts_on_a_full_redis_and_is_ready_once_there_is_room(start, serve, caplog):
    redis = await start("--maxmemory", 1)
    lobby = await serve(store=redis.url)
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    await redis.tell("CONFIG", "SET", "maxmemory", 0)
    await readiness(lobby.port, 200)
    await lobby.create()
    assert events(caplog) == ["store down", "store back"]


async def test_when_redis_fills_moves_are_refused_and_it_is_logged_once(start, serve, caplog):
    redis = await start("--maxmemory-policy", "volatile-lru")  # as many plans come
    lobby = await serve(store=redis.url)
    ana, ben = await lobby.pair()
    await redis.tell("CONFIG", "SET", "maxmemory", 1)
    for _ in range(3):
        assert await ana.refused(**ana.next_move()) == "store_down"
        assert (await fetch(lobby.port, "/readyz"))[0] == 503
    await redis.tell("CONFIG", "SET", "maxmemory", 0)
    await eventually(lambda: "store back" in caplog.text)
    await play_moves([ana, ben], 1)
    assert (ben.view["step"], events(caplog)) == (2, ["store down", "store back"])


async def test_a_policy_that_would_evict_tables_is_warned_of(start, serve, caplog):
    await serve(store=(await start("--maxmemory-policy", "allkeys-lru")).url)
    assert "noeviction" in caplog.text


async def test_a_round_ends_on_an_old_redis(start, serve):
    lobby = await serve(store=(await start(program=need("old-redis-server"))).url)
    store = lobby.service.node.store
    await save(evening_of("Ana", "Ben").deal(["r1", "b9"]), store)
    await (ana := await lobby.join(CODE, token=token("Ana"))).move()
    assert (await fetch(lobby.port, f"/api/replay?id={ana.view['result']['replay']}"))[0] == 200
    await store.records.expire(store.now())
    await store.records.trim(players=1, replays=1)
    assert len(json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]) == 1


async def test_a_redis_without_streams_is_named(start):
    redis = await start()
    major = (await redis.tell("INFO"))["redis_version"][0]
    relay = await start(instead=Relay(redis.port))
    relay.rewrite = (f"redis_version:{major}".encode(), b"redis_version:4")
    with pytest.raises(CannotOpen, match=r"Redis 4\.\S+ is too old: 5\.0"):
        await open_store(Settings(store=f"redis://127.0.0.1:{relay.port}"))
