"""A rename, a ban and an erasure reach every place, on every store and across nodes."""

import asyncio
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from server import codes
from server.features.players import changes, places
from server.features.players.record import PlayerRecord
from server.features.replays.checking import check
from server.features.replays.reading import read_replay
from tests.support.released import SECOND_RELEASE
from tests.support.saved import token
from tests.support.sockets import (
    Lobby,
    eventually,
    fetch,
    play_to_the_end,
)

NAME, SECRET = "Quetzal", "open sesame"
HERS, BENS = token("Ana"), token("Ben")
SHORT = {"starting_hand": 3, "target": 0, "last_call": "off"}


async def ask(lobby, type, **fields):
    return await (await lobby.connect()).ask(type, **fields)


async def get(lobby, path="/api/player", secret=HERS):
    return json.loads((await fetch(lobby.port, path, headers=[f"X-Token: {secret}"]))[2])


async def club_match(lobby, members):
    await members[0].do("seat_all")
    await members[0].until(lambda view: "table" in view["members"]["m1"])
    code = members[0].view["members"]["m1"]["table"]
    players = [await lobby.join(code, token=member.token) for member in members]
    await play_to_the_end(players)
    await members[0].until(lambda view: not view["tables"])
    return players


async def an_evening(lobby):
    """She founds a club, plays a tournament, chats, is reported, and leaves a table behind."""
    await ask(lobby, "save_player", token=HERS, name=NAME, face=4)
    founding = {"title": f"{NAME}'s club", "name": NAME, "face": 4, "rules": SHORT}
    her = await lobby.enter("create_club", token=HERS, **founding)
    ben = await lobby.enter("join_club", club=her.club, name="Ben", token=BENS)
    await her.do("say", text="good luck")
    await ben.do("report", who="m1")
    await her.do("set_tournament", seatings=1)
    for _ in range(2):
        played = await club_match(lobby, [her, ben])
    left = await lobby.create("Ben", token=BENS, rules=SHORT)
    visit = await lobby.join(left.table, NAME, token=HERS, face=4)
    await visit.do("say", text="bye now")
    await visit.send("leave")
    await visit.closed()
    live = await lobby.create(NAME, token=HERS, face=4, rules={"starting_hand": 15})
    await lobby.join(live.table, "Ben", token=BENS)
    await live.do("start")
    return her.club, left.table, live.table, played[0].view["result"]["replay"]


async def all_that_is_stored(request, store_url):
    if "://" not in store_url:
        with closing(sqlite3.connect(store_url)) as db:
            bodies = [body for (body,) in db.execute("SELECT body FROM documents")]
        raw = [path.read_bytes() for path in Path(store_url).parent.glob("tables.db*")]
    else:
        redis, raw, bodies = request.getfixturevalue("redis"), [], []
        for key in await redis.tell("KEYS", "*"):
            if b":document:" in key:
                bodies.append(await redis.tell("HGET", key, "body"))
            elif key.endswith((b":log", b":inbox")):
                raw.append(repr(await redis.tell("XRANGE", key, "-", "+")).encode())
    packed = [body[body.index(b"x\x01") :] for body in bodies if b"\xa4file" in body]
    return b"".join([*raw, *bodies, *(zlib.decompressobj().decompress(one) for one in packed)])


async def assert_erased(lobby, club, left, live, replay):
    ben = await lobby.enter("join_club", club=club, token=BENS)
    assert (list(ben.view["members"]), ben.view["host"]) == (["m2"], "m2")
    assert len(ben.view["recent"]) == 2
    views = [ben.view, *[(await lobby.join(code, token=BENS)).view for code in (left, live)]]
    file = (await fetch(lobby.port, f"/api/replay?id={replay}"))[2]
    assert check(read_replay(file)).end
    overview = await ask(lobby, "operate", password=SECRET)
    assert overview["reports"][0]["chat"] == [["?", "good luck"]]
    assert NAME not in f"{views}{file}{overview}{await get(lobby, '/api/leaderboard')}"
    assert await get(lobby) == {"type": "player", "erased": True}


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_an_erased_name_is_in_no_view_route_or_store(nodes, store_url, request):
    evening = await an_evening(nodes[0])
    assert NAME.encode() in await all_that_is_stored(request, store_url)
    assert await ask(nodes[-1], "erase_player", token=HERS) == {"type": "player"}
    if "://" not in store_url:
        await nodes[0].service.node.store._tidy()  # as it does every few seconds
    assert NAME.encode() not in await all_that_is_stored(request, store_url)
    await assert_erased(nodes[0], *evening)
    for type, fields in [
        ("create", {"name": NAME}),
        ("join_club", {"club": evening[0], "name": NAME}),
        ("save_player", {"name": NAME}),
        ("listing", {"listed": False}),
        ("offer_player", {}),
    ]:
        assert (await ask(nodes[0], type, token=HERS, **fields))["code"] == "erased"


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_erasing_reaches_what_the_last_release_stored(store_url, releases, spawn, request):
    flags = ("--operator-password", SECRET, "--unlimited")
    old = await spawn(*flags, store=store_url, source=releases[SECOND_RELEASE])
    async with Lobby(old.port) as lobby:
        club, left, live, replay = await an_evening(lobby)
        await old.kill()
    new = await spawn(*flags, store=store_url)
    async with Lobby(new.port) as lobby:
        player = await get(lobby)
        assert (player["profile"]["name"], player["profile"]["stats"]["rounds"]) == (NAME, 2)
        assert player["clubs"] == [
            {"code": club, "title": f"{NAME}'s club", "here": 0, "unread": 0}
        ]
        assert live in [table["code"] for table in player["tables"]]
        await ask(lobby, "erase_player", token=HERS)
        await assert_erased(lobby, club, left, live, replay)
    await new.stop()
    assert NAME.encode() not in await all_that_is_stored(request, store_url)


