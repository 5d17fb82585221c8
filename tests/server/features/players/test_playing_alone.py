"""What the server keeps for someone who plays alone: waiting games, streaks and a record."""

import json
import time
from datetime import date, timedelta
from itertools import permutations

import pytest

from protocol import commands as c
from server.features.players import earnings, solo_progress
from server.features.players.record import PlayerRecord
from server.features.upkeep.expiry import sweep
from server.game.table import commands, record
from server.game.table.draft import TableDraft
from server.game.table.record import Outcome, RoundRecord
from tests.support.saved import token
from tests.support.sockets import eventually, fetch
from tests.support.tables import Evening

DAY = 86_400_000


async def own_tables(lobby):
    answer = await fetch(lobby.port, "/api/player", headers=[f"X-Token: {token('Ana')}"])
    return json.loads(answer[2])["tables"]


async def begin(lobby, **what):
    ana = await lobby.enter("create", name="Ana", token=token("Ana"), **what)
    await ana.socket.close()
    await eventually(lambda: not lobby.service.node.rooms)
    return ana.table


async def test_a_match_against_bots_waits_for_30_days_and_each_game_says_what_it_is(
    serve, store_url
):
    lobby = await serve(store=store_url)
    store, today = lobby.service.node.store, time.strftime("%Y-%m-%d", time.gmtime())
    for what in ({}, {"bots": ["hard"]}, {"daily": True, "day": today}, {"challenge": 1}):
        await begin(lobby, **what)
    await sweep(store, lobby.service.settings, store.now() + 29 * DAY)
    step, daily, match = await own_tables(lobby)
    assert (step["challenge"], daily["day"], match["bots"], match["round"]) == (
        1,
        today,
        ["hard"],
        1,
    )
    await sweep(store, lobby.service.settings, store.now() + 31 * DAY)
    assert await own_tables(lobby) == []


async def test_a_game_that_was_closed_at_its_result_does_not_hide_one_that_waits(serve):
    lobby = await serve()
    waiting = await begin(lobby, bots=["easy"])
    ana = await lobby.enter("create", name="Ana", token=token("Ana"), bots=["hard"])
    await ana.do("finish")
    assert ana.view["phase"] == "match_over"
    assert [table["code"] for table in await own_tables(lobby)] == [waiting]
    await ana.do("start")
    assert {table["code"] for table in await own_tables(lobby)} == {ana.table, waiting}


async def test_on_a_full_server_a_match_that_has_waited_for_a_day_gives_way(serve, monkeypatch):
    lobby = await serve(max_tables=2)
    store = lobby.service.node.store
    first, second = [await begin(lobby, bots=["easy"]) for _ in range(2)]
    assert await (await lobby.connect()).refused("create", name="Ben") == "server_full"
    monkeypatch.setattr(store, "now", lambda: store.clock.now() + DAY + 1000)
    await lobby.create("Ben")
    assert [table["code"] for table in await own_tables(lobby)] == [second] != [first]


async def test_the_date_follows_the_real_clock_though_a_table_has_stayed_open(serve, monkeypatch):
    lobby = await serve()
    await lobby.create()
    later = time.time_ns() + 3 * DAY * 1_000_000
    monkeypatch.setattr(time, "time_ns", lambda: later)
    day = time.strftime("%Y-%m-%d", time.gmtime(later / 1e9))
    assert (await lobby.enter("create", name="Ben", daily=True, day=day)).view["daily"][
        "day"
    ] == day


@pytest.mark.parametrize("order", [*permutations([2, 3, 4])])
def test_days_won_out_of_order_are_one_streak(order):
    player = PlayerRecord(0)
    for number in (1, *order):
        day = str(date(2026, 12, 29) + timedelta(days=number))
        won = Outcome("Ana", "Ana", won=True)
        player = solo_progress.after(player, RoundRecord("id", 0, (won,), day=day), won)
    assert solo_progress.streak(player, "2027-01-02") == 4


def after_a_round(player, *company, wins=True, **table):
    evening = Evening("Ana", *company, target=0).deal(["r1", "b1", "g1", "y1"][: 1 + len(company)])
    for name, value in table.items():
        setattr(evening.table, name, value)
    draft = TableDraft(evening.under_way().table, evening.now, evening.context)
    commands.obey(draft, "Ana", c.Play(evening.table.step, "r1") if wins else c.Leave())
    (round,) = record.records_of(draft)
    return earnings.after(player, round, round.outcomes[0], 1)


def test_a_level_is_outgrown_by_winning_clearly_more_than_ones_share_of_late():
    player, seen = PlayerRecord(0, face=1), []
    for wins in [True] * 10 + [False] * 13:
        player = after_a_round(player, "easy", "easy", "easy", wins=wins)
        seen.append(player.profile.against["easy"].outgrown)
    assert seen == [False] * 9 + [True] * 13 + [False]
    assert (player.profile.against["easy"].rounds, player.profile.against["easy"].wins) == (23, 10)


def test_the_record_is_of_games_alone_against_one_level_and_a_step_is_no_match():
    player = PlayerRecord(0, face=1)
    for company in (("easy", "hard"), ("Ben", "easy")):
        player = after_a_round(player, *company)
    player = after_a_round(player, "easy", challenge=1)
    assert (player.profile.against, player.stats.matches, player.stats.wins) == ({}, 2, 3)
