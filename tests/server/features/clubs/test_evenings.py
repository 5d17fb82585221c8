"""Time limits, the sweeper, splitting and televisions, on every store and across nodes."""

import asyncio
import json

import pytest

from server.features.upkeep import expiry
from server.game.table.summary import TableSummary
from server.store.errors import StoreDown
from tests.server.features.players.test_everywhere import SHORT, ask, club_match
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import everyone_moves, fetch


@pytest.fixture
async def nodes(serve, store_url):
    return [await serve(store=store_url) for _ in range(2 if "://" in store_url else 1)]


async def test_a_match_that_nobody_has_open_ends_once_when_its_time_is_up(nodes):
    store = nodes[0].service.node.store
    await ask(nodes[0], "save_player", token=token("Ben"), name="Ben")
    evening = evening_of("Ana", "Ben", match_seconds=30).deal(["r9", "b1"]).under_way()
    evening.now = store.now()  # so the server has been running since they went
    evening.drop(*(who.player for who in evening.table.people.values()))
    await save(evening, store)
    await store.documents.write(
        TableSummary.of(evening.table, 0, evening.table.ends_at).saved_as(CODE)
    )
    async with asyncio.timeout(20):
        while (await store.documents.get(TableSummary, CODE)).due:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    stats = (await ask(nodes[-1], "save_player", token=token("Ben")))["profile"]["stats"]
    assert (stats["rounds"], stats["matches"]) == (1, 1)
    assert await store.documents.lowest("tables-due", 1) == []


async def test_a_clubs_host_finishes_every_table_and_each_match_counts(nodes):
    host = await nodes[0].enter("create_club", title="T", name="A")
    members = [host, *[await nodes[-1].enter("join_club", club=host.club, name=n) for n in "BCDE"]]
    await host.do("seat_all")
    await host.until(lambda view: len(view["tables"]) == 2)
    tables = {}
    for member in members:
        code = host.view["members"][member.view["you"]]["table"]
        tables.setdefault(code, []).append(await nodes[0].join(code, token=member.token))
    for seats in tables.values():
        await everyone_moves(seats)
    assert await members[1].refused("finish") == "not_host"
    await host.do("finish")
    await host.until(lambda view: not view["tables"])
    assert [row["matches"] for row in host.view["standings"].values()] == [1] * 5


async def test_a_split_deals_six_people_in_at_two_tables_and_the_old_link_leads_there(nodes):
    host = await nodes[0].create("A")
    assert await host.refused("split", title="Family") == "too_few"
    people = [host, *[await nodes[-1].join(host.table, name) for name in "BCDEF"]]
    await host.do("start")
    await host.do("split", title="Family")
    await people[-1].until(lambda view: view.get("split"))
    late = await nodes[0].join(host.table, "G", watch=True)
    assert late.view["new_club"] == people[-1].view["new_club"]
    club = await nodes[-1].enter("join_club", club=late.view["new_club"], token=people[-1].token)
    await club.until(lambda view: len(view["tables"]) == 2)
    assert [(len(t["sitters"]), t["round"]) for t in club.view["tables"].values()] == [(3, 1)] * 2


@pytest.mark.parametrize("command", ["split", "make_club"])
async def test_a_table_that_was_never_told_of_its_club_finds_the_same_one(
    nodes, monkeypatch, command
):
    host = await nodes[0].create("A")
    for name in "BCDE":
        await nodes[0].join(host.table, name)
    store = nodes[0].service.node.store
    append = store.append

    async def failing(write):
        if b"club_founded" in write.entry:
            raise StoreDown("the disk is full")
        return await append(write)

    with monkeypatch.context() as patch:
        patch.setattr(store, "append", failing)
        assert await host.refused(command, title="Family") == "store_down"
    again = await nodes[-1].rejoin(host)
    await again.do(command, title="Family")
    _, _, body = await fetch(nodes[0].port, "/api/player", headers=[f"X-Token: {host.token}"])
    assert [club["code"] for club in json.loads(body)["clubs"]] == [again.view["new_club"]]


@pytest.mark.parametrize("in_club", [False, True])
async def test_a_short_code_puts_a_locked_place_on_a_television_that_can_come_back(nodes, in_club):
    if in_club:
        host = await nodes[0].enter("create_club", title="T", name="Ana")
    else:
        host = await nodes[0].create(bots=["easy"])
    await host.do("lock", locked=True)
    (offer,) = (answer for answer in await host.do("offer_screen") if answer["type"] == "move_code")
    screen = await ask(nodes[-1], "claim_screen", code=offer["code"].lower())
    assert (await ask(nodes[-1], "claim_screen", code=offer["code"]))["code"] == "bad_move_code"
    join = {"type": "join", "table": host.table, "screen": True}
    join = {"type": "join_club", "club": host.club, "watch": True} if in_club else join
    assert screen.get("club") or screen["table"] == host.table
    for _ in range(2):
        tv = await nodes[-1].enter(**join, token=screen["token"])
        assert not {"you", "hand", "guests"} & tv.view.keys()
        assert tv.view.get("may") == (None if in_club else ["invite"])
        assert await tv.refused("say", text="hi") in ("not_seated", "not_member")
        await tv.socket.close()
    assert (await ask(nodes[0], **join))["code"] == "door_locked"


async def test_a_clubs_replay_lasts_for_as_long_as_the_club_lists_it(nodes):
    lobby = nodes[0]
    host = await lobby.enter("create_club", title="T", name="Ana", rules=SHORT)
    await club_match(lobby, [host, await lobby.enter("join_club", club=host.club, name="Ben")])
    path = f"/api/replay?id={host.view['recent']['1']['replays'][0]}"
    store, settings = lobby.service.node.store, lobby.service.settings
    await fetch(lobby.port, "/api/player")  # the round is counted
    await expiry.sweep(store, settings, store.now() + 8 * 86_400_000)
    assert (await fetch(lobby.port, path))[0] == 200
    await host.send("delete_club")
    await host.closed()
    await expiry.sweep(store, settings, store.now() + 10 * 86_400_000)
    assert (await fetch(lobby.port, path))[0] == 404