@pytest.mark.parametrize("eraser", [token("Eve"), BENS], ids=["a new token", "an old player"])
async def test_an_erasure_does_not_reach_a_namesake_of_the_last_release(eraser, releases, spawn):
    old = await spawn("--unlimited", "--operator-password", SECRET, source=releases[SECOND_RELEASE])
    async with Lobby(old.port) as lobby:
        *_, replay = await an_evening(lobby)
        await old.kill()
    async with Lobby((await spawn("--unlimited")).port) as lobby:
        await ask(lobby, "save_player", token=eraser, name=NAME, face=4)
        await lobby.create(NAME, token=eraser, face=4)
        await ask(lobby, "erase_player", token=eraser)
        file = json.loads((await fetch(lobby.port, f"/api/replay?id={replay}"))[2])
    names = {player["name"] for player in file["players"] if player}
    assert names == {NAME, "?" if eraser == BENS else "Ben"}


async def test_an_erasure_that_was_only_begun_is_finished_by_any_node(nodes):
    evening, store = await an_evening(nodes[0]), nodes[0].service.node.store
    await changes.erase(store.documents, codes.hashed(HERS), "", store.now())
    async with asyncio.timeout(20):
        while (await store.documents.get(PlayerRecord, codes.hashed(HERS))).changes:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    await assert_erased(nodes[-1], *evening)


async def test_a_new_name_reaches_places_that_nobody_has_open(nodes):
    club, left, live, _ = await an_evening(nodes[0])
    await nodes[0].__aexit__()
    await eventually(lambda: not nodes[0].service.node.rooms)
    await ask(nodes[-1], "save_player", token=HERS, name="Zoë")
    ben = await nodes[0].enter("join_club", club=club, token=BENS)
    assert ben.view["members"]["m1"].items() >= {"name": "Zoë", "face": 4}.items()
    tables = [(await nodes[0].join(code, token=BENS)).view for code in (left, live)]
    assert NAME not in f"{ben.view | {'title': ''}}{tables}"


async def test_a_banned_host_is_out_everywhere_and_an_unban_restores_their_figures(nodes):
    club, _, live, _ = await an_evening(nodes[0])
    ben = await nodes[0].enter("join_club", club=club, token=BENS)
    standings, order = ben.view["standings"], {"password": SECRET, "subject": codes.hashed(HERS)}
    await ask(nodes[-1], "operate", action="ban", **order)
    await ben.until(lambda view: view["host"] == "m2")
    assert (list(ben.view["standings"]), list(ben.view["members"])) == (["m2"], ["m2"])
    assert ((await get(nodes[0]))["tables"], (await get(nodes[0]))["clubs"]) == ([], [])
    assert (await ask(nodes[0], "operate", action="ban", **order))["code"] == "already_banned"
    await ask(nodes[-1], "operate", action="unban", **order)
    await ben.until(lambda view: "m1" in view["members"])
    assert (ben.view["standings"], ben.view["host"]) == (standings, "m2")
    assert (await nodes[0].join(live, NAME, token=HERS)).view["queued"]


async def test_a_banned_player_can_erase_themselves_and_the_ban_stays(nodes):
    evening = await an_evening(nodes[0])
    await ask(nodes[0], "operate", password=SECRET, action="ban", subject=codes.hashed(HERS))
    await ask(nodes[-1], "erase_player", token=HERS)
    await assert_erased(nodes[0], *evening)
    assert len((await ask(nodes[0], "operate", password=SECRET))["banned"]) == 1


