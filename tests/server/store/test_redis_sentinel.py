"""Redis behind real Sentinels."""

import asyncio
import signal
import socket
from contextlib import AsyncExitStack, suppress

import pytest
from redis.exceptions import RedisError

from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen
from tests.support.programs import need
from tests.support.sockets import PATIENCE, eventually, play_moves, readiness, until
from tools.processes import Redis, Sentinel, free_port


@pytest.fixture
async def start():
    need(Redis.PROGRAM)
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def pair(start, tmp_path):
    """A primary and its replica."""
    for name in "ab":
        (tmp_path / name).mkdir()
    primary, replica = [await start(Redis(tmp_path / name)) for name in "ab"]
    await replica.follow(primary)
    return primary, replica


def url(*ports, login="", end="cards"):
    return f"redis+sentinel://{login}{','.join(f'127.0.0.1:{port}' for port in ports)}/{end}"


async def can_save(store):
    store = await open_store(Settings(store=store))
    ready = await store.health.check()
    await store.close()
    return ready


async def until_on(redis, *lobbies):
    nodes = {lobby.service.node.store.node.encode() for lobby in lobbies}

    async def all_listen():
        with suppress(RedisError):  # a Sentinel cuts off the clients of the one that it promotes
            channels = await redis.tell("PUBSUB CHANNELS", "*:node:*")
            return nodes == {name.rpartition(b":")[2] for name in channels}

    await until(all_listen)
    for lobby in lobbies:
        await readiness(lobby.port, 200)


@pytest.mark.parametrize("fault", ["killed", "frozen", "told to hand over"])
async def test_play_goes_on_over_two_nodes_with_a_new_primary(start, pair, serve, tmp_path, fault):
    old, new = pair
    sentinel = await start(Sentinel(tmp_path, old))
    await sentinel.until_it_can_promote(new)
    one, other = [await serve(store=url(sentinel.port)) for _ in range(2)]
    players = await one.pair(other)
    await play_moves(players, 2)
    step, log = players[0].view["step"], f"four-colors:{{{players[0].table}}}:log"
    async with asyncio.timeout(PATIENCE):
        while await new.tell("XLEN", log) != await old.tell("XLEN", log):
            pass
    if fault == "told to hand over":
        await old.tell("ACL", "SETUSER", "default", "-replicaof", "-slaveof")  # it stays a primary
        await sentinel.tell("SENTINEL", "FAILOVER", "cards")
    else:
        old.process.send_signal(signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
        await eventually(lambda: "+switch-master" in sentinel.output)
    if fault == "frozen":
        old.process.send_signal(signal.SIGCONT)
    await until_on(new, one, other)
    before = await new.tell("XLEN", log)
    await play_moves(players, 3)
    assert [player.view["step"] for player in players] == [step + 3] * 2
    assert await new.tell("XLEN", log) >= before + 3


async def test_a_resting_node_follows_a_failover(start, pair, serve, tmp_path, monkeypatch):
    monkeypatch.setattr("server.process.activity.LINGER_SECONDS", 0.2)
    old, new = pair
    sentinel = await start(Sentinel(tmp_path, old))
    await sentinel.until_it_can_promote(new)
    lobby = await serve(store=url(sentinel.port))
    await until(lambda: old.tell("EXISTS", "four-colors:resting"))
    await old.tell("ACL", "SETUSER", "default", "-replicaof", "-slaveof")  # it stays a primary
    await sentinel.tell("SENTINEL", "FAILOVER", "cards")
    await until_on(new, lobby)


async def test_a_sentinel_that_is_down_hung_or_out_of_date_is_passed_over(
    start, pair, serve, tmp_path
):
    old, new = pair
    await new.tell("REPLICAOF", "NO", "ONE")
    stale = await start(Sentinel(tmp_path, old))
    fresh = await start(Sentinel(tmp_path, new, "sentinel config-epoch cards 1"))
    with socket.create_server(("127.0.0.1", 0)) as hung:
        lobby = await serve(store=url(hung.getsockname()[1], free_port(), stale.port, fresh.port))
        await fresh.kill()
        players = await lobby.pair()
        await lobby.service.node.store.redis.sentinels._newest()  # as long as a watch takes
        await play_moves(players, 2)
    assert (await old.tell("DBSIZE"), await new.tell("DBSIZE") > 0) == (0, True)


@pytest.mark.parametrize(
    ("on_redis", "on_sentinel", "option"),
    [("a/b", "", ""), ("", "a/b", ""), ("a/b", "a/b", ""), ("a/b", "c", "?sentinel_password=c")],
)
async def test_the_password_goes_wherever_one_is_wanted(
    start, tmp_path, on_redis, on_sentinel, option
):
    redis = await start(Redis(tmp_path, "--requirepass", on_redis))
    sentinel = await start(Sentinel(tmp_path, redis, f'requirepass "{on_sentinel}"', down_ms=60000))
    assert await can_save(url(sentinel.port, login=":a%2Fb@", end=f"cards{option}"))
    with pytest.raises(CannotOpen, match="password") as refusal:
        await can_save(url(sentinel.port, login=":hunter2@", end=f"cards{option}"))
    assert "hunter2" not in str(refusal.value)


async def test_a_user_and_a_database_are_for_redis_alone(start, redis, tmp_path):
    await redis.tell("ACL", "SETUSER", "cards", "on", ">word", "~*", "&*", "+@all")
    sentinel = await start(Sentinel(tmp_path, redis))
    assert await can_save(url(sentinel.port, login="cards:word@", end="cards/2"))
    assert list(await redis.tell("INFO", "keyspace")) == ["db2"]
    with pytest.raises(CannotOpen, match="password"):
        await can_save(url(sentinel.port, login="cards:wrong@"))


async def test_tls_reaches_the_sentinel_and_the_primary(start, certificate, tmp_path):
    crt, key = certificate
    tls = {"tls-cert-file": crt, "tls-key-file": key, "tls-auth-clients": "no"}
    flags = [part for name, value in tls.items() for part in (f"--{name}", value)]
    redis = await start(Redis(tmp_path, "--tls-port", secure := free_port(), *flags))
    redis.port = secure
    lines = [f"{name} {value}" for name, value in tls.items()]
    await start(Sentinel(tmp_path, redis, f"tls-port {(port := free_port())}", *lines))
    store = url(port).replace("redis", "rediss")
    assert await can_save(f"{store}?ssl_ca_certs={crt}")
    with pytest.raises(CannotOpen, match="not trusted"):
        await can_save(store)


async def test_each_slip_is_named(start, redis, tmp_path):
    sentinel = await start(Sentinel(tmp_path, redis))
    slips = {
        url(sentinel.port, end="crads"): r"no service of that name \(it has: cards\)",
        url(redis.port, free_port()): "1 is not a Sentinel.*2 does not answer",
        sentinel.url: r"redis\+sentinel://HOST:PORT/cards",
    }
    for store, cause in slips.items():
        with pytest.raises(CannotOpen, match=cause):
            await can_save(store)
