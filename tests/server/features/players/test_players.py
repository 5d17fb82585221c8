import json

import pytest

from server import codes
from server.features.players import devices
from server.features.players.earnings import RECENT_ROUNDS
from server.features.players.record import PlayerRecord
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import fetch

ANA = token("Ana")


@pytest.fixture
async def server(serve, store_url):
    return await serve(store=store_url)


async def get(server, path, secret=ANA):
    return json.loads((await fetch(server.port, path, headers=[f"X-Token: {secret}"]))[2])


async def ask(server, type, **fields):
    return await (await server.connect()).ask(type, **fields)


async def save_ana(server, **changes):
    return await ask(server, "save_player", **{"token": ANA, "name": "Ana", "face": 4} | changes)


async def play_a_round(server, winner, target=250):
    code = codes.new_code()
    hands = ["r1", "b9 W"] if winner == "Ana" else ["b9", "r1"]
    evening = evening_of("Ana", "Ben", target=target).deal(hands, lead=int(winner == "Ben"))
    await save(evening.under_way(), server.service.node.store, code)
    await (await server.join(code, token=token(winner))).move()


async def test_rounds_count_whether_or_not_the_player_is_connected(server):
    await save_ana(server, stats={"rounds": 2, "wins": 2, "streak": 2, "best_streak": 2, "best": 9})
    for winner, target in [("Ana", 250), ("Ana", 0), ("Ben", 0), ("Ana", 250)]:
        await play_a_round(server, winner, target)
    profile = (await save_ana(server, stats={"rounds": 99}))["profile"]
    assert list(profile["stats"].values()) == [6, 5, 1, 59, 1, 4]
    assert [round["points"] for round in profile["recent"]] == [59, 0, 59, 59]
    assert (await save_ana(server, reset_stats=True))["profile"]["stats"]["rounds"] == 0
    assert "profile" not in await get(server, "/api/player", token("Ben"))


async def test_only_the_latest_rounds_are_listed(server):
    await save_ana(server)
    for _ in range(RECENT_ROUNDS + 2):
        await play_a_round(server, "Ana")
    assert len((await get(server, "/api/player"))["profile"]["recent"]) == RECENT_ROUNDS


async def test_the_board_follows_a_change_of_name_and_face(server):
    await play_a_round(server, "Ana")
    await save_ana(server, name=" Zoë\u202e", face=0)
    for _ in range(2):
        you = (await get(server, "/api/leaderboard"))["you"]
        assert (you["name"], you["face"]) == ("Zoë", 0)
        await play_a_round(server, "Ana")


async def test_a_code_hands_over_the_player_once_and_the_store_never_holds_the_token(server):
    await save_ana(server, change={"muted": True})
    code = (await ask(server, "offer_player", token=ANA))["code"]
    (stored,) = await server.service.node.store.documents.read("offer", [codes.hashed(code)])
    assert ANA.encode() not in stored
    claimed = await ask(server, "claim_player", code=f"{code[:5]} {code[5:]}".lower())
    assert (claimed["token"], claimed["profile"]["settings"]) == (ANA, '{"muted":true}')
    assert (await ask(server, "claim_player", code=code))["code"] == "bad_move_code"


async def test_free_text_settings_of_an_earlier_release_stay_until_one_is_changed(server):
    stored = PlayerRecord(1, face=1, settings="not JSON").saved_as(codes.hashed(ANA))
    await server.service.node.store.documents.write(stored)
    assert (await save_ana(server))["profile"]["settings"] == "not JSON"
    assert (await save_ana(server, change={"a": 1}))["profile"]["settings"] == '{"a":1}'


async def test_a_code_that_is_out_of_date_is_refused(server):
    store = server.service.node.store
    code = await devices.offer(store.documents, ANA, store.now() - 1000)
    assert (await ask(server, "claim_player", code=code))["code"] == "bad_move_code"


async def test_an_address_can_store_only_so_many_new_players_and_guess_only_so_often(serve):
    server = await serve(unlimited=False, tables_per_hour=2, wrong_codes_per_hour=1)
    answers = [await save_ana(server, token=token(name)) for name in ("A", "B", "A", "C")]
    assert [answer.get("code") for answer in answers] == [None, None, None, "too_many_requests"]
    assert (await save_ana(server, token="weak"))["code"] == "bad_message"
    guesses = [(await ask(server, "claim_player", code="A" * 15))["code"] for _ in range(2)]
    assert guesses == ["bad_move_code", "too_many_guesses"]


async def test_someone_removed_while_offline_is_told_so(serve):
    server = await serve()
    await save(evening_of("Ana", "Ben"), server.service.node.store)
    await (await server.join(CODE, token=ANA)).do("remove", seat=1)
    assert (await ask(server, "join", table=CODE, token=token("Ben"), resume=True))[
        "code"
    ] == "removed"
