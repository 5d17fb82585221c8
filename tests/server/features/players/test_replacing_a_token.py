"""A token that may have leaked is replaced, on every store and across nodes."""

import json

from server import codes
from server.features.players import tokens
from server.features.players.subscriptions import Subscriptions
from tests.server.features.players.test_everywhere import HERS, NAME, an_evening, ask, get
from tests.support.saved import token
from tests.support.sockets import fetch

NEW = token("New")


async def test_the_new_token_is_the_same_player_and_the_old_one_is_nobody(nodes):
    club, _, live, _ = await an_evening(nodes[0])
    before = await get(nodes[0])
    offer = await ask(nodes[0], "offer_player", token=HERS)
    new = (await ask(nodes[-1], "replace_token", token=HERS))["token"]
    after = await get(nodes[0], secret=new)
    assert after["profile"] == before["profile"]
    now, then = ({t["code"]: t | {"used": 0} for t in one["tables"]} for one in (after, before))
    assert now == then
    assert (await get(nodes[0], "/api/leaderboard?games=all", new))["you"]["name"] == NAME
    back = await nodes[0].enter("join_club", club=club, token=new, resume=True)
    assert (back.view["you"], back.view["host"], back.token) == ("m1", "m1", new)
    assert (await back.ask("offer_screen"))["type"] in ("patch", "move_code")
    assert (await nodes[-1].join(live, token=new, resume=True)).view["hand"]

    assert await get(nodes[0]) == {"type": "player", "replaced": True}
    assert "you" not in await get(nodes[0], "/api/leaderboard?games=all")
    for type, fields in {
        "create": {"name": NAME},
        "join": {"table": live},
        "join_club": {"club": club},
        "reclaim": {"code": club, "name": "Ben"},
        "save_player": {"name": "Thief"},
        "listing": {"listed": False},
        "claim_player": {"code": offer["code"]},
        **{
            type: {}
            for type in ("offer_player", "erase_player", "replace_token", "unsubscribe_push")
        },
    }.items():
        assert (await ask(nodes[-1], type, token=HERS, **fields))["code"] == "replaced", type


async def test_the_old_tokens_sockets_and_subscriptions_are_dropped(nodes):
    first, last = nodes[0], nodes[-1]
    thief = await first.create(NAME, token=HERS)
    club = await first.enter("create_club", title="T", name=NAME, token=HERS)
    screen = await first.enter("join_club", club=club.club, watch=True, token=HERS)
    ben, own = await first.join(thief.table), await last.rejoin(thief)
    documents, player = first.service.node.store.documents, codes.hashed(HERS)
    await documents.write(Subscriptions(()).saved_as(player))
    await own.send("replace_token", token=HERS)
    for socket in (thief, club, screen, own):
        assert (await socket.closed(), socket.heard[-1]["code"]) == (1008, "replaced")
    assert await documents.get(Subscriptions, player) is None
    await ben.until(lambda view: view["seats"]["0"].get("away"))

    second = await first.join(thief.table, token=own.heard[-2]["token"])
    third = (await ask(last, "replace_token", token=second.token))["token"]
    assert (await second.closed(), second.heard[-1]["code"]) == (1008, "replaced")
    back = await first.join(thief.table, token=third)
    await ask(last, "save_player", token=third, name="Ana")
    await back.until(lambda view: view["seats"]["0"]["name"] == "Ana")


async def test_a_replacement_that_a_kill_cut_short_is_finished(serve):
    lobby = await serve()
    thief = await lobby.create(token=HERS)
    await tokens.replace(lobby.service.node.store.documents, HERS, NEW, "", 0)
    assert (await thief.closed(), thief.heard[-1]["code"]) == (1008, "replaced")


async def test_a_lost_answer_can_be_asked_for_again_only_by_whoever_chose_the_new_token(serve):
    lobby = await serve()
    for _ in range(2):
        assert (await ask(lobby, "replace_token", token=HERS, new_token=NEW))["token"] == NEW
    guess = await ask(lobby, "replace_token", token=HERS, new_token=token("Other"))
    assert guess["code"] == "replaced"


async def test_a_token_that_is_in_use_cannot_be_the_new_one(serve):
    lobby = await serve()
    await lobby.create("Ben", token=token("Ben"))
    await ask(lobby, "replace_token", token=HERS, new_token=NEW)
    for used in (token("Ben"), HERS, NEW, "short"):
        answer = await ask(lobby, "replace_token", token=NEW, new_token=used)
        assert answer["code"] == "bad_message"


async def test_the_cookie_of_a_replaced_token_is_cleared_and_an_erasure_reaches_the_player(serve):
    async def cookie(secret):
        headers = ["X-Cookie: get", f"Cookie: four-colors{lobby.port}={secret}"]
        _, found, body = await fetch(lobby.port, "/api/cookie/player", headers=headers)
        return json.loads(body), "Max-Age=0;" in found["set-cookie"]

    lobby = await serve()
    ana = await lobby.create(token=HERS)
    ben = await lobby.join(ana.table)
    await ask(lobby, "replace_token", token=HERS, new_token=NEW)
    assert await cookie(HERS) == ({"type": "player", "replaced": True}, True)
    assert await cookie(NEW) == ({"type": "player", "token": NEW}, False)
    await ask(lobby, "erase_player", token=NEW)
    await ben.until(lambda view: "0" not in view["seats"])
    assert await cookie(NEW) == ({"type": "player", "erased": True}, True)
