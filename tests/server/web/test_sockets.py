import asyncio
import json
import sqlite3
from contextlib import closing
from unittest.mock import ANY

import pytest

from server import codes
from server.game.table import play
from tests.support.sockets import eventually, play_moves


async def test_a_welcome_holds_the_whole_view(serve):
    ana = await (await serve()).create(rules={"target": 100})
    welcome = ana.heard[0]
    assert (welcome["protocol"], welcome["view"]["rules"]["target"]) == (1, 100)
    assert welcome["view"]["seats"] == {"0": {"name": "Ana", "cards": 0, "score": 0, "id": ANY}}
    assert welcome["now"] > 1_700_000_000_000


async def test_a_code_survives_another_case_spaces_and_dashes(serve):
    lobby = await serve()
    code = (await lobby.create()).table
    assert (await lobby.join(f" {code[:5].lower()}-{code[5:]} ")).table == code


@pytest.mark.parametrize("code", ["AAAAAAAAAA", "", "../../etc", "'; DROP TABLE log; --"])
async def test_a_dead_link_is_named_and_the_socket_can_try_again(store_url, serve, code):
    lobby = await serve(store=store_url)
    socket = await lobby.connect()
    assert await socket.refused("join", table=code, name="Ben") == "no_table"
    assert not lobby.service.node.rooms
    assert (await socket.ask("create", name="Ben"))["type"] == "welcome"


async def test_a_command_gives_each_viewer_one_patch_with_no_other_hand_or_token(serve):
    lobby = await serve()
    ana, ben = await lobby.pair()
    wes = await lobby.join(ana.table, "Wes", watch=True)
    await asyncio.gather(ana.sync(), ben.sync())
    answers = [await ana.move(), await ben.sync(), await wes.sync()]
    assert [[message["type"] for message in heard] for heard in answers] == [["patch"]] * 3
    told = json.dumps(wes.heard)
    on_show = {wes.heard[0]["view"]["top"], wes.view["top"]}
    for secret in {*ana.view["hand"], *ben.view["hand"], ana.token, ben.token} - on_show:
        assert f'"{secret}"' not in told


async def test_several_tabs_share_a_seat_which_is_away_only_when_all_have_gone(serve):
    lobby = await serve()
    ana, ben = await lobby.pair()
    tab = await lobby.rejoin(ana)
    await tab.move()
    await ana.sync()
    assert ana.view == tab.view
    await ana.socket.close()
    await ben.sync()
    assert "away" not in ben.view["seats"]["0"]
    await tab.socket.close()
    await ben.until(lambda view: view["seats"]["0"].get("away"))


async def test_a_table_with_no_socket_leaves_memory_and_comes_back_the_same(store_url, serve):
    lobby = await serve(store=store_url)
    ana = await lobby.create(bots=["easy"], rules={"turn_seconds": 0})
    await ana.socket.close()
    await eventually(lambda: not lobby.service.node.rooms)
    assert (await lobby.rejoin(ana)).view | {"idle_at": 0} == ana.view | {"idle_at": 0}


async def test_a_token_of_the_clients_own_making_is_replaced(serve):
    assert (await (await serve()).create(token="secret")).token != "secret"


async def test_a_token_is_stored_only_as_a_hash(serve):
    lobby = await serve()
    ana = await lobby.create()
    stored = b"".join(await lobby.service.node.store.read(ana.table))
    assert ana.token.encode() not in stored
    assert codes.hashed(ana.token).encode() in stored


async def test_a_leaver_a_removed_player_and_a_watcher_are_each_told_why(store_url, serve):
    lobby = await serve(store=store_url)
    ana, ben = await lobby.pair()
    wes, vi = [await lobby.join(ana.table, name, watch=True) for name in ("Wes", "Vi")]
    await vi.send("leave")
    await vi.closed()
    await ana.do("remove", seat=1)
    await ana.send("leave")
    for socket, why in [(vi, "left"), (ben, "removed"), (ana, "left"), (wes, "closed")]:
        assert await socket.closed() == 1000
        assert socket.heard[-1] == {"type": "bye", "why": why}
    assert await lobby.service.node.store.documents.size("tables", "*") == 0


async def test_bad_messages_get_coded_errors_and_change_nothing(serve):
    lobby = await serve()
    ana, ben = await lobby.pair()
    step, log = ana.view["step"], await lobby.service.node.store.read(ana.table)
    assert await ben.refused("draw", step=step) == "not_your_turn"
    assert await ana.refused("draw", step=step - 1) == "stale"
    assert await ana.refused("play", step=step, card="x9") == "not_in_hand"
    assert await ana.refused("draw") == "bad_message"
    assert await ana.refused("create", name="Again") == "already_joined"
    stranger = await lobby.connect()
    assert await stranger.refused("call") == "not_joined"
    assert await stranger.refused("create", name=" ") == "bad_name"
    assert await stranger.refused("create", name="Cy", rules={"target": 5000}) == "bad_rule"
    assert await lobby.service.node.store.read(ana.table) == log
    assert (await ana.sync(), await ben.sync()) == ([], [])


async def test_an_oversized_message_closes_that_socket_alone(serve):
    ana, ben = await (await serve()).pair()
    await ben.send("join", name="x" * 5000)
    assert await ben.closed() == 1009
    assert await ana.move()


async def test_a_bug_at_one_table_touches_no_other(serve, monkeypatch, caplog):
    lobby = await serve()
    (ana, _), neighbours = await lobby.pair(), await lobby.pair()
    with monkeypatch.context() as patch:
        patch.setattr(play, "decide", lambda *_: 1 / 0)
        await ana.send(**ana.next_move())
        assert await ana.closed() == 1011
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    await play_moves(neighbours, 3)
    assert await (await lobby.rejoin(ana)).move()


async def test_while_the_store_fails_moves_are_refused_and_then_play_goes_on(serve, tmp_path):
    ana, ben = await (await serve(store=str(tmp_path / "t.db"))).pair()
    before = ben.view
    with closing(sqlite3.connect(tmp_path / "t.db")) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert await ana.refused(**ana.next_move()) == "store_down"
        assert await ben.sync() == []
    await ben.until(lambda view: view["deadline"] > before["deadline"])
    assert ben.view["step"] == before["step"]
    assert await ana.move()


async def test_a_damaged_table_is_named_and_left_alone(serve, tmp_path):
    lobby = await serve(store=str(tmp_path / "t.db"))
    ana = await lobby.create()
    await ana.socket.close()
    await eventually(lambda: not lobby.service.node.rooms)
    with closing(sqlite3.connect(tmp_path / "t.db")) as db, db:
        db.execute("UPDATE log SET entry = x'7b' WHERE seq = 2")
    assert await (await lobby.connect()).refused("join", table=ana.table, name="B") == "unreadable"
    assert len(await lobby.service.node.store.read(ana.table)) == 2
