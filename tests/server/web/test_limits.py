import asyncio
import json
import logging
import socket
import sys
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from server.process.logs import OneLine
from server.settings import Settings
from server.settings.values import networks
from server.web import gate
from server.web.limits import rates
from server.web.origins import client_address
from tests.support.sockets import eventually, fetch, play_moves


async def turned_away(socket):
    assert await socket.closed() == 1008
    return socket.heard[-1]["code"]


def test_an_allowance_refills_with_time(monkeypatch):
    allowance = rates.RateLimit(3, seconds=60)
    for now, granted in [(1000, 3), (1019, 0), (1020, 1), (9000, 3)]:
        monkeypatch.setattr(rates, "monotonic", lambda now=now: now)
        assert sum(allowance.spend() for _ in range(9)) == granted


@pytest.mark.parametrize("frames", ["messages", "pings"])
async def test_a_flood_is_cut_off_and_the_table_plays_on(limited, frames):
    lobby = await limited()
    players = await lobby.pair()
    wes = await lobby.join(players[0].table, "Wes", watch=True)
    with suppress(ConnectionClosed):
        for _ in range(200):
            await (wes.send("ping") if frames == "messages" else wes.socket.ping())
    assert await turned_away(wes) == "too_fast"
    await play_moves(players, 2)
    assert players[0].view["step"] == 3


async def test_sockets_are_limited_for_each_address(limited):
    lobby = await limited(sockets_per_address=2, trusted_proxies=networks("127.0.0.1"))
    ana, _ = await lobby.pair()
    assert await turned_away(await lobby.connect()) == "too_many_sockets"
    elsewhere = await lobby.connect(additional_headers={"X-Forwarded-For": "192.0.2.7"})
    assert (await elsewhere.ask("ping"))["type"] == "pong"
    await ana.socket.close()
    await eventually(lambda: len(lobby.service.node.rooms[ana.table].state.connected) == 1)
    assert await lobby.rejoin(ana)


async def test_new_tables_are_limited_for_each_address_and_in_all(limited, serve):
    for lobby, code in [
        (await limited(tables_per_hour=1), "too_many_tables"),
        (await serve(max_tables=1), "server_full"),
    ]:
        await lobby.create()
        assert await (await lobby.connect()).refused("create", name="Ben") == code


async def test_guessing_codes_is_stopped_but_seated_players_still_return(limited):
    lobby = await limited(wrong_codes_per_hour=2)
    ana, guesser = await lobby.create(), await lobby.connect()
    codes = ["AAAAAAAAAA", "EEEEEEEEEE", "FFFFFFFFFF", ana.table]
    answers = [await guesser.refused("join", table=code, name="Guy") for code in codes]
    assert answers == ["no_table", "no_table", "too_many_guesses", "too_many_guesses"]
    assert (await lobby.rejoin(ana)).view["you"] == 0


async def test_a_socket_that_never_joins_is_closed(serve):
    assert await turned_away(await (await serve(join_seconds=0.1)).connect()) == "join_timeout"


async def test_watchers_and_tabs_are_limited(serve):
    lobby = await serve(max_watchers=0)
    ana, late = await lobby.create(), await lobby.connect()
    assert await late.refused("join", table=ana.table, name="W", watch=True) == "too_many_watchers"
    for _ in range(15):
        await lobby.rejoin(ana)
    assert await late.refused("join", table=ana.table, token=ana.token) == "too_many_sockets"
    ana.socket.transport.pause_reading()  # a dead one makes way
    assert (await lobby.rejoin(ana)).view["you"] == 0


async def test_requests_are_limited_but_health_checks_are_not(limited):
    port = (await limited(requests_per_minute=100)).port
    statuses = [(await fetch(port, "/icon.svg"))[0] for _ in range(101)]
    assert statuses == [200] * 100 + [429]
    assert (await fetch(port, "/readyz"))[0] == 200


