import asyncio
import json

import pytest
from msgspec import structs

from protocol import commands as c
from server import codes
from server.features.leaderboard import standings
from server.features.players.earnings import SEASONS_KEPT, WEEK_MS, week_of
from server.features.players.record import PlayerRecord
from server.features.players.results import Results, find_replay
from server.features.upkeep.expiry import sweep
from server.game.table.facts import StandIn
from server.game.table.record import (
    QUICKEST_CARD_MS,
    Outcome,
    RoundRecord,
    StoredReplay,
    round_record,
)
from server.settings import Settings
from server.store import site
from tests.support import rounds
from tests.support.programs import four_colors
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import fetch, play_to_the_end
from tests.support.tables import Evening


@pytest.fixture
async def server(store_url, serve):
    return await serve(store=store_url)


async def credit(server, *earnings, weeks_ago=0, **more):
    return await rounds.credit(
        server.service.node.store, *earnings, ago=weeks_ago * WEEK_MS, **more
    )


async def tidy(server, **bounds):
    store = server.service.node.store
    await sweep(store, Settings(**bounds), store.now())


async def board(server, query="", player=""):
    headers = [f"X-Token: {token(player)}"] if player else []
    return json.loads((await fetch(server.port, f"/api/leaderboard?{query}", headers=headers))[2])


async def names(server, query=""):
    return [row["name"] for row in (await board(server, query))["rows"]]


async def test_a_round_credits_its_people_and_never_its_bots(server):
    evening = evening_of("Ana", "Ben", "easy").deal(["r1", "b9", "W"]).under_way()
    await save(evening, server.service.node.store)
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


async def test_nodes_that_count_the_same_rounds_together_count_each_once(server):
    store, outcome = server.service.node.store, Outcome(codes.hashed(token("a")), "Ana", True, 1)
    records = [RoundRecord(f"r{n}", store.now(), (outcome,)) for n in range(25)]
    await store.documents.write(*(record.saved_as(record.id) for record in records))
    await asyncio.gather(*(Results(store.documents).count() for _ in range(3)))
    assert (await board(server))["rows"][0]["points"] == 25


async def test_the_players_who_have_not_played_for_longest_go_first(server):
    for weeks_ago, player in [(5, "Rude"), (4, "Ana"), (3, "Ben"), (2, "Cy"), (1, "Ana")]:
        await credit(server, (player, player, 9), weeks_ago=weeks_ago)
    await standings.remove(server.service.node.store.documents, "Rude")
    await tidy(server, max_players=2)
    assert sorted(await names(server, "games=all")) == ["Ana", "Cy"]
    assert (await board(server, player="Rude"))["unlisted"] == "operator"
    await credit(server, ("Ben", "Ben", 1))
    assert (await board(server, "games=all", "Ben"))["you"]["points"] == 1


async def test_those_who_never_finished_a_round_go_before_anyone_who_did(server):
    await credit(server, ("a", "Ana", 9), weeks_ago=9)
    await (await server.connect()).do("listing", token=token("Shy"), listed=False)
    for name in "WXYZ":
        await credit(server, (name, name, 0), gave_up=True, weeks_ago="ZYXW".index(name))
    await tidy(server, max_players=2)
    assert await names(server, "games=all") == ["Ana", "Z"]
    assert (await board(server, player="Shy"))["unlisted"] == "self"


@pytest.mark.parametrize(
    ("sources", "kept"), [("abcde", "234"), ("aabbb", "0134"), ("abbbb", "034"), ("  bbb", "014")]
)
async def test_whoever_fills_the_store_with_replays_loses_their_oldest_first(server, sources, kept):
    store = server.service.node.store
    for number, source in enumerate(sources):
        replay = StoredReplay(b"file", store.now() + WEEK_MS + number, source.strip())
        await credit(server, id=f"r{number}", replay=replay)
    await tidy(server, max_replays=len(kept))
    left = [str(n) for n in range(5) if await find_replay(store.documents, f"r{n}", store.now())]
    assert "".join(left) == kept


async def test_a_replay_opens_before_its_round_is_counted(server):
    store = server.service.node.store
    replay = StoredReplay(b"file", store.now() + WEEK_MS)
    await store.documents.write(RoundRecord("r", store.now(), (), replay=replay).saved_as("r"))
    assert await find_replay(store.documents, "r", store.now()) == replay


async def test_only_the_latest_seasons_are_kept(server):
    documents = server.service.node.store.documents
    for _ in range(SEASONS_KEPT + 2):
        await site.new_season(documents)
        await credit(server, ("a", "Ana", 9))
    ana = await documents.get(PlayerRecord, codes.hashed(token("a")))
    assert {board.season for board in ana.scores} == set(range(4, SEASONS_KEPT + 4))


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
    earned = round_record(evening.table, evening.context)
    return [one.name for one in earned.outcomes if one.ranked] if earned else []


def test_walkovers_unranked_matches_and_rounds_with_hints_earn_nothing():
    assert earners(Evening("Ana", "Ben").deal(["r1", "b9"]).send("Ben", c.Leave())) == []
    removed = Evening("Ana", "Ben").deal(["r1", "b9"]).send("Ana", c.Remove(1))
    assert earners(removed.play("Ana", "r1")) == []
    hinted = Evening("Ana", "easy").deal(["r1", "b9"]).send("Ana", c.AskHint())
    assert earners(hinted.play("Ana", "r1")) == []


@pytest.mark.parametrize(("own_moves", "earn"), [(1, ["Ben"]), (2, ["Ana", "Ben"])])
def test_a_round_that_a_stand_in_mostly_played_earns_that_player_nothing(own_moves, earn):
    evening = Evening("Ana", "Ben").deal(["rS rS rR rR", "b9"], lead=1, pile="g8").draw("Ben")
    for _ in range(own_moves):
        evening.play("Ana", "rS")
    assert earners(evening.commit(lambda draft: draft.add(StandIn(0, True))).wait(3)) == earn


def test_a_win_is_between_people_while_two_of_them_are_still_seated():
    evening = Evening("Ana", "Ben", "Cy").deal(["r1", "b9", "b8"]).send("Ben", c.Leave())
    assert round_record(evening.play("Ana", "r1").table, evening.context).between_people
    solo = Evening("Ana", "easy").deal(["r1", "b9"]).play("Ana", "r1")
    assert not round_record(solo.table, solo.context).between_people


@pytest.mark.parametrize(("seconds", "counts"), [(1.4, False), (1.5, True)])
def test_a_round_is_between_people_only_at_half_a_second_a_card(seconds, counts):
    evening = Evening("Ana", "Ben", last_call="off").deal(["rS rS r1", "b9"])
    evening.play("Ana", "rS").play("Ana", "rS").play("Ana", "r1")
    evening.table.dealt_at = evening.table.at - round(seconds * 1000)
    context = structs.replace(evening.context, quickest_card_ms=QUICKEST_CARD_MS)
    assert round_record(evening.table, context).between_people == counts


async def test_a_round_at_machine_speed_is_only_on_the_board_of_all_games(serve):
    lobby = await serve(unlimited=False, messages_per_second=1000)
    players = await lobby.pair(rules={"starting_hand": 3})
    await play_to_the_end(players)
    assert await names(lobby) == []
    assert sorted(await names(lobby, "games=all")) == ["Ana", "Ben"]


def test_the_table_tallies_matches_won_across_rematches():
    evening = Evening("Ana", "Ben", target=10)
    for _ in range(4):
        evening.deal(["r1", "b9"]).play("Ana", "r1")
    assert (evening.seat(0)["wins"], evening.seat(1).get("wins")) == (2, None)
