import asyncio
import json
from datetime import UTC, datetime
from random import Random

import pytest

from server.features.players import solo_progress
from server.features.players.record import PlayerRecord
from server.features.tables.solo_setup import SoloSetup
from server.game.table import daily
from server.game.table.record import Outcome, RoundRecord
from server.store.errors import StoreDown
from tests.support.positions import refused
from tests.support.saved import token
from tests.support.sockets import eventually, fetch

ANA = token("Ana")


async def get(lobby, path, secret=ANA):
    return json.loads((await fetch(lobby.port, path, headers=[f"X-Token: {secret}"]))[2])


async def play(socket, by_hints):
    """Returns every event of the round."""
    while True:
        await socket.until(lambda view: view.get("turn", 0) == 0)
        if socket.view["phase"] != "playing":
            return [event for message in socket.heard for event in message.get("events", ())]
        if by_hints:
            await socket.do("hint")
            hint = socket.view["hint"]
            await socket.do(
                hint["move"],
                step=hint["step"],
                **{k: hint[k] for k in ("card", "color") if k in hint},
            )
        else:
            await socket.do(**socket.next_move())


async def test_the_same_moves_get_the_same_replies_on_every_node_and_the_hints_win(
    serve, store_url
):
    nodes = [
        await serve(store=store_url, bot_delay=0) for _ in range(2 if "://" in store_url else 1)
    ]
    club = await nodes[0].enter("create_club", title="T", name="Ben", token=token("Ben"))
    await nodes[0].enter("join_club", club=club.club, name="Ana", token=ANA)
    await (await nodes[0].create(token=ANA, daily=True)).send("leave")
    tries = [await lobby.create(token=ANA, daily=True) for lobby in (nodes[0], nodes[-1])]
    assert [one.view["daily"]["tries"] for one in tries] == [2, 3]
    assert await play(tries[0], by_hints=True) == await play(tries[1], by_hints=True)
    assert tries[0].view["result"]["winner"] == 0
    assert tries[0].view["result"]["replay"] != tries[1].view["result"]["replay"]
    result = {"tries": 3, "solved": True, "hints": True}
    assert (await get(nodes[-1], "/api/solo")).items() >= {"daily": result, "streak": 1}.items()
    path = f"/api/solo?club={club.club}"
    assert (await get(nodes[0], path, token("Ben")))["members"] == {"Ana": result}
    assert (await get(nodes[0], path, token("Eve")))["members"] == {}


async def test_each_site_has_its_own_deal_and_no_try_is_on_the_leaderboard(serve):
    sites = [await serve(bot_delay=0) for _ in range(2)]
    tries = [await lobby.create(token=ANA, daily=True) for lobby in sites]
    assert tries[0].view["commitment"] != tries[1].view["commitment"]
    await play(tries[0], by_hints=False)
    assert (await get(sites[0], "/api/leaderboard?games=all"))["rows"] == []


async def test_a_hint_in_a_try_that_is_given_up_still_counts(serve):
    lobby = await serve()
    await (await lobby.create(token=ANA, daily=True)).do("hint")
    assert (await get(lobby, "/api/solo"))["daily"] == {"tries": 1, "solved": False, "hints": True}


def test_careless_play_usually_loses_the_deals_that_are_chosen():
    def outcome(trial):
        try:
            while True:
                next(trial)
        except StopIteration as end:
            return end.value

    seeds = [seed for number in range(80) if outcome(daily.is_suitable(seed := f"{number:064x}"))]
    wins = [
        outcome(daily._play(seed, "random", Random(n)))[0]
        for seed in seeds
        for n in range(100, 130)
    ]
    assert len(seeds) >= 3
    assert sum(wins) < len(wins) / 3


def test_a_day_must_be_today_somewhere():
    now = round(datetime(2027, 1, 31, 11, tzinfo=UTC).timestamp() * 1000)
    days = [None, "2027-01-30", "2027-02-01"]
    assert [solo_progress.checked_day(day, now) for day in days] == ["2027-01-31", *days[1:]]
    for day in ("2027-02-02", "2027-01-29", "31/01/2027", ""):
        with refused("bad_day"):
            solo_progress.checked_day(day, now)


