"""Today's code beside each release's, and beside a next release that has one more rule."""

import asyncio
import json
import subprocess
import sys
from datetime import date

import msgspec
import pytest

from four_colors import Client
from four_colors.views import read_view
from tests.four_colors.test_client import play_out
from tests.server.features.push.stand_in import Browser
from tests.support.programs import four_colors
from tests.support.released import LAST_RELEASE, RELEASES, SECOND_RELEASE, next_release, without_new
from tests.support.sockets import Lobby, fetch, play_moves
from tests.support.tables import Evening

FAST = ("--bot-delay", 0, "--call-seconds", 0, "--unlimited")
LONG = {"starting_hand": 15}
ENDPOINT = "https://127.0.0.1:9/push"  # nothing is sent to it
MOVING = ("idle_at", "read_until")  # they follow the time of joining
NEW = ("onward", "offers", "match_minutes", "file_pass", "claim", "screens")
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


@pytest.fixture(scope="module")
def next_one(tmp_path_factory):
    return next_release(tmp_path_factory.mktemp("next"))


async def finish_round(players):
    while players[0].view["phase"] == "playing":
        await play_moves(players, 100)
    return players[0].view["result"]


async def board(node):
    return json.loads((await fetch(node.port, "/api/leaderboard"))[2])["rows"]


FAMILY = {"teams": True, "cross_stacking": True, "must_play": True, "finish_on": "number"}
FAMILY |= {"call_penalty": 5, "first_card": "any"}


@pytest.mark.parametrize("later_rules", [{}, FAMILY, {"fives": 2}])
async def test_the_released_client_plays_a_match(later_rules, releases, next_one, spawn):
    released = releases[LAST_RELEASE]
    node = await spawn(*FAST, source=next_one if "fives" in later_rules else None)
    rules = {"target": 0, "turn_seconds": 0, "seven_zero": True, "stacking": True} | later_rules
    async with Lobby(node.port) as lobby, asyncio.timeout(120):
        host = await lobby.create(rules=rules)
        assert host.view["rules"].items() >= rules.items()
        link = f"{node.url}?table={host.table}"
        old = await asyncio.create_subprocess_exec(
            sys.executable, "-c", RELEASED_BOT, link, cwd=released, stdout=subprocess.PIPE
        )
        async with Client(link, "", token=host.token) as ana:
            await ana.until(lambda view: len(view.seats) == 2)
            await ana.start(["hard", "easy"])
            result = await play_out(ana)
        await host.do("remove", seat=1)
        assert (await old.communicate())[0].decode().strip() == result.names[str(result.winner)]


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
@pytest.mark.parametrize("commit", RELEASES)
async def test_what_a_release_stored_opens_whole_and_play_goes_on(
    store_url, commit, releases, spawn
):
    old = await spawn(*FAST, store=store_url, source=releases[commit])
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
            kept = ("hand", "top", "color", "turn", "step", "pile", "commitment")
            rules = before.view["rules"] | before.view.get("more_rules", {})
            assert now.view["rules"].items() >= rules.items()
            assert [now.view[field] for field in kept] == [before.view[field] for field in kept]
        assert (len(rows), await board(new)) == (2, rows)
        assert (await fetch(new.port, f"/api/replay?id={result['replay']}"))[2] == replay[2]
        await finish_round(back)
        assert len(await board(new)) == 4


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_an_erasure_spares_an_old_replay_of_someone_with_the_same_name_and_face(
    store_url, releases, spawn
):
    async def first_names():
        files = [await fetch(new.port, f"/api/replay?id={id}") for id in replays]
        return [json.loads(file[2])["players"][0]["name"] for file in files]

    tokens, replays = ("a" * 32, "b" * 32), []
    old = await spawn(*FAST, store=store_url, source=releases[SECOND_RELEASE])
    async with Lobby(old.port) as lobby:
        for token in tokens:
            await (await lobby.connect()).do("save_player", token=token, name="Ana", face=7)
            players = await lobby.pair(token=token, face=7, rules={"target": 0, "starting_hand": 3})
            replays.append((await finish_round(players))["replay"])
        await old.stop()
    new = await spawn(*FAST, store=store_url)
    async with Lobby(new.port) as lobby:
        for token, left in zip(tokens, (["?", "Ana"], ["?", "?"]), strict=True):
            await (await lobby.connect()).ask("erase_player", token=token)
            assert await first_names() == left


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_the_last_releases_store_gives_the_same_whole_views(store_url, releases, spawn):
    """A club with its history, a table in play, and a player's daily deal and subscription."""

    async def everything(node, lobby):
        club = await lobby.enter("join_club", club=ana.club, token=ana.token, resume=True)
        seats = [await lobby.rejoin(player) for player in playing]
        await seats[0].sync()
        headers = [f"X-Token: {ana.token}", f"X-Endpoint: {ENDPOINT}"]
        day = f"day={date.today()}"
        paths = [f"player?{day}", f"solo?{day}", "push", "leaderboard", f"replay/views?id={replay}"]
        answers = [await fetch(node.port, f"/api/{path}", headers=headers) for path in paths]
        assert {status for status, _, _ in answers} == {200}
        views = [club.view, *(seat.view for seat in seats)]
        return [without(view, *MOVING, *NEW) for view in views], [
            json.loads(one[2]) for one in answers
        ]

    flags = (*FAST, "--push-hosts", "127.0.0.1")
    old = await spawn(*flags, store=store_url, source=releases[LAST_RELEASE])
    async with Lobby(old.port) as lobby:
        ana = await lobby.enter("create_club", title="Ana’s club", name="Ana", rules={"target": 0})
        await ana.do("save_player", token=ana.token, name="Ana", face=3)
        await ana.do("subscribe_push", token=ana.token, **Browser(ENDPOINT).fields)
        ben, cy = [await lobby.enter("join_club", club=ana.club, name=n) for n in ("Ben", "Cy")]
        await cy.do("say", text="I must go")
        await cy.send("leave")
        await ana.until(lambda view: len(view["members"]) == 2)
        await ana.do("seat_all")
        await ana.until(lambda view: "table" in view["members"]["m1"])
        code = ana.view["members"]["m1"]["table"]
        match = [await lobby.join(code, token=one.token) for one in (ana, ben)]
        replay = (await finish_round(match))["replay"]
        await ana.until(lambda view: "recent" in view)
        await lobby.create(token=ana.token, daily=True, day=str(date.today()))
        playing = await lobby.pair(rules=LONG | {"turn_seconds": 0})
        await playing[1].do("say", text="Good luck")
        await play_moves(playing, 6)
        await ben.socket.close()
        await ana.until(lambda view: "here" not in view["members"]["m2"])
        await old.stop()
    await old.start()
    async with Lobby(old.port) as lobby:
        before = await everything(old, lobby)
        await old.kill()
    new = await spawn(*flags, store=store_url)
    async with Lobby(new.port) as lobby:
        after = await everything(new, lobby)
    for ours, theirs in zip(after[0], before[0], strict=True):
        ours["may"] = [what for what in ours["may"] if what != "pause"]  # friends could not
        assert without_new(ours, theirs) == theirs
    for _, solo, *_ in (before[1], after[1]):  # the steps are the release's own, and not stored
        solo["ladder"] = [step["name"] for step in solo["ladder"]]
    assert without_new(after[1], before[1]) == before[1]
    (club, *_), (player, solo, push, *_) = after
    assert (club["chat"]["1"]["name"], len(club["recent"]), push["subscribed"]) == ("Cy", 1, True)
    assert (player["profile"]["stats"]["rounds"], solo["daily"]["tries"]) == (1, 1)


