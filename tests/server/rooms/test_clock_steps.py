"""The system's clock, or Redis's, is set an hour or days back or forward."""

import signal
import time

import pytest

from protocol import commands as c
from tests.support.programs import need
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import Lobby, eventually
from tests.support.tables import Evening
from tools.processes import FalseClock, Redis

HOUR = 3600
STEPS = [-HOUR, 72 * HOUR]


def set_system_clock(monkeypatch, seconds):
    true = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: true() + seconds * 10**9)


async def time_left(player):
    await player.sync()
    return player.view["deadline"] - player.heard[-1]["now"]


async def bots_answer(ana):
    """Her turn is as long as ever, and the game goes on after it."""
    assert 0 < await time_left(ana) <= 25_000
    await ana.do("play", step=1, card="r1")
    await ana.until(lambda view: view["step"] > 2)
    assert "time_out" not in str(ana.heard)


def against_a_bot():
    return evening_of("Ana", "easy").deal(["r1 b2 b3", "r2 g1 g2"])


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("store_url", ["memory", "sqlite"], indirect=True)
async def test_a_step_never_reaches_an_open_table(store_url, serve, monkeypatch, step):
    lobby = await serve(store=store_url, bot_delay=0.01)
    await save(against_a_bot(), lobby.service.node.store)
    ana = await lobby.join(CODE, token=token("Ana"))
    deadline = ana.view["deadline"]
    set_system_clock(monkeypatch, step)
    await lobby.create()
    assert (await ana.sync(), ana.view["deadline"]) == ([], deadline)
    await bots_answer(ana)


@pytest.mark.parametrize("step", STEPS)
async def test_the_server_takes_the_step_once_no_table_is_open(serve, monkeypatch, step):
    lobby = await serve()
    set_system_clock(monkeypatch, step)
    now = (await lobby.create()).heard[0]["now"]
    assert now == pytest.approx(time.time_ns() / 1e6, abs=60_000)


@pytest.mark.parametrize("step", STEPS)
async def test_an_open_club_or_lobby_does_not_keep_the_old_time(serve, monkeypatch, step):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="Friday", name="Ana")
    ben = await lobby.create("Ben")
    await (await lobby.join(ben.table, "Cy")).socket.close()
    await ben.until(lambda view: view["seats"].get("1", {}).get("away"))
    set_system_clock(monkeypatch, step)
    await lobby.enter("join_club", club=ana.club, name="Dee")
    true = pytest.approx(time.time_ns() / 1e6, abs=60_000)
    for person in (ana, ben):
        answers = await person.do("say", text="Good morning")
        assert [one["now"] for one in answers if one["type"] == "welcome"] == [true]
        assert person.view["chat"]["1"]["at"] > true.expected - 60_000
    assert ben.view["seats"]["1"]["leaves_at"] - 300_000 == true


async def test_a_step_waits_for_the_end_of_a_timed_tournament(serve, monkeypatch):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="Friday", name="Ana")
    await lobby.enter("join_club", club=ana.club, name="Ben")
    await ana.do("set_tournament", seatings=1, seconds=1800)
    set_system_clock(monkeypatch, 72 * HOUR)
    assert (await lobby.create()).heard[0]["now"] < ana.view["tournament"]["ends_at"]


async def test_a_table_saved_before_a_step_back_goes_on_after_a_restart(store_url, serve):
    evening = against_a_bot()
    evening.now += HOUR * 1000
    evening.send("Ana", c.Say("Back soon"))
    lobby = await serve(store=store_url, bot_delay=0.01, unlimited=False)
    await save(evening, lobby.service.node.store)
    ana = await lobby.join(CODE, token=token("Ana"))
    await ana.do("say", text="Here I am")
    await bots_answer(ana)


@pytest.mark.parametrize("step", STEPS)
async def test_when_rediss_clock_steps_every_node_follows(tmp_path, serve, step):
    need("redis-server")
    clock = FalseClock(tmp_path, need("libfaketime"))
    async with Redis(tmp_path, env=clock.environment) as redis:
        here, there = [await serve(store=redis.url, bot_delay=0.01) for _ in range(2)]
        await save(against_a_bot(), here.service.node.store)
        ana = await here.join(CODE, token=token("Ana"))
        wes = await there.join(CODE, "Wes", watch=True)
        expected = ana.view["deadline"] + step * 1000
        clock.step(step)
        for player in (ana, wes):
            while (await player.hear())["type"] != "welcome":  # which tells the new time
                pass
            await player.until(lambda view: abs(view["deadline"] - expected) < 60_000)
        await eventually(lambda: not (here.room.recovery.needed or there.room.recovery.needed))
        assert 0 < await time_left(wes) <= 25_000
        await bots_answer(ana)


@pytest.mark.parametrize("step", STEPS)
async def test_a_node_that_missed_a_step_does_not_restart_clocks_by_its_own(serve, redis, step):
    lobby = await serve(store=redis.url)
    store = lobby.service.node.store
    await save(against_a_bot(), store)
    ana = await lobby.join(CODE, token=token("Ana"))
    store.clock.set(store.now() - step * 1000)
    wes = await lobby.join(CODE, "Wes", watch=True)
    assert wes.view["deadline"] == pytest.approx(ana.view["deadline"], abs=60_000)


@pytest.mark.parametrize("cause", ["a step forward", "a step back", "lost leases"])
async def test_when_all_leases_end_at_once_a_node_has_time_to_renew(tmp_path, serve, spawn, cause):
    need("redis-server")
    clock = FalseClock(tmp_path, need("libfaketime"))
    async with Redis(tmp_path, env=clock.environment) as redis:
        here = await serve(store=redis.url, node_seconds=60)
        slow = await spawn("--node-seconds", 60, store=redis.url)
        async with Lobby(slow.port) as there:
            ana, _ = await here.pair(there)
            deadline = ana.view["deadline"]
            slow.process.send_signal(signal.SIGSTOP)
            if cause == "lost leases":
                await redis.tell("DEL", "four-colors:nodes")
            else:
                clock.step(HOUR if cause == "a step forward" else -HOUR)
            await ana.until(lambda view: view["deadline"] != deadline)
            await ana.move()
            assert "away" not in ana.view["seats"]["1"]


async def test_a_node_that_dies_as_the_clock_steps_is_still_missed(tmp_path, serve, spawn):
    need("redis-server")
    clock = FalseClock(tmp_path, need("libfaketime"))
    async with Redis(tmp_path, env=clock.environment) as redis:
        here = await serve(store=redis.url, node_seconds=1)
        doomed = await spawn("--node-seconds", 60, store=redis.url)
        async with Lobby(doomed.port) as there:
            ana, _ = await here.pair(there)
            await doomed.kill()
        clock.step(HOUR)
        await ana.until(lambda view: view["seats"]["1"].get("away"))


async def test_a_node_that_opens_a_table_just_after_a_step_forward_gives_up_on_nobody(serve, redis):
    unaware, lobby = await serve(store=redis.url), await serve(store=redis.url)
    store = lobby.service.node.store
    evening = Evening("Ana", "Ben", start=store.now() - 3_600_000).drop("Ana", "Ben")
    await save(evening.join("Ana", node=unaware.service.node.store.node), store)
    cy = await lobby.join(CODE, "Cy")
    assert cy.view["seats"]["1"]["leaves_at"] > store.now()
