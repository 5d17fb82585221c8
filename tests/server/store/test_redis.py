"""Redis as it is really hosted."""

import asyncio
import json
import ssl
import subprocess
from contextlib import AsyncExitStack

import pytest

from server.features.players.results import Results
from server.features.upkeep.expiry import sweep
from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen
from tests.support.programs import need
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import eventually, fetch, play_moves, readiness
from tools.processes import Redis, free_port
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
        await replica.catch_up_with(primary)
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
    redis = await start(*Redis.DURABLE, "--maxmemory", 1)
    lobby = await serve(store=redis.url)
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    await redis.tell("CONFIG", "SET", "maxmemory", 0)
    await readiness(lobby.port, 200)
    await lobby.create()
    assert events(caplog) == ["store down", "store back"]


async def test_when_redis_fills_moves_are_refused_and_it_is_logged_once(start, serve, caplog):
    redis = await start("--maxmemory-policy", "volatile-lru")  # as many plans come
    lobby = await serve(store=redis.url)
    caplog.clear()
    ana, ben = await lobby.pair()
    await redis.tell("CONFIG", "SET", "maxmemory", 1)
    for _ in range(3):
        assert await ana.refused(**ana.next_move()) == "store_down"
        assert (await fetch(lobby.port, "/readyz"))[0] == 503
    await redis.tell("CONFIG", "SET", "maxmemory", 0)
    await eventually(lambda: "store back" in caplog.text)
    await play_moves([ana, ben], 1)
    assert (ben.view["step"], events(caplog)) == (2, ["store down", "store back"])


@pytest.mark.parametrize(
    ("flags", "cures"),
    [
        ((), []),
        (("--maxmemory-policy", "allkeys-lru"), ["maxmemory-policy noeviction"]),
        (("--maxmemory-policy", "volatile-ttl"), ["maxmemory-policy noeviction"]),
        (("--appendonly", "no"), ["appendonly yes"]),
        (("--appendonly", "no", "--save", "60 1"), ["appendonly yes"]),
        (("--appendfsync", "everysec"), ["appendfsync always"]),
        (
            ("--appendonly", "no", "--maxmemory-policy", "volatile-lru"),
            ["noeviction", "appendonly"],
        ),
        (("--rename-command", "CONFIG", ""), []),
        (("--rename-command", "INFO", ""), ["not checked"]),
    ],
)
async def test_each_way_to_lose_data_is_named_with_its_cure(start, serve, caplog, flags, cures):
    lobby = await serve(store=(await start(*Redis.DURABLE, *flags)).url)
    for cure, event in zip(cures, events(caplog), strict=True):
        assert cure in event
    await lobby.create()


async def test_cluster_mode_is_refused(start):
    redis = await start("--cluster-enabled", "yes", "--cluster-port", free_port())
    with pytest.raises(CannotOpen, match=r"cluster mode.*cluster-enabled no"):
        await open_store(Settings(store=redis.url))


@pytest.mark.parametrize(
    ("written", "password"),
    [
        ("redis://:%2Fa%3Fb%23c%5B%5D@{}/3", "/a?b#c[]"),
        ("redis://:a@b:c@{}/3/", "a@b:c"),
        ("redis://{}?password=a@b/c&db=3", "a@b/c"),
    ],
)
async def test_a_password_may_hold_any_sign(start, serve, written, password):
    redis = await start("--requirepass", password)
    redis.url = written.format(f"127.0.0.1:{redis.port}")
    await (await serve(store=redis.url)).create()
    assert list(await redis.tell("INFO", "keyspace")) == ["db3"]


def make_authority(folder, name):
    """With no key-usage extension, as Redis's utils/gen-test-certs.sh makes it."""
    (folder / "extensions").write_text("subjectAltName=IP:127.0.0.1")
    for command in (
        f"req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout ca.key -out {name}.crt",
        "req -newkey rsa:2048 -nodes -subj /CN=redis -keyout redis.key -out redis.csr",
        f"x509 -req -in redis.csr -CA {name}.crt -CAkey ca.key -CAcreateserial "
        "-extfile extensions -out redis.crt",
    ):
        subprocess.run(
            [need("openssl"), *command.split()], cwd=folder, check=True, capture_output=True
        )


async def test_a_private_authority_is_trusted_on_every_python(start, serve, tmp_path, monkeypatch):
    def as_python_3_13_does(usual=ssl.create_default_context):
        context = usual()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_python_3_13_does)
    make_authority(tmp_path, "other")
    make_authority(tmp_path, "ours")
    port = free_port()
    files = ("--tls-cert-file", tmp_path / "redis.crt", "--tls-key-file", tmp_path / "redis.key")
    await start("--tls-port", port, *files, "--tls-auth-clients", "no")
    url = f"rediss://127.0.0.1:{port}?ssl_ca_certs={tmp_path}"
    await (await serve(store=f"{url}/ours.crt")).create()
    with pytest.raises(CannotOpen, match="certificate verify failed"):
        await open_store(Settings(store=f"{url}/other.crt"))


async def test_a_round_ends_on_an_old_redis(start, serve):
    lobby = await serve(store=(await start(program=need("old-redis-server"))).url)
    store = lobby.service.node.store
    await save(evening_of("Ana", "Ben").deal(["r1", "b9"]), store)
    await (ana := await lobby.join(CODE, token=token("Ana"))).move()
    assert (await fetch(lobby.port, f"/api/replay?id={ana.view['result']['replay']}"))[0] == 200
    await Results(store.documents).count()
    await sweep(store, Settings(max_players=1), store.now())
    assert len(json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]) == 1


async def test_a_redis_without_streams_is_named(start):
    redis = await start()
    major = (await redis.tell("INFO"))["redis_version"][0]
    relay = await start(instead=Relay(redis.port))
    relay.rewrite = (f"redis_version:{major}".encode(), b"redis_version:4")
    with pytest.raises(CannotOpen, match=r"Redis 4\.\S+ is too old: 5\.0"):
        await open_store(Settings(store=f"redis://127.0.0.1:{relay.port}"))
