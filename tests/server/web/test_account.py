"""One address is charged for what it makes the store write, and the process hold and do."""

import asyncio
import socket

import pytest

from server.features.players.updates import Updates
from server.features.replays import commands as replay_upload
from server.settings.values import networks
from server.web.limits import account
from server.web.limits.account import MEGABYTE
from tests.support.saved import token
from tests.support.sockets import eventually, play_moves

ELSEWHERE = {"additional_headers": {"X-Forwarded-For": "192.0.2.7"}}
BEHIND_A_PROXY = {"trusted_proxies": networks("127.0.0.1")}
LONG_NAME = ("\U0001d11e" + "\U0001d167" * 8) * 20


def account_of(lobby):
    return lobby.service.gate.quotas["127.0.0.1"].account


def spend_down_to(lobby, seconds_of_debt):
    writes = account_of(lobby).writes
    while writes.seconds_until(0) < seconds_of_debt:
        writes.charge(1000)


async def change_face_until_refused(member):
    for face in range(150):
        await member.send("rename", face=face % 2)
        if codes := [one["code"] for one in await member.sync() if one["type"] == "error"]:
            return codes[0]
    return None


async def test_members_who_keep_rewriting_a_club_are_refused_and_games_go_on(limited, tmp_path):
    allowance, path = 8, tmp_path / "tables.db"
    limits = {"write_mb_per_minute": allowance, "messages_per_second": 1000}
    lobby = await limited(store=str(path), **limits, **BEHIND_A_PROXY)
    players = await lobby.pair()
    members = [await lobby.enter("create_club", title="T", name=LONG_NAME)]
    for _ in range(30):
        members.append(await lobby.enter("join_club", club=members[0].club, name=LONG_NAME))
        await members[-1].do("say", text=LONG_NAME)
    refusals = await asyncio.gather(*map(change_face_until_refused, members))
    assert set(refusals) == {"too_many_requests"}
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 2 * allowance * MEGABYTE
    await play_moves(players, 4)
    assert (await lobby.join(players[0].table, token=players[0].token, resume=True)).view[
        "step"
    ] > 4
    other = await lobby.connect(**ELSEWHERE)
    await other.do("create", name="Cy")


async def test_commands_sent_at_once_cannot_all_begin_on_the_last_of_the_allowance(limited, redis):
    lobby = await limited(store=redis.url, write_mb_per_minute=1)
    sockets = [await lobby.connect() for _ in range(100)]
    await asyncio.gather(*(one.ask("create", name="Ana") for one in sockets))
    assert MEGABYTE / 2 < account_of(lobby).written < 1.5 * MEGABYTE


async def test_with_nothing_left_a_move_waits_and_is_not_refused(limited):
    lobby = await limited()
    ana, _ = await lobby.pair()
    spend_down_to(lobby, 0.3)
    started = asyncio.get_running_loop().time()
    await ana.move()
    assert asyncio.get_running_loop().time() - started > 0.29


async def test_bots_play_at_the_expense_of_anyone_there_who_can_afford_it(limited):
    lobby = await limited(bot_delay=0.01, **BEHIND_A_PROXY)
    ana = await lobby.create(rules={"play_drawn": False, "turn_seconds": 0}, bots=["easy"])
    await ana.until(lambda view: view["turn"] == 0)
    spend_down_to(lobby, 1)
    await ana.do("draw", step=ana.view["step"])
    await asyncio.sleep(0.1)
    assert lobby.room.state.round.turn == 1
    await (await lobby.connect(**ELSEWHERE)).do("join", table=ana.table, name="Wes", watch=True)
    await ana.until(lambda view: view["turn"] == 0)


async def test_looking_away_and_parting_are_charged(limited):
    lobby = await limited()
    ana, ben = await lobby.pair()
    before = account_of(lobby).written
    await ben.do("looking", on=False)
    looked = account_of(lobby).written
    await ben.socket.close()
    await ana.until(lambda view: view["seats"]["1"].get("away"))
    assert before < looked < account_of(lobby).written


