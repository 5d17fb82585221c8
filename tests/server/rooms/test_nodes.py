"""Several nodes on one real Redis."""

import asyncio
import json
import signal
import time

import pytest

from server import codes
from server.store.redis.pipeline import TRIES
from tests.support.programs import four_colors, need
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import Lobby, eventually, fetch, play_moves
from tools.processes import Redis, free_port
from tools.relay import Relay

LONG = {"starting_hand": 15}


@pytest.fixture
async def relay(redis):
    async with Relay(redis.port) as relay:
        relay.url, relay.lose_reply_to = f"redis://127.0.0.1:{relay.port}", b"EVALSHA"
        yield relay


async def test_the_seats_of_one_table_may_be_on_different_nodes(redis, serve):
    here, there = await serve(store=redis.url), await serve(store=redis.url)
    ana, ben = await here.pair(there, rules=LONG)
    await play_moves([ana, ben], 20)
    assert (ana.view["step"], ana.view["seats"]) == (21, ben.view["seats"])
    assert {key.split(b":")[0] for key in await redis.tell("KEYS", "*")} == {b"four-colors"}


async def test_each_bot_move_happens_once_though_every_node_runs_the_timer(redis, serve):
    nodes = [await serve(store=redis.url, bot_delay=0, call_seconds=0) for _ in range(3)]
    ana = await nodes[0].create(bots=["hard"] * 3, rules=LONG)
    watchers = [await node.join(ana.table, "Wes", watch=True) for node in nodes[1:]]
    while ana.view["step"] < 30:
        await play_moves([ana], 1)
        await ana.until(lambda view: view["turn"] == 0)
    for watcher in watchers:
        await watcher.until(lambda view: view["step"] == ana.view["step"])
        steps = [m["diff"]["step"] for m in watcher.heard if "step" in m.get("diff", {})]
        assert steps == list(range(2, ana.view["step"] + 1))


async def test_a_killed_nodes_players_are_marked_away_and_come_back_anywhere(redis, serve, spawn):
    doomed = await spawn("--node-seconds", 0.6, store=redis.url)
    here = await serve(store=redis.url, node_seconds=3)
    async with Lobby(doomed.port) as there:
        ana, ben = await here.pair(there, rules=LONG)
        await doomed.kill()
    await ana.until(lambda view: view["seats"]["1"].get("away"))
    await ana.move()
    await play_moves([ana, await here.rejoin(ben)], 4)
    assert (ana.view["step"], "away" in ana.view["seats"]["1"]) == (6, False)


async def test_a_node_wrongly_taken_for_dead_announces_its_players_again(redis, serve, spawn):
    frozen = await spawn("--node-seconds", 0.6, store=redis.url)
    async with Lobby(frozen.port) as there:
        ana, ben = await (await serve(store=redis.url, node_seconds=3)).pair(there)
        frozen.process.send_signal(signal.SIGSTOP)
        await ana.until(lambda view: view["seats"]["1"].get("away"))
        await ana.move()
        frozen.process.send_signal(signal.SIGCONT)
        await ana.until(lambda view: "away" not in view["seats"]["1"])
        await ben.until(lambda view: view["step"] == 2)


async def test_a_move_whose_reply_is_lost_is_applied_once(relay, serve):
    ana, _ = await (await serve(store=relay.url)).pair()
    relay.replies_to_lose = 1
    assert len(await ana.move()) == 1
    assert (ana.view["step"], relay.replies_to_lose) == (2, 0)


async def test_when_the_outcome_stays_unknown_the_sender_gets_a_fresh_view(relay, serve):
    lobby = await serve(store=relay.url)
    ana, ben = await lobby.pair()
    relay.replies_to_lose = TRIES
    await ana.send(**ana.next_move())
    assert await ana.closed() == 1013
    await ben.until(lambda view: view["step"] == 2)
    assert (await lobby.rejoin(ana)).view["step"] == 2


async def test_while_redis_is_down_moves_are_refused_and_then_clocks_start_afresh(redis, serve):
    lobby = await serve(store=redis.url)
    ana, ben = await lobby.pair(await serve(store=redis.url))
    deadline = ben.view["deadline"]
    await redis.kill()
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    assert (await fetch(lobby.port, "/healthz"))[0] == 200
    assert await ana.refused(**ana.next_move()) == "store_down"
    await redis.start()
    for player in (ana, ben):
        await player.until(lambda view: view["deadline"] > deadline)
    await play_moves([ana, ben], 1)
    assert ben.view["step"] == 2


async def test_a_subscription_that_dies_silently_is_noticed_and_the_gap_is_read(
    redis, relay, serve
):
    ana, ben = await (await serve(store=redis.url)).pair(await serve(store=relay.url))
    relay.go_silent()
    await ana.move()
    await ben.until(lambda view: view["step"] == 2)


async def test_if_redis_loses_its_tail_everyone_gets_a_fresh_welcome(redis, serve):
    ana, ben = await (await serve(store=redis.url)).pair(rules=LONG)
    key = f"four-colors:{{{ana.table}}}:log"
    earlier = await redis.tell("DUMP", key)
    await play_moves([ana, ben], 3)
    await redis.tell("RESTORE", key, 0, earlier, "REPLACE")
    await redis.tell("CLIENT", "KILL", "TYPE", "pubsub")
    await ben.until(lambda view: view["step"] == 1)
    assert ben.heard[-1]["type"] == "welcome"