@pytest.mark.parametrize(
    ("solved", "streak"), [((1, 2, 3), 3), ((1, 3), 1), ((1, 2), 2), ((1,), 0), ((2, 2, 3, 2), 2)]
)
def test_a_streak_goes_by_the_players_own_dates(solved, streak):
    player = PlayerRecord(0)
    for day in solved:
        round = RoundRecord("id", 0, (), day=f"2027-03-0{day}")
        player = solo_progress.after(player, round, Outcome("Ana", "Ana", won=True))
    assert solo_progress.streak(player, "2027-03-03") == streak


async def test_winning_a_step_of_the_ladder_opens_the_next(serve):
    lobby = await serve(bot_delay=0)
    socket = await lobby.connect()
    assert await socket.refused("create", name="Ana", token=ANA, challenge=2) == "step_locked"
    await play(step := await lobby.create(token=ANA, challenge=1), by_hints=True)
    assert step.view["result"]["stars"] == 1
    solo = await get(lobby, "/api/solo")
    assert (solo["steps_won"], solo["stars"]) == (1, [1, *[0] * 11])
    assert (await lobby.create(token=ANA, challenge=1)).view["commitment"] == step.view[
        "commitment"
    ]
    assert (await lobby.create(token=ANA, challenge=2)).view["challenge"] == 2


async def test_a_deal_that_is_asked_for_again_is_one_try(serve):
    lobby = await serve()
    ids = ("first", "first", "second", "first", "", "")
    views = [(await lobby.create(token=ANA, daily=True, try_id=id)).view for id in ids]
    assert [view["daily"]["tries"] for view in views] == [1, 1, 2, 1, 3, 4]


async def test_once_a_move_is_made_the_same_try_id_gets_another_try(serve, store_url):
    lobby = await serve(store=store_url)

    def deal():
        return lobby.create(token=ANA, daily=True, try_id="same")

    copies = [await deal() for _ in range(3)]
    assert len({copy.table for copy in copies}) == 1  # none can be put by for later
    await copies[0].move()
    second = await deal()
    assert (second.view["daily"]["tries"], second.view["step"]) == (2, copies[1].view["step"])
    await copies[0].send("leave")
    await copies[0].closed()
    assert (await deal()).view["daily"]["tries"] == 3
    assert (await get(lobby, "/api/solo"))["daily"]["tries"] == 3


async def test_a_deal_that_could_not_be_stored_costs_no_second_try(serve, monkeypatch):
    async def fail(_):
        raise StoreDown("it is full")

    lobby, deal = await serve(), {"name": "Ana", "token": ANA, "daily": True, "try_id": "same"}
    with monkeypatch.context() as patch:
        patch.setattr(lobby.service.node.store, "append", fail)
        assert await (await lobby.connect()).refused("create", **deal) == "store_down"
    assert (await lobby.create(**deal)).view["daily"]["tries"] == 1


@pytest.mark.parametrize("slow_at", ["set_up", "code_of_try"])
async def test_a_slow_request_that_its_copy_has_overtaken_costs_no_try(
    serve, store_url, monkeypatch, slow_at
):
    lobby, step, stalled = await serve(store=store_url), getattr(SoloSetup, slow_at), []
    deal, overtaken = {"token": ANA, "daily": True, "try_id": "same"}, asyncio.Event()

    async def slow_once(self, viewer, *rest):
        if not stalled:
            stalled.append((viewer, asyncio.current_task()))
            await overtaken.wait()
        return await step(self, viewer, *rest)

    monkeypatch.setattr(SoloSetup, slow_at, slow_once)
    slow = await lobby.connect()
    await slow.send("create", name="Ana", **deal)
    await eventually(lambda: stalled)
    (viewer, conversation), copy = stalled[0], await lobby.create(**deal)
    await copy.sync()
    if slow_at == "code_of_try":  # after a move, only its closed socket tells it from a new try
        viewer.refuse_and_close("join_timeout", "")
        await copy.move()
    overtaken.set()
    await slow.socket.close()
    await conversation
    assert (await get(lobby, "/api/solo"))["daily"]["tries"] == 1


async def test_the_player_comes_with_their_progress_even_if_their_date_is_wrong(serve):
    lobby = await serve()
    day = (await lobby.create(token=ANA, daily=True)).view["daily"]["day"]
    progress = (await get(lobby, f"/api/player?day={day}"))["solo"]
    assert (progress["day"], progress["daily"]["tries"], progress["steps"]) == (day, 1, 12)
    wrong = await get(lobby, "/api/player?day=1999-01-01")
    assert (wrong["solo"]["day"], len(wrong["tables"])) == (day, 1)