async def test_a_client_that_never_reads_is_dropped_and_holds_up_nobody(serve):
    lobby = await serve(max_queued_bytes=1024)
    ana, ben = await lobby.pair()
    ben.socket.transport.get_extra_info("socket").setsockopt(
        socket.SOL_SOCKET, socket.SO_RCVBUF, 4096
    )
    ben.socket.transport.pause_reading()
    for _ in range(20_000):
        await ana.ask("say", text="🎉" * 140)
        if ana.view["seats"]["1"].get("away"):
            break
    assert ana.view["seats"]["1"]["away"]
    assert (await lobby.rejoin(ben)).view["hand"] == ben.view["hand"]


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", "198.51.100.9", "192.0.2.1"),
        ("10.0.0.2", "198.51.100.9", "198.51.100.9"),
        ("10.0.0.2", "203.0.113.5, 198.51.100.9, 10.0.0.3", "198.51.100.9"),
        ("::ffff:10.0.0.2", "nonsense", "10.0.0.2"),
        ("10.0.0.2", "2001:db8::1:2", "2001:db8::/64"),
    ],
)
def test_forwarded_addresses_count_only_from_trusted_proxies(peer, forwarded, address):
    assert (
        client_address(peer, forwarded, Settings(trusted_proxies=networks("10.0.0.0/8"))) == address
    )


async def test_only_our_own_page_and_the_listed_ones_may_open_sockets(serve):
    lobby = await serve(allowed_origins=("https://friend.test/",))
    for origin in (None, f"http://127.0.0.1:{lobby.port}", "https://friend.test:443"):
        await lobby.connect(origin=origin)
    for origin in ("https://evil.test", "null", "http://127.0.0.1:1", "http://friend.test"):
        with pytest.raises(InvalidStatus, match="403"):
            await lobby.connect(origin=origin, additional_headers={"X-Forwarded-Host": "evil.test"})


async def test_every_answer_carries_the_security_headers(serve):
    port = (await serve()).port
    for path in ("/", "/main.js", "/missing"):
        headers = (await fetch(port, path))[1]
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert headers["x-content-type-options"] == "nosniff"


async def test_metrics_count_sockets_tables_moves_and_refusals(serve):
    async def read():
        lines = (await fetch(lobby.port, "/metrics"))[2].decode().splitlines()
        pairs = (
            line.removeprefix("four_colors_").rsplit(" ", 1) for line in lines if line[0] != "#"
        )
        return {name: float(value) for name, value in pairs}

    lobby = await serve()
    ana, ben = await lobby.pair()
    await ben.refused("draw", step=0)
    before = await read()
    await ana.move()
    await ben.refused("draw", step=0)
    after = await read()
    assert (after["sockets"], after["tables"]) == (2, 1)
    for name in (
        "moves_total",
        'refusals_total{code="stale"}',
        "move_seconds_count",
        "store_seconds_count",
    ):
        assert after[name] - before[name] == 1
    assert "loop_lag_seconds_count" in after


def test_a_log_event_is_one_line_whatever_it_holds():
    try:
        raise ValueError("two\nlines")
    except ValueError:
        record = logging.makeLogRecord(
            {"msg": "it failed", "cause": "a\nb", "exc_info": sys.exc_info()}
        )
    assert len(OneLine(as_json=False).format(record).splitlines()) == 1
    assert json.loads(OneLine(as_json=True).format(record))["cause"] == "a\nb"


async def test_a_socket_that_answers_no_ping_is_dropped_and_a_quiet_one_is_not(serve, monkeypatch):
    monkeypatch.setattr(gate, "KEEP_ALIVE_SECONDS", 0.4)
    ana, ben = await (await serve()).pair()
    ben.socket.transport.pause_reading()
    await ana.until(lambda view: view["seats"]["1"].get("away"))
    assert await ana.move()


async def test_when_a_network_comes_back_its_dead_sockets_make_room(limited):
    lobby = await limited(sockets_per_address=4)
    (ana, ben), (cy, di) = await lobby.pair(), await lobby.pair()
    for dead in (ana, ben, cy):
        dead.socket.transport.pause_reading()
    returned = await asyncio.gather(*map(lobby.rejoin, (ana, ben, cy)))
    assert [player.view["you"] for player in returned] == [0, 1, 0]
    await di.sync()
    assert await turned_away(await lobby.connect()) == "too_many_sockets"


async def test_opt_outs_are_limited_for_each_address(limited):
    socket = await (await limited(tables_per_hour=1)).connect()
    await socket.do("listing", token="a" * 32, listed=False)
    assert await socket.refused("listing", token="b" * 32, listed=False) == "too_many_requests"