def without(view, *fields):
    return {field: value for field, value in view.items() if field not in fields}


async def test_what_a_newer_node_wrote_is_refused_unharmed(redis, next_one, spawn):
    old, new = (
        await spawn(*FAST, store=redis.url),
        await spawn(*FAST, store=redis.url, source=next_one),
    )
    async with Lobby(old.port) as there, Lobby(new.port) as here:
        ana = await there.create(rules={"target": 0})
        ben = await here.join(ana.table)
        assert await ana.closed() == 1013
        (key,) = await redis.tell("KEYS", f"*{ana.table}*:log")
        before = await redis.tell("XRANGE", key, "-", "+")
        answer = await (await there.connect()).ask("join", table=ana.table, token=ana.token)
        assert (answer["code"], "newer version" in answer["message"]) == ("unreadable", True)
        assert await redis.tell("XRANGE", key, "-", "+") == before
        ana = await here.rejoin(ana)
        await ana.do("start")
        await ben.until(lambda view: view["phase"] == "playing")
        result = await finish_round([ana, ben])
    status, _, body = await fetch(old.port, f"/api/replay/views?id={result['replay']}")
    assert (status, b"newer version" in body) == (503, True)


def test_todays_client_passes_over_what_it_does_not_know():
    json = Evening("Ana", "hard").deal(["r1 r2", "g1 g2"], top="r9").view("Ana")
    known = read_view(json)
    json["seats"]["1"] |= {"bot": "genius", "hat": "red"}
    json |= {"phase": "bidding", "can": ["draw", "bid"], "hand": ["r1", "p11"], "weather": "fine"}
    json["rules"]["fives"] = 2
    json |= {"hint": {"step": 1, "move": "bid", "why": "bluff"}}
    view = read_view(json)
    assert (view.phase, view.can, view.hand) == ("bidding", ("draw", "bid"), ("r1", "p11"))
    assert (view.rules, view.hint.why) == (known.rules, "bluff")
    assert view.seats["1"] == msgspec.structs.replace(known.seats["1"], bot="genius")


def test_the_package_can_be_run_as_the_command():
    command = [sys.executable, "-m", "four_colors", "schema"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert json.loads(ran.stdout) == json.loads(four_colors("schema").stdout)
