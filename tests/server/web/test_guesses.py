"""A guess is held before its code is looked up, and is spent only if the code is wrong."""

import asyncio
import time

import pytest

from server import codes
from tests.support.saved import token
from tests.support.sockets import fetch

AT_ONCE = 30
GUY = {"name": "Guy", "token": token("Guy")}
WRONG = {
    "join": {"table": "A" * codes.TABLE_CODE_LENGTH, **GUY},
    "join_club": {"club": "A" * codes.CLUB_CODE_LENGTH, **GUY},
    "claim_player": {"code": "A" * codes.PLAYER_CODE_LENGTH},
    "claim_screen": {"code": "A" * codes.SCREEN_CODE_LENGTH},
    "reclaim": {"code": "A" * codes.TABLE_CODE_LENGTH, "action": "check", **GUY},
}


async def at_once(lobby, commands):
    sockets = [await lobby.connect() for _ in commands]
    asking = (one.ask(type, **rest) for one, (type, rest) in zip(sockets, commands, strict=True))
    return [answer.get("code", answer["type"]) for answer in await asyncio.gather(*asking)]


@pytest.mark.parametrize("command", WRONG)
async def test_of_many_codes_sent_at_once_only_the_allowance_is_answered(limited, redis, command):
    lobby = await limited(store=redis.url, wrong_codes_per_hour=2)
    answers = await at_once(lobby, [(command, WRONG[command])] * AT_ONCE)
    assert answers.count("too_many_guesses") == AT_ONCE - 2
    assert not lobby.service.gate.quotas["127.0.0.1"].wrong_codes.seconds_until(0) > 0


@pytest.mark.parametrize("kind", ["table", "club", "player"])
async def test_a_right_code_among_wrong_ones_gets_nobody_in_past_the_allowance(
    limited, redis, kind
):
    lobby = await limited(store=redis.url, wrong_codes_per_hour=1)
    club = await lobby.enter("create_club", title="T", name="Ana")
    command, right = {
        "table": ("join", {"table": (await lobby.create()).table}),
        "club": ("join_club", {"club": club.club}),
        "player": (
            "claim_player",
            {"code": (await club.ask("offer_player", token=club.token))["code"]},
        ),
    }[kind]
    guesses = [(command, WRONG[command])] * AT_ONCE + [(command, WRONG[command] | right)]
    assert (await at_once(lobby, guesses))[-1] == "too_many_guesses"


async def test_a_class_that_joins_at_once_needs_only_one_guess_and_keeps_it(limited, redis):
    lobby = await limited(store=redis.url, wrong_codes_per_hour=1)
    club = (await lobby.enter("create_club", title="T", name="Teacher")).club
    pupils = [("join_club", {"club": club, "name": f"Pupil {number}"}) for number in range(63)]
    assert await at_once(lobby, pupils) == ["welcome"] * 63
    assert await at_once(lobby, [("join", WRONG["join"])]) == ["no_table"]


async def test_asking_for_a_calendar_is_a_guess_at_a_clubs_code(limited, redis):
    lobby = await limited(store=redis.url, wrong_codes_per_hour=2)
    host = await lobby.enter("create_club", title="T", name="Ana")
    await host.do("set_next_game", at=round(time.time() + 86_400) * 1000)

    async def statuses(code, times):
        asking = (fetch(lobby.port, f"/api/calendar?club={code}") for _ in range(times))
        return sorted(status for status, *_ in await asyncio.gather(*asking))

    assert await statuses(host.club, 3) == [200] * 3
    assert await statuses(WRONG["join_club"]["club"], 5) == [404, 404, 429, 429, 429]
    assert await statuses(host.club, 1) == [429]


async def test_passwords_sent_at_once_are_counted_one_by_one(limited, redis):
    lobby = await limited(store=redis.url, operator_password="secret!")
    answers = await at_once(lobby, [("operate", {"password": "wrong"})] * AT_ONCE)
    assert answers.count("wrong_password") == 10
