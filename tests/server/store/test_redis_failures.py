"""Lost replies, lost data and missing rights."""

import json

import pytest

from server.features.operator import actions
from tests.support.rounds import credit
from tests.support.saved import token
from tests.support.sockets import fetch
from tools.relay import Relay


@pytest.fixture
async def relay(redis):
    async with Relay(redis.port) as relay:
        yield relay


async def test_whatever_loses_its_reply_happens_once(relay, serve):
    lobby = await serve(store=f"redis://127.0.0.1:{relay.port}", operator_password="secret!")
    socket, store = await lobby.connect(), lobby.service.node.store
    code = (await socket.ask("offer_player", token=token("Ana")))["code"]

    async def with_a_lost_reply(work):
        relay.lose_reply_to, relay.replies_to_lose = b":done:", 1
        answer = await work
        assert not relay.replies_to_lose
        return answer

    assert (await with_a_lost_reply(socket.ask("claim_player", code=code)))["token"] == token("Ana")
    await with_a_lost_reply(actions.act(store, "notice", "Hello"))
    assert len(await store.posts("orders")) == 1
    assert "Season 2" in await with_a_lost_reply(actions.act(store, "new_season", ""))
    await with_a_lost_reply(credit(store, ("a", "Ana", 9), ("b", "Ben", 0)))
    board = json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])
    assert (board["season"], board["rows"][0]["points"]) == (2, 9)


async def test_orders_are_carried_out_after_redis_has_lost_the_latest(redis, serve):
    lobby = await serve(store=redis.url)
    ana, store = await lobby.create(), lobby.service.node.store
    for text in ("one", "two", "three"):
        await actions.act(store, "notice", text)
        assert (await ana.hear())["text"] == text
    await redis.tell("DEL", "four-colors:topic:orders")
    await redis.tell("XADD", "four-colors:topic:orders", "1-0", "body", "not an order")
    await redis.tell("XADD", "four-colors:topic:orders", "2-0", "body", ORDER)
    assert (await ana.hear())["text"] == "four"


ORDER = '{"v": 1, "at": 99999999999, "action": "notice", "subject": "four"}'


@pytest.mark.parametrize("denied", ["-@stream", "-xadd", "-del", "-hset", "-evalsha"])
async def test_it_is_ready_only_if_a_move_could_be_saved(redis, serve, denied):
    await redis.tell("ACL", "SETUSER", "cards", "on", ">word", "~*", "&*", "+@all", denied)
    lobby = await serve(store=redis.url.replace("//", "//cards:word@"))
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    await redis.tell("ACL", "SETUSER", "cards", "+@all")
    assert (await fetch(lobby.port, "/readyz"))[0] == 200
    assert not await redis.tell("KEYS", "*probe*")


async def test_the_board_still_opens_whichever_key_is_evicted(redis, serve):
    lobby = await serve(store=redis.url)
    await credit(lobby.service.node.store, ("a", "Ana", 9), ("b", "Ben", 0))
    for key in sorted(
        await redis.tell("KEYS", "*:index:board*") + await redis.tell("KEYS", "*:player:*")
    ):
        await redis.tell("DEL", key)
        for query in ("by=wins&period=week", "by=points"):
            path, headers = f"/api/leaderboard?{query}", [f"X-Token: {token('a')}"]
            assert (await fetch(lobby.port, path, headers=headers))[0] == 200
