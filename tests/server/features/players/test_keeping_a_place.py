"""Nobody takes another's place, or stays where they were put out: through real sockets."""

import asyncio

import pytest

from server import codes
from tests.server.features.players.test_everywhere import BENS, HERS, SECRET, ask, get
from tests.support.saved import token
from tests.support.sockets import PATIENCE

EVES = token("Eve")


async def hang_up(socket, watcher, is_away):
    await socket.socket.close()
    await watcher.until(is_away)


async def television(lobby, sponsor):
    await sponsor.send("offer_screen")
    (offer,) = [one for one in await sponsor.sync() if one["type"] == "move_code"]
    screen = await ask(lobby, "claim_screen", code=offer["code"])
    if "club" in screen:
        return {
            "type": "join_club",
            "club": screen["club"],
            "token": screen["token"],
            "watch": True,
        }
    return {"type": "join", "table": screen["table"], "token": screen["token"], "screen": True}


async def test_a_newcomer_with_two_tokens_cannot_become_the_absent_host(nodes):
    ana = await nodes[0].enter("create_club", title="T", name="Ana", token=HERS)
    await ana.socket.close()
    async with asyncio.timeout(PATIENCE):
        while (await get(nodes[-1]))["clubs"][0]["here"]:
            pass
    eve = await nodes[-1].enter("join_club", club=ana.club, name="Eve")
    waiting = await ask(nodes[0], "reclaim", code=ana.club, name="Ana", token=EVES)
    await eve.until(lambda view: view.get("requests"))
    assert (waiting["state"], waiting.get("vouchers", 0)) == ("waiting", 0)
    assert await eve.refused("give_seat", who=next(iter(eve.view["requests"]))) == "cannot_vouch"


async def test_the_first_token_finds_its_seat_from_home_and_takes_it_back(nodes):
    ana = await nodes[0].create(token=HERS)
    ben = await nodes[0].join(ana.table, token=BENS)
    await ana.do("lock", locked=True)
    await ana.do("start")
    await ben.sync()
    await hang_up(ben, ana, lambda view: view["seats"]["1"].get("away"))
    await ask(nodes[-1], "reclaim", code=ana.table, name="Ben", token=EVES)
    await ana.until(lambda view: view.get("to_answer"))
    await ana.do("give_seat", who=ana.view["to_answer"][0])
    eve = await nodes[0].join(ana.table, token=EVES, resume=True)
    assert [table["code"] for table in (await get(nodes[0], secret=BENS))["tables"]] == [ana.table]
    back = await nodes[-1].join(ana.table, token=BENS, resume=True)
    assert (back.view["hand"], back.view["unranked"]) == (ben.view["hand"], True)
    await eve.closed()
    assert eve.heard[-1] == {"type": "bye", "why": "moved"}
    assert not (await get(nodes[0], secret=EVES))["tables"]


@pytest.mark.parametrize("how", ["removed", "banned", "erased"])
@pytest.mark.parametrize("kind", ["table", "club"])
async def test_a_television_closes_with_whoever_set_it_up(serve, kind, how):
    lobby = await serve(operator_password=SECRET)
    if kind == "club":
        ana = await lobby.enter("create_club", title="T", name="Ana")
        ben = await lobby.enter("join_club", club=ana.club, name="Ben", token=BENS)
    else:
        ana = await lobby.create()
        ben = await lobby.join(ana.table, token=BENS)
    await ana.do("lock", locked=True)
    his, hers = await television(lobby, ben), await television(lobby, ana)
    his_screen, her_screen = await lobby.enter(**his), await lobby.enter(**hers)
    if how == "removed":
        await ana.do("remove", who=ben.view.get("me") or ben.view["you"])
        await ana.do("lock", locked=False)
    elif how == "banned":
        await ask(lobby, "operate", password=SECRET, action="ban", subject=codes.hashed(BENS))
    else:
        await ask(lobby, "erase_player", token=BENS)
    await his_screen.closed()
    assert his_screen.heard[-1] == {"type": "bye", "why": "removed"}
    assert (await ask(lobby, **his))["code"] == ("removed" if how == "removed" else "door_locked")
    await her_screen.sync()


async def test_a_split_keeps_the_lock_the_real_host_and_the_watchers_as_they_were(serve):
    lobby = await serve()
    ana = await lobby.create(token=HERS)
    others = [await lobby.join(ana.table, f"Friend {number}") for number in range(7)]
    watcher = await lobby.join(ana.table, "Gran", watch=True)
    screen = await television(lobby, ana)
    await lobby.enter(**screen)
    for command in ({"type": "lock", "locked": True}, {"type": "take_turns", "on": True}):
        await ana.do(**command)
    for type in ("start", "finish", "start"):
        await ana.do(type)
    for other in others:
        await other.sync()
    (acting,) = [other for other in others if "split" in other.view["may"]]
    await acting.do("split", title="T")
    await watcher.until(lambda view: view.get("split"))
    club = watcher.view["new_club"]
    for secret in (watcher.token, None):
        assert (await ask(lobby, "join_club", club=club, name="G", token=secret))[
            "code"
        ] == "door_locked"
    for secret in (watcher.token, screen["token"]):
        view = (await lobby.enter("join_club", club=club, token=secret, watch=True)).view
        assert (len(view["members"]), view["members"][view["host"]]["name"]) == (8, "Ana")
