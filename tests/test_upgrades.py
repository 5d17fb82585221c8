"""Today's code beside the last release's, and beside a next release that has one more rule."""

import asyncio
import json
import subprocess
import sys

import msgspec
import pytest

from engine.rules import LATER_RULES, Rules
from four_colors import Client
from four_colors.views import read_view
from server.table.log import TABLE_LOG
from tests.four_colors.test_client import play_out
from tests.support.programs import four_colors
from tests.support.random_play import play_at_random
from tests.support.released import next_release
from tests.support.sockets import Lobby, fetch, play_moves
from tests.support.tables import Evening, as_json

FAST = ("--bot-delay", 0, "--call-seconds", 0, "--unlimited")
LONG = {"starting_hand": 15}
FIRST_TEN = """target starting_hand turn_seconds last_call stacking play_drawn draw_until_playable
wild_four seven_zero jump_in""".split()  # noqa: SIM905

RELEASED_BOT = """
import asyncio, os, sys, four_colors
assert four_colors.__file__.startswith(os.getcwd())

async def main():
    async with four_colors.Client(sys.argv[1], "Old") as table:
        async for view in table.turns():
            other = next(int(seat) for seat in view.seats if int(seat) != view.you)
            cards = view.playable
            await (table.play(cards[0], "g", target=other) if cards else table.draw())
        print(table.view.result.names[str(table.view.result.winner)])
asyncio.run(main())
"""
RELEASED_READER = """
import sys
from server.table import log
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(log.encode(log.decode(line)) + b"\\n")
"""


@pytest.fixture(scope="module")
def next_one(tmp_path_factory):
    return next_release(tmp_path_factory.mktemp("next"))


async def finish_round(players):
    while players[0].view["phase"] == "playing":
        await play_moves(players, 100)
    return players[0].view["result"]


async def board(node):
    return json.loads((await fetch(node.port, "/api/leaderboard"))[2])["rows"]


def test_the_first_ten_rules_are_always_written_and_each_later_one_has_a_version():
    assert list(as_json(Rules())) == FIRST_TEN
    assert Rules.__struct_fields__ == (*FIRST_TEN, *LATER_RULES)


def without_ornaments(entry):
    """An old node may drop these: the game is the same without them."""
    ornaments = {"chat", "kept", "face", "grace", "pace", "notes", "highlights"}
    ornaments |= {"asks_for", "away_since", "rested_at", "at", "dealt_at"}
    return json.loads(entry, object_pairs_hook=lambda o: [p for p in o if p[0] not in ornaments])


def test_the_release_reads_whole_each_entry_that_is_marked_as_version_1(released):
    entries = []
    for seed in range(8):
        evening = Evening("Ana", "Ben", "hard", seven_zero=True, wild_four="challenge")
        play_at_random(evening.deal(["r1 r2 r7 W4", "r3 g4 b5", "y1 y2 y3"], top="r9"), seed, 200)
        entries += [TABLE_LOG.encode(entry) for entry in evening.log if entry.v == 1]
    command = [sys.executable, "-c", RELEASED_READER]
    read = subprocess.run(command, input=b"\n".join(entries), cwd=released, capture_output=True)
    assert len(entries) > 300
    assert not read.returncode, read.stderr
    for theirs, ours in zip(read.stdout.splitlines(), entries, strict=True):
        assert without_ornaments(theirs) == without_ornaments(ours)


FAMILY = {"teams": True, "cross_stacking": True, "must_play": True, "finish_on": "number"}
FAMILY |= {"call_penalty": 5, "first_card": "any"}