async def test_unlimited_lifts_both_allowances(serve):
    lobby = await serve(write_mb_per_minute=1, stored_mb_per_address=1)
    member = await lobby.enter("create_club", title="T", name="Ana")
    assert await change_face_until_refused(member) is None
    assert account_of(lobby).written > MEGABYTE


@pytest.fixture
def visits(monkeypatch):
    """The code of each log that has been visited for a player's change."""
    seen, visit = [], Updates._update_log

    async def noted(self, code, who):
        await visit(self, code, who)
        seen.append(code)

    monkeypatch.setattr(Updates, "_update_log", noted)
    return seen


async def with_tables(lobby, tables):
    for _ in range(tables):
        await (await lobby.create(token=token("Ana"))).socket.close()


async def test_renames_sent_at_once_share_their_visits_to_the_players_tables(limited, visits):
    lobby = await limited()
    await with_tables(lobby, 20)
    sockets = [await lobby.connect() for _ in range(20)]
    renames = (
        one.ask("save_player", token=token("Ana"), name=f"Ana {n}") for n, one in enumerate(sockets)
    )
    assert {answer["type"] for answer in await asyncio.gather(*renames)} == {"player"}
    assert 20 <= len(visits) <= 3 * 20


async def test_a_rename_waits_for_its_address_and_a_ban_does_not_wait_for_it(limited, visits):
    lobby = await limited(write_mb_per_minute=4, operator_password="secret!")
    await with_tables(lobby, 30)
    ana = await lobby.create(token=token("Ana"))
    while account_of(lobby).writes.has(MEGABYTE + 600_000):  # too little for so many tables
        account_of(lobby).writes.charge(10_000)
    await ana.send("save_player", token=token("Ana"), name="Anna")
    await eventually(lambda: not account_of(lobby).writes.has(MEGABYTE))
    await asyncio.sleep(0.1)
    assert 0 < len(visits) < 30
    operator = await lobby.connect()
    subject = next(iter(lobby.service.node.rooms[ana.table].state.people.values())).player
    await operator.do("operate", password="secret!", action="ban", subject=subject)
    assert await ana.closed() == 1008


async def test_unfinished_uploads_are_bounded_for_the_address(limited, monkeypatch):
    monkeypatch.setattr(account, "MOST_UPLOADING_BYTES", 7000)
    lobby = await limited(**BEHIND_A_PROXY)
    part = {"text": "x" * 3000, "more": True}
    first, second, third = [await lobby.connect() for _ in range(3)]
    await first.do("show_replay", **part)
    await second.do("show_replay", **part)
    assert await third.refused("show_replay", **part) == "too_many_requests"
    await (await lobby.connect(**ELSEWHERE)).do("show_replay", **part)
    assert await first.refused("show_replay", text="x") == "bad_replay"
    await third.do("show_replay", **part)
    await second.socket.close()
    await eventually(lambda: len(lobby.service.gate.connections) == 3)
    await first.sync()
    await first.do("show_replay", **part)


async def test_an_upload_that_never_ends_is_dropped(limited, monkeypatch):
    monkeypatch.setattr(account, "MOST_UPLOADING_BYTES", 4000)
    monkeypatch.setattr(replay_upload, "UPLOAD_SECONDS", 0.1)
    slow = await (await limited()).connect()
    assert (await slow.ask("show_replay", text="x" * 3000, more=True))["code"] == "try_again"
    await slow.do("show_replay", text="x" * 3000, more=True)


async def test_large_messages_that_are_never_read_are_bounded_for_the_address(limited, monkeypatch):
    monkeypatch.setattr(account, "MOST_UNSENT_BYTES", 5 * MEGABYTE)
    lobby = await limited()
    for _ in range(4):
        transport = (await lobby.connect()).socket.transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        transport.pause_reading()
    viewers = list(lobby.service.web.viewers)
    for viewer in viewers:
        viewer.send_whole("x" * (2 * MEGABYTE + 400_000))
    await asyncio.sleep(0)
    assert [viewer.transport.is_closing() for viewer in viewers] == [False, False, True, True]