async def test_nodes_take_their_time_from_redis(redis, serve, monkeypatch):
    true_ms = time.time() * 1000
    monkeypatch.setattr(time, "time_ns", lambda: int((true_ms + 3_600_000) * 1e6))
    ana = await (await serve(store=redis.url)).create()
    assert ana.heard[0]["now"] == pytest.approx(true_ms, abs=600_000)


async def test_sigterm_hands_clients_over_even_with_one_that_has_stalled(redis, serve, spawn):
    leaving, here = (
        await spawn("--log-format", "json", store=redis.url),
        await serve(store=redis.url),
    )
    async with Lobby(leaving.port) as there:
        ana, ben = await there.pair(rules=LONG)
        ben.socket.transport.pause_reading()
        _, idle = await asyncio.open_connection("127.0.0.1", leaving.port)
        assert await asyncio.wait_for(leaving.stop(), 20) == 0
        idle.close()
        assert await ana.closed() == 1012
    players = [await here.rejoin(player) for player in (ana, ben)]
    await play_moves(players, 2)
    assert players[1].view["step"] == 3
    assert '"event": "table opened"' in leaving.output
    assert ana.token not in leaving.output
    assert ana.table not in leaving.output


async def test_unused_tables_expire(store_url, serve):
    lobby = await serve(store=store_url, table_hours=1 / 3600)
    ana = await lobby.create()
    await ana.socket.close()
    async with asyncio.timeout(20):
        while await lobby.service.node.store.documents.size("tables", "*"):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    await eventually(lambda: not lobby.service.node.rooms)
    assert await (await lobby.connect()).refused("join", table=ana.table, name="B") == "no_table"


async def test_redis_over_tls_with_a_password_that_is_never_logged(tmp_path, spawn, certificate):
    need("redis-server")
    crt, key = certificate
    port = free_port()
    tls = (
        "--tls-port",
        port,
        "--tls-cert-file",
        crt,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    )
    async with Redis(tmp_path, "--requirepass", "hunter2", *tls):
        url = f"rediss://:hunter2@127.0.0.1:{port}?ssl_ca_certs={crt}"
        node = await spawn(store=url)
        async with Lobby(node.port) as lobby:
            await play_moves(await lobby.pair(), 1)
        assert "hunter2" not in node.output
        for flags in (
            ["--store", url.replace("hunter2", "hunter22")],
            ["--store", url.partition("?")[0]],
            ["--store", "redis://:hunter2@127.0.0.1:port"],
            ["--stoer", url],
        ):
            done = await asyncio.to_thread(four_colors, "serve", "--host", "127.0.0.1", *flags)
            assert done.returncode
            assert len(done.stderr.splitlines()) == 1
            assert "hunter2" not in done.stderr


async def test_redis_data_from_a_newer_version_is_left_alone(redis):
    await redis.tell("SET", "four-colors:format", 99)
    done = await asyncio.to_thread(
        four_colors, "serve", "--host", "127.0.0.1", "--store", redis.url
    )
    assert "newer version" in done.stderr
    assert await redis.tell("KEYS", "*") == [b"four-colors:format"]


@pytest.mark.parametrize("lost", [1, TRIES])
async def test_a_round_counts_once_though_the_reply_to_its_last_move_is_lost(
    redis, relay, serve, lost
):
    here, there = await serve(store=relay.url), await serve(store=redis.url)
    await save(evening_of("Ana", "Ben").deal(["r1", "b9"]).under_way(), there.service.node.store)
    ana, ben = await here.join(CODE, token=token("Ana")), await there.join(CODE, token=token("Ben"))
    await ana.until(lambda view: "away" not in view["seats"]["1"])
    relay.replies_to_lose = lost
    await ana.send(**ana.next_move())
    await ben.until(lambda view: view.get("result"))
    await eventually(lambda: not relay.replies_to_lose)
    await here.rejoin(ana)
    rows = json.loads((await fetch(there.port, "/api/leaderboard"))[2])["rows"]
    assert [(row["wins"], row["losses"], row["points"]) for row in rows] == [(1, 0, 9), (0, 1, 0)]


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_round_counts_once_when_its_node_is_killed_at_that_instant(store_url, spawn):
    """The kill comes a little later each time, so it falls before, during and after the write."""
    tables = [codes.new_code() for _ in range(6)]
    for code in tables:
        await save(
            evening_of("Ana", "Ben", target=0).deal(["r1", "b9"]).under_way(), store_url, code
        )
    node = await spawn("--result-seconds", 600, store=store_url)
    async with Lobby(node.port) as lobby:
        for number, code in enumerate(tables):
            ana = await lobby.join(code, token=token("Ana"))
            await ana.send(**ana.next_move())
            time.sleep(number * 0.0004)  # noqa: ASYNC251
            await node.kill()
            await node.start()
            if (ana := await lobby.rejoin(ana)).view["phase"] == "playing":
                await ana.move()
    rows = json.loads((await fetch(node.port, "/api/leaderboard"))[2])["rows"]
    assert [(row["wins"], row["losses"], row["points"]) for row in rows] == [(6, 0, 54), (0, 6, 0)]