@pytest.mark.parametrize("later_rules", [{}, FAMILY, {"fives": 2}])
async def test_the_released_client_plays_a_match(later_rules, released, next_one, spawn):
    node = await spawn(*FAST, source=next_one if "fives" in later_rules else None)
    rules = {"target": 0, "turn_seconds": 0, "seven_zero": True, "stacking": True} | later_rules
    async with Lobby(node.port) as lobby, asyncio.timeout(120):
        host = await lobby.create(rules=rules)
        link = f"{node.url}?table={host.table}"
        old = await asyncio.create_subprocess_exec(
            sys.executable, "-c", RELEASED_BOT, link, cwd=released, stdout=subprocess.PIPE
        )
        async with Client(link, "", token=host.token) as ana:
            await ana.until(lambda view: len(view.seats) == 2)
            await ana.start(["hard", "easy"])
            result = await play_out(ana)
            assert (ana.view.more_rules or {}).items() >= later_rules.items()
        await host.do("remove", seat=1)
        assert (await old.communicate())[0].decode().strip() == result.names[str(result.winner)]


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_what_the_release_stored_opens_whole_and_play_goes_on(store_url, released, spawn):
    old = await spawn(*FAST, store=store_url, source=released)
    async with Lobby(old.port) as lobby:
        result = await finish_round(await lobby.pair(rules={"target": 0}))
        playing = await lobby.pair(rules=LONG)
        await play_moves(playing, 6)
        rows, replay = await board(old), await fetch(old.port, f"/api/replay?id={result['replay']}")
        await old.kill()
    new = await spawn(*FAST, store=store_url)
    async with Lobby(new.port) as lobby:
        back = [await lobby.rejoin(player) for player in playing]
        for now, before in zip(back, playing, strict=True):
            kept = ("hand", "top", "color", "turn", "step", "pile", "rules", "commitment")
            assert [now.view[field] for field in kept] == [before.view[field] for field in kept]
        assert (len(rows), await board(new)) == (2, rows)
        assert (await fetch(new.port, f"/api/replay?id={result['replay']}"))[2] == replay[2]
        await finish_round(back)
        assert len(await board(new)) == 4


async def test_an_old_and_a_new_node_share_one_redis(redis, released, spawn):
    old = await spawn(*FAST, store=redis.url, source=released)
    new = await spawn(*FAST, store=redis.url)
    async with Lobby(old.port) as there, Lobby(new.port) as here:
        for first, second in ((there, here), (here, there)):
            result = await finish_round(await first.pair(second, rules={"target": 0}))
            for node in (old, new):
                assert (await fetch(node.port, f"/api/replay/views?id={result['replay']}"))[
                    0
                ] == 200
        assert await board(old) == await board(new)
        assert sum(row["wins"] + row["losses"] for row in await board(new)) == 4


@pytest.mark.parametrize("older", ["released", "today"])
async def test_a_table_with_a_newer_rule_is_refused_unharmed(
    older, redis, released, next_one, spawn
):
    old = await spawn(*FAST, store=redis.url, source=released if older == "released" else None)
    new = await spawn(*FAST, store=redis.url, source=next_one)
    async with Lobby(old.port) as there, Lobby(new.port) as here:
        await play_moves(await here.pair(there, rules=LONG), 4)  # without the rule, both can
        ana, ben = await here.pair(rules={"fives": 2, "target": 0})
        (key,) = await redis.tell("KEYS", f"*{ana.table}*")
        before = await redis.tell("XRANGE", key, "-", "+")
        answer = await (await there.connect()).ask("join", table=ana.table, token=ben.token)
        assert (answer["code"], "newer version" in old.output) == ("unreadable", True)
        assert await redis.tell("XRANGE", key, "-", "+") == before
        result = await finish_round([ana, ben])
    if older == "today":
        assert "newer version" in answer["message"]
        status, _, body = await fetch(old.port, f"/api/replay/views?id={result['replay']}")
        assert (status, b"newer version" in body) == (503, True)


async def test_players_on_an_old_node_are_sent_to_reconnect_when_a_newer_rule_is_chosen(
    redis, next_one, spawn
):
    old, new = await spawn(store=redis.url), await spawn(store=redis.url, source=next_one)
    async with Lobby(old.port) as there, Lobby(new.port) as here:
        ana = await here.create()
        ben = await there.join(ana.table)
        await ana.do("set_rules", rules={"fives": 1})
        assert await ben.closed() == 1013
        assert (await here.rejoin(ben)).view["more_rules"]["fives"] == 1


def test_todays_client_passes_over_what_it_does_not_know():
    json = Evening("Ana", "hard").deal(["r1 r2", "g1 g2"], top="r9").view("Ana")
    known = read_view(json)
    json["seats"]["1"] |= {"bot": "genius", "hat": "red"}
    json |= {"phase": "bidding", "can": ["draw", "bid"], "hand": ["r1", "p11"], "weather": "fine"}
    json |= {"more_rules": {"fives": 2}, "hint": {"step": 1, "move": "bid", "why": "bluff"}}
    view = read_view(json)
    assert (view.phase, view.can, view.hand) == ("bidding", ("draw", "bid"), ("r1", "p11"))
    assert (view.rules, view.hint.why) == (known.rules, "bluff")
    assert view.seats["1"] == msgspec.structs.replace(known.seats["1"], bot="genius")


def test_the_package_can_be_run_as_the_command():
    command = [sys.executable, "-m", "four_colors", "schema"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert json.loads(ran.stdout) == json.loads(four_colors("schema").stdout)
