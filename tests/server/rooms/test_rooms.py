"""A table stays alive whatever happens around it."""

import asyncio

import pytest

from engine import facts as f
from engine.bots import STRATEGIES
from server.game.table import bots
from server.game.table.log import TABLE_LOG
from server.process.metrics import REFUSALS
from server.settings.values import networks
from server.store.base import Write
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import eventually


async def test_a_socket_that_is_slow_to_close_keeps_its_room_from_being_made_twice(serve):
    lobby = await serve()
    ana, ben = await lobby.pair()
    room = lobby.room
    ben.socket.transport.pause_reading()  # so he never answers the close
    await ana.do("remove", seat=1)
    await ana.socket.close()
    await eventually(lambda: not room.state.connected)
    ana = await lobby.rejoin(ana)
    assert lobby.room is room
    await ana.socket.close()
    await eventually(lambda: not lobby.service.node.rooms)


def errors(caplog):
    found = [record.message for record in caplog.records if record.levelname == "ERROR"]
    caplog.clear()
    return found


@pytest.mark.parametrize("strategy", [lambda seen, _: f.Play(seen.seat, "x9"), lambda *_: 1 / 0])
async def test_a_bot_whose_move_fails_is_logged_and_passed_over(
    serve, monkeypatch, caplog, strategy
):
    monkeypatch.setitem(STRATEGIES, "easy", strategy)
    lobby = await serve(bot_delay=0)
    await save(evening_of("Ana", "easy").deal(["r1 r2", "r4"], lead=1), lobby.service.node.store)
    ana = await lobby.join(CODE, token=token("Ana"))
    await ana.until(lambda view: view["turn"] == 0)
    assert errors(caplog) == ["timed move failed"]


async def test_a_failing_deadline_does_not_block_the_next_nor_cost_a_person_their_turn(
    serve, monkeypatch, caplog
):
    tries = []

    def refused(draft, seat):
        tries.append(seat)
        raise ValueError

    monkeypatch.setattr(bots, "out_of_turn", lambda table, *_: [(table.since, refused, 1)])
    lobby = await serve(bot_delay=0)
    evening = evening_of("Ana", "easy", jump_in=True).deal(["r1 b2 b3", "r4 g1 g2"])
    await save(evening, lobby.service.node.store)
    ana = await lobby.join(CODE, token=token("Ana"))
    await eventually(lambda: len(tries) > 1)
    assert (await ana.sync(), errors(caplog)) == ([], ["timed move failed"])
    await ana.move()
    await ana.until(lambda view: view["step"] > 2)
    caplog.clear()


async def test_a_node_that_cannot_read_a_newer_entry_lets_go_of_the_table(redis, serve, caplog):
    old, new = await serve(store=redis.url), (await serve(store=redis.url)).service.node.store
    ana = await old.create()
    last = TABLE_LOG.decode((await new.read(ana.table))[-1])
    tell = (old.service.node.store.node,)
    newer = Write(ana.table, last.seq + 1, "new", last.id, last.at, b'{"v": 99}', tell=tell)
    assert await new.append(newer)
    stored = await new.read(ana.table)
    assert await ana.closed() == 1013
    assert "newer version" in caplog.records[-1].cause
    answer = await (await old.connect()).ask("join", table=ana.table, token=ana.token)
    assert (answer["code"], "newer version" in answer["message"]) == ("unreadable", True)
    await eventually(lambda: not old.service.node.rooms)
    assert await new.read(ana.table) == stored


async def test_a_move_goes_ahead_of_all_that_another_address_has_queued(serve):
    lobby = await serve(unlimited=False, trusted_proxies=networks("127.0.0.1"))
    ana, _ = await lobby.pair()
    label = {"X-Forwarded-For": "192.0.2.7"}
    crowd = [await lobby.connect(additional_headers=label) for _ in range(20)]
    for socket in crowd:
        for _ in range(50):
            await socket.send("call")
    refused = REFUSALS.labels("not_joined")._value.get
    before = refused()
    await ana.ask(**ana.next_move())
    assert refused() - before < 50
    await asyncio.gather(*(socket.sync() for socket in crowd))
    assert refused() - before > 900
