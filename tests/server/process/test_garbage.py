import asyncio
import gc
import socket
import struct
import sys
import weakref
from pathlib import Path
from types import FrameType

import pytest
from websockets.server import ServerProtocol

import server
from server.process import garbage
from server.process.activity import Activity
from server.rooms.viewer import Viewer
from server.web.gate import Connection
from tests.support.raw_requests import raw_request, status_of
from tests.support.sockets import eventually, fetch, play_moves


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
async def start(monkeypatch):
    monkeypatch.setattr(garbage, "STEP_SECONDS", 0)
    monkeypatch.setattr(garbage, "CHECK_SECONDS", 0)
    tasks = []
    yield lambda loop: tasks.append(asyncio.create_task(loop))
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    gc.unfreeze()
    assert gc.isenabled()


async def turns():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_only_new_objects_are_looked_at_and_only_while_the_loop_keeps_up(start, monkeypatch):
    clock = [0]
    monkeypatch.setattr(garbage, "perf_counter", lambda: clock[0])
    start(garbage.collect_the_new(Activity()))
    kept = Cycle()
    new, old = weakref.ref(Cycle()), weakref.ref(kept)
    await turns()
    del kept
    in_a_rush = weakref.ref(Cycle())
    clock[0] += 1
    await turns()
    assert not new()
    assert old()
    assert in_a_rush()


async def test_an_old_cycle_goes_only_when_unexplained_memory_has_doubled(start):
    old, connections = weakref.ref(Cycle()), []
    gc.freeze()
    start(garbage.collect_any_leak(connections, ()))
    await turns()
    blocks = 2 * sys.getallocatedblocks()
    connections += [None] * (blocks // garbage.BLOCKS_A_CONNECTION)
    ballast = [object() for _ in range(blocks)]
    await turns()
    assert old()
    connections.clear()
    await eventually(lambda: not old())
    del ballast


def reset(client):
    transport = client.socket.transport
    raw = transport.get_extra_info("socket")
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    transport.abort()


ENDINGS = {
    "closed": lambda client: asyncio.ensure_future(client.socket.close()),
    "dropped": lambda client: client.socket.transport.abort(),
    "reset": reset,
    "within a frame": lambda client: (
        client.socket.transport.write(b"\x81\xfe"),
        reset(client),
    ),
    "a broken frame": lambda client: client.socket.transport.write(b"\xff" * 20),
    "too long a frame": lambda client: asyncio.ensure_future(client.socket.send("x" * 300_000)),
    "a flood": lambda client: client.socket.transport.write(b"\x89\x80\0\0\0\0" * 2000),
}


OF_A_SOCKET = (ServerProtocol, Connection, Viewer)


def is_the_servers(thing):
    if isinstance(thing, FrameType):
        return Path(thing.f_code.co_filename).is_relative_to(Path(server.__file__).parent)
    return type(thing).__module__.startswith("server.")


async def test_however_people_go_the_server_leaves_no_cycle(serve, store_url):
    lobby = await serve(store=store_url, unlimited=False)
    gc.collect()
    gc.disable()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        for end in ENDINGS.values():
            ana, ben = await lobby.pair()
            await play_moves([ana, ben], 3)
            await ana.refused("play", step=0, card="r1")
            await ana.refused("no such thing")
            lost = await lobby.connect()
            await lost.refused("join", table="AEFHK23456", name="Lost")
            host = await lobby.enter("create_club", title="Friday", name="Cem")
            for client in (ana, ben, lost, host):
                end(client)
        for path in ("/", "/readyz", "/api/leaderboard", "/api/replay?id=none", "/ws", "/none"):
            await fetch(lobby.port, path)
        for line in ("POST / HTTP/1.1", "GET /é HTTP/1.1", "nonsense"):
            await status_of(lobby.port, raw_request(line, "Content-Length: 1", body=b"x"))
        await eventually(lambda: not (lobby.service.gate.connections or lobby.service.node.rooms))
        await turns()
        # A cycle through a generator is broken by collecting, and so would not be listed.
        assert [thing for thing in gc.get_objects(0) if type(thing) in OF_A_SOCKET] == []
        gc.collect()
        assert [thing for thing in gc.garbage if is_the_servers(thing)] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
