import asyncio
import json
from itertools import count

import pytest
from msgspec import structs

from protocol import commands as c
from server import codes
from server.store.base import Write
from server.store.records import SEASONS_KEPT, WEEK_MS, week_of
from server.store.sqlite import database
from server.table.facts import StandIn
from server.table.record import Credit, RoundRecord, round_record
from tests.support.programs import four_colors
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import fetch
from tests.support.tables import Evening

TABLES = count()


@pytest.fixture
async def server(store_url, serve):
    return await serve(store=store_url)


async def credit(server, *earnings, weeks_ago=0):
    """Each earning is a player, the name that they used, and their points."""
    store = server.service.node.store
    credits = tuple(Credit(codes.hashed(token(p)), name, n > 0, n) for p, name, n in earnings)
    at, earned = (
        store.now() - weeks_ago * WEEK_MS,
        RoundRecord(credits, None, b"", 0, len(credits) > 1),
    )
    write = Write(f"T{next(TABLES)}", 1, "id", "", at, b"", True, record=earned)
    assert await store.append(write)
    return write


async def board(server, query="", player=""):
    headers = [f"X-Token: {token(player)}"] if player else []
    return json.loads((await fetch(server.port, f"/api/leaderboard?{query}", headers=headers))[2])


async def names(server, query=""):
    return [row["name"] for row in (await board(server, query))["rows"]]


async def test_a_round_credits_its_people_and_never_its_bots(server):
    await save(evening_of("Ana", "Ben", "easy").deal(["r1", "b9", "W"]), server.service.node.store)
    await (await server.join(CODE, token=token("Ana"))).move()
    assert (await board(server))["rows"] == [
        {"rank": 1, "name": "Ana", "wins": 1, "losses": 0, "points": 59},
        {"rank": 2, "name": "Ben", "wins": 0, "losses": 1, "points": 0},
    ]


async def test_it_ranks_by_points_or_wins_under_each_players_latest_name(server):
    await credit(server, ("a", "Ana", 90), ("b", "Ben", 0))
    for name in ("Ben", "B'); --<i>李"):
        await credit(server, ("a", "Ana", 0), ("b", name, 10))
    assert await names(server, "by=points") == ["Ana", "B'); --<i>李"]
    assert await names(server, "by=wins") == ["B'); --<i>李", "Ana"]
    assert (await fetch(server.port, "/api/leaderboard?by=name"))[0] == 400


async def test_games_against_bots_and_past_weeks_have_views_of_their_own(server):
    await credit(server, ("a", "Ana", 9), ("b", "Ben", 0), weeks_ago=1)
    await credit(server, ("c", "Cy", 5))
    await server.service.node.store.records.expire(server.service.node.store.now())
    assert await names(server) == ["Ana", "Ben"]
    assert await names(server, "games=all") == ["Ana", "Cy", "Ben"]
    assert await names(server, "games=all&period=week") == ["Cy"]


def test_a_week_begins_on_monday():
    monday = 1_798_416_000_000  # 2026-12-28 00:00 UTC
    assert week_of(monday - 1) + 1 == week_of(monday) == week_of(monday + WEEK_MS - 1)