async def test_the_operator_is_told_when_nothing_was_done_and_can_dismiss_a_report(nodes):
    await an_evening(nodes[0])
    for action, subject, code in [
        ("close", "A" * 10, "no_table"),
        ("ban", "0" * 32, "no_player"),
        ("dismiss", "x", "no_report"),
    ]:
        answer = await ask(nodes[0], "operate", password=SECRET, action=action, subject=subject)
        assert answer["code"] == code
    (report,) = (await ask(nodes[0], "operate", password=SECRET))["reports"]
    assert (report["place"]["kind"], report["place"]["about"]) == ("club", f"{NAME}'s club")
    after = await ask(nodes[0], "operate", password=SECRET, action="dismiss", subject=report["id"])
    assert after["reports"] == []


async def test_someone_who_has_left_can_be_reported_by_their_line(nodes):
    _, left, *_ = await an_evening(nodes[0])
    ben = await nodes[0].join(left, token=BENS)
    await ben.do("report", who=ben.view["chat"]["1"]["who"])
    reports = (await ask(nodes[0], "operate", password=SECRET))["reports"]
    assert [one["about"]["id"] for one in reports if one["code"] == left] == [codes.hashed(HERS)]


async def test_two_devices_change_different_settings_and_neither_undoes_the_other(nodes):
    await ask(nodes[0], "save_player", token=HERS, name=NAME, face=4, change={"a": 1, "b": 1})
    await asyncio.gather(
        ask(nodes[0], "save_player", token=HERS, change={"a": 2}),
        ask(nodes[-1], "save_player", token=HERS, change={"b": None, "c": 3}, face=0),
    )
    profile = (await get(nodes[0]))["profile"]
    assert (profile["name"], profile["face"], profile["settings"]) == (NAME, 0, '{"a":2,"c":3}')


async def test_past_the_bound_on_clubs_the_refusal_says_so(serve, monkeypatch):
    monkeypatch.setattr(places, "MOST_CLUBS", 11)
    lobby = await serve()
    for number in range(11):
        await lobby.enter("create_club", title=str(number), name="Ana", token=HERS)
    other = await lobby.enter("create_club", title="Ben's", name="Ben")
    assert len((await get(lobby))["clubs"]) == 11
    for type, fields in [("create_club", {"title": "T"}), ("join_club", {"club": other.club})]:
        assert (await ask(lobby, type, name="Ana", token=HERS, **fields))["code"] == "club_limit"


async def test_the_cookie_gives_the_token_back_only_to_our_own_page_and_not_after_erasure(serve):
    lobby, route = await serve(), "/api/cookie/player"
    _, headers, body = await fetch(lobby.port, route, headers=["X-Cookie: set", f"X-Token: {HERS}"])
    pair, *flags = headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(flags)
    assert (headers["cache-control"], HERS.encode() in body) == ("no-store", False)
    held = [f"Cookie: other=1; {pair}", "X-Cookie: get"]
    assert json.loads((await fetch(lobby.port, route, headers=held))[2])["token"] == HERS
    assert (await fetch(lobby.port, route, headers=held[:1]))[0] == 400
    await ask(lobby, "erase_player", token=HERS)
    _, headers, body = await fetch(lobby.port, route, headers=held)
    assert json.loads(body) == {"type": "player", "erased": True}
    assert "Max-Age=0;" in headers["set-cookie"]


@pytest.mark.parametrize("in_club", [False, True])
async def test_vouching_gives_one_place_even_when_it_is_locked(nodes, in_club):
    club, _, live, _ = await an_evening(nodes[0])
    join = {"type": "join_club", "club": club} if in_club else {"type": "join", "table": live}
    her = await nodes[0].enter(**join, token=HERS)
    await her.do("lock", locked=True)
    await nodes[0].__aexit__()
    await eventually(lambda: not nodes[0].service.node.rooms)
    ben, new = await nodes[0].enter(**join, token=BENS), {"token": token("New"), "name": "quetzal"}
    assert (await ask(nodes[-1], **join, **new, unless_away=True))["code"] == "name_away"
    asking = {"code": club if in_club else live, **new}
    for agree, state in [(False, "none"), (True, "yours")]:
        waiting = await ask(nodes[-1], "reclaim", **asking)
        assert (waiting["state"], waiting["vouchers"]) == ("waiting", 1)
        await ben.until(lambda view: view.get("requests"))
        await ben.do("give_seat", who=next(iter(ben.view["requests"])), agree=agree)
        assert (await ask(nodes[-1], "reclaim", **asking, action="check"))["state"] == state
    back = await nodes[-1].enter(**join, token=new["token"], resume=True)
    assert (back.view["you"], back.view.get("hand")) == (her.view["you"], her.view.get("hand"))
    own = await get(nodes[0], secret=new["token"])
    assert ("profile" in own, len(own["tables"]) + len(own["clubs"])) == (False, 1)
    if in_club:
        assert await back.refused("delete_club") == "not_allowed"
        assert (await nodes[0].enter(**join, token=HERS, resume=True)).view["you"] == "m1"
        await back.closed()
        assert back.heard[-1] == {"type": "bye", "why": "moved"}