async def test_it_shows_the_top_100_and_your_own_rank_below_them_and_no_token(server):
    await credit(server, *((f"p{n}x", f"P{n}", 500 - n // 2) for n in range(130)))
    shown = await board(server, player="p121x")
    assert [row["rank"] for row in shown["rows"]] == [n // 2 * 2 + 1 for n in range(100)]
    assert (shown["you"]["rank"], shown["you"]["name"]) == (121, "P121")
    assert "p121x" not in str(shown)
    assert codes.hashed(token("p0x")) not in str(shown)


async def test_a_round_that_loses_its_race_or_is_sent_again_earns_nothing_more(server):
    write = await credit(server, ("a", "Ana", 9), ("b", "Ben", 0))
    await server.service.node.store.append(write)
    assert not await server.service.node.store.append(structs.replace(write, id="other"))
    assert (await board(server))["rows"][0]["points"] == 9


async def test_a_player_can_take_themselves_off_the_board_and_come_back(server):
    socket, round = await server.connect(), [("a", "Ana", 9), ("b", "Ben", 0)]
    await credit(server, *round)
    await socket.do("listing", token=token("a"), listed=False)
    await credit(server, *round)
    assert await names(server) == await names(server, "period=week&games=all") == ["Ben"]
    assert (await board(server, player="a"))["unlisted"] == "self"
    await socket.do("listing", token=token("a"), listed=True)
    await credit(server, *round)
    assert (await board(server, player="a"))["you"]["points"] == 9


async def test_leaving_the_board_before_a_first_round_holds(server):
    await (await server.connect()).do("listing", token=token("a"), listed=False)
    await credit(server, ("a", "Ana", 9), ("b", "Ben", 0))
    assert await names(server) == ["Ben"]


async def test_a_rank_far_down_is_counted_in_steps_even_among_equals(server, monkeypatch):
    monkeypatch.setattr(database, "STEP_ROWS", 7)
    await credit(server, *((f"p{n}x", "P", 1 + n // 20) for n in range(60)), ("z", "Z", 0))
    for player, by, rank in [("p0x", "points", 41), ("p0x", "wins", 1), ("z", "wins", 61)]:
        assert (await board(server, f"by={by}", player))["you"]["rank"] == rank


async def test_the_players_who_have_not_played_for_longest_go_first(server):
    records = server.service.node.store.records
    for weeks_ago, player in [(5, "Rude"), (4, "Ana"), (3, "Ben"), (2, "Cy"), (1, "Ana")]:
        await credit(server, (player, player, 9), weeks_ago=weeks_ago)
    await records.remove("Rude")
    await records.trim(players=2, replays=1)
    assert sorted(await names(server, "games=all")) == ["Ana", "Cy"]
    assert (await board(server, player="Rude"))["unlisted"] == "operator"
    await credit(server, ("Ben", "Ben", 1))
    assert (await board(server, "games=all", "Ben"))["you"]["points"] == 1


async def test_the_oldest_replays_go_first(server):
    store = server.service.node.store
    for number in range(4):
        kept = RoundRecord((), f"r{number}", b"file", store.now() + WEEK_MS + number)
        await store.append(Write(f"R{number}", 1, "id", "", store.now(), b"", True, record=kept))
    await store.records.trim(players=1, replays=2)
    files = [await store.records.replay(f"r{number}", store.now()) for number in range(4)]
    assert files == [None, None, b"file", b"file"]


async def test_only_the_latest_seasons_are_kept(server, store_url):
    store = server.service.node.store
    for _ in range(SEASONS_KEPT + 2):
        await credit(server, ("a", "Ana", 9))
        await store.records.new_season()
    await store.records.expire(store.now())
    if store.shared:
        keys = await store._redis.ask("KEYS", "*:board:*:0:all:wins")
        seasons = [int(key.split(b":")[2]) for key in keys]
    else:
        seasons = [row[0] for row in store._db.rows("SELECT season FROM scores WHERE week = 0")]
    assert sorted(seasons) == list(range(4, SEASONS_KEPT + 3))


async def test_the_operator_removes_a_name_and_starts_a_season_while_it_runs(server, store_url):
    async def operate(*words):
        done = await asyncio.to_thread(four_colors, "board", *words, "--store", store_url)
        return done.stdout + done.stderr

    if store_url == "memory":
        assert "belongs to its server" in await operate("new-season")
        return
    round = [("a", "Rude", 9), ("b", "Ben", 0)]
    await credit(server, *round)
    assert "nobody" in await operate("remove", "Polite")
    assert "Removed 1 player." in await operate("remove", "rude")
    await (await server.connect()).do("listing", token=token("a"), listed=True)
    await credit(server, *round)
    assert await names(server) == ["Ben"]
    assert "Season 2" in await operate("new-season")
    assert await names(server) == []
    await credit(server, ("b", "Ben", 3), ("c", "Cy", 0))
    assert (await board(server))["rows"][0] == {
        "rank": 1,
        "name": "Ben",
        "wins": 1,
        "losses": 0,
        "points": 3,
    }


def earners(evening):
    earned = round_record(evening.table, 0)
    return [credit.name for credit in earned.credits] if earned else []


def test_walkovers_unranked_matches_and_rounds_with_hints_earn_nothing():
    assert earners(Evening("Ana", "Ben").deal(["r1", "b9"]).send("Ben", c.Leave())) == []
    removed = Evening("Ana", "Ben").deal(["r1", "b9"]).send("Ana", c.Remove(1))
    assert earners(removed.play("Ana", "r1")) == []
    hinted = Evening("Ana", "easy").deal(["r1", "b9"]).send("Ana", c.AskHint())
    assert earners(hinted.play("Ana", "r1")) == []


@pytest.mark.parametrize(("own_moves", "earn"), [(1, ["Ben"]), (2, ["Ana", "Ben"])])
def test_a_round_that_a_stand_in_mostly_played_earns_that_player_nothing(own_moves, earn):
    evening = Evening("Ana", "Ben").deal(["rS rS rR rR", "b9"])
    for _ in range(own_moves):
        evening.play("Ana", "rS")
    assert earners(evening.commit(lambda draft: draft.add(StandIn(0, True))).wait(3)) == earn


def test_a_win_is_between_people_while_two_of_them_are_still_seated():
    evening = Evening("Ana", "Ben", "Cy").deal(["r1", "b9", "b8"]).send("Ben", c.Leave())
    assert round_record(evening.play("Ana", "r1").table, 0).between_people
    assert not round_record(
        Evening("Ana", "easy").deal(["r1", "b9"]).play("Ana", "r1").table, 0
    ).between_people


def test_the_table_tallies_matches_won_across_rematches():
    evening = Evening("Ana", "Ben", target=10)
    for _ in range(4):
        evening.deal(["r1", "b9"]).play("Ana", "r1")
    assert (evening.seat(0)["wins"], evening.seat(1).get("wins")) == (2, None)