async def test_only_someone_who_is_waiting_learns_how_many_could_vouch(serve):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="T", name="Ana")
    await (await lobby.enter("join_club", club=ana.club, name="Ben")).socket.close()
    await ana.until(lambda view: len(view["members"]) == 2 and "here" not in view["members"]["m2"])
    table = await lobby.create("Ana")

    async def reclaim(code, action):
        return await ask(lobby, "reclaim", code=code, name="Ben", token=BENS, action=action)

    nothing = {"type": "reclaiming", "state": "none"}
    for code in (ana.club, table.table):
        assert await reclaim(code, "check") == await reclaim(code, "withdraw") == nothing
    assert (await reclaim(ana.club, "ask"))["vouchers"] == 1
    await ana.do("new_link")
    assert await reclaim(ana.club, "withdraw") == nothing
    await ana.until(lambda view: "requests" not in view)
    for action in ("ask", "check", "withdraw"):
        assert (await reclaim(ana.club, action))["code"] == "no_club"


async def test_a_replaced_link_and_an_unknown_club_get_the_same_answer(serve):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="T", name="Ana")
    await ana.do("new_link")
    answers = [
        await ask(lobby, type, name="Ben", token=BENS, **{field: code})
        for code in (ana.club, "A" * 16)
        for type, field in (("join_club", "club"), ("reclaim", "code"))
    ]
    assert answers[0]["code"] == "no_club"
    assert answers == [answers[0]] * 4


async def test_the_host_can_start_a_match_without_whoever_is_away(serve):
    lobby = await serve()
    ana = await lobby.create()
    ben = await lobby.join(ana.table)
    await ben.socket.close()
    await ana.until(lambda view: view["seats"].get("1", {}).get("away"))
    await ana.do("start", fill=True, without_absent=True)
    assert [seat.get("bot") for seat in ana.view["seats"].values()] == [None, *["normal"] * 3]
    assert (await lobby.rejoin(ben)).view["queued"]


async def test_people_who_leave_an_open_tables_lobby_free_their_places(serve):
    lobby = await serve(open_tables=True)
    first = await lobby.enter("find_table", name="Ana")
    for way in ("leave", "close", "leave", "close"):
        other = await lobby.enter("find_table", name="Ben")
        assert other.table == first.table
        await first.sync()
        await (other.send("leave") if way == "leave" else other.socket.close())
        await first.until(lambda view: sum("away" not in s for s in view["seats"].values()) == 1)
    others = [await lobby.enter("find_table", name=name) for name in "CDE"]
    assert {other.table for other in others} == {first.table}
    await first.until(lambda view: view["phase"] == "playing")
    assert not any("away" in seat or "bot" in seat for seat in first.view["seats"].values())


async def test_nobody_is_listed_without_a_name_of_their_own(serve):
    lobby = await serve()
    await ask(lobby, "save_player", token=HERS, face=1)
    await play_to_the_end(await lobby.pair(name="Player", token=HERS, rules=SHORT))
    board = await get(lobby, "/api/leaderboard")
    assert ([row["name"] for row in board["rows"]], board["needs_name"]) == (["Ben"], True)
    await ask(lobby, "save_player", token=HERS, name=NAME)
    assert (await get(lobby, "/api/leaderboard"))["you"]["name"] == NAME


@pytest.mark.parametrize("in_club", [False, True])
async def test_a_ban_withdraws_a_request_to_be_vouched_for(serve, in_club):
    lobby = await serve(operator_password=SECRET)
    ana = await lobby.enter(
        **{"type": "create_club", "title": "T"} if in_club else {"type": "create"}, name="Ana"
    )
    join = (
        {"type": "join_club", "club": ana.club} if in_club else {"type": "join", "table": ana.table}
    )
    await (await lobby.enter(**join, name="Ben")).socket.close()
    await ana.until(
        lambda view: "Ben" in str(view) and str(view).count("'here'") + ("away" in str(view)) == 1
    )
    await ask(lobby, "reclaim", code=ana.club or ana.table, name="Ben", token=BENS)
    await ana.until(lambda view: view.get("requests"))
    await ask(lobby, "operate", password=SECRET, action="ban", subject=codes.hashed(BENS))
    await ana.until(lambda view: "requests" not in view)
    assert "give_seat" not in ana.view["may"]
