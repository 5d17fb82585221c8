"""One connection, from its request to its end."""

import asyncio
from contextlib import closing
from functools import partial

import pytest
from websockets.asyncio.client import connect
from websockets.frames import CloseCode

from server.web import server, websocket
from server.web.conversation import Conversations
from server.web.websocket import MOST_UNREAD, WebSocket
from tests.support.raw_requests import raw_request
from tests.support.sockets import eventually


@pytest.fixture
async def ends():
    """The client's end and the server's end of one open WebSocket."""
    opened = asyncio.Queue()
    factory = partial(WebSocket, opened.put_nowait, 100)

    async def accept():
        ours = await opened.get()
        ours.respond(ours.protocol.accept(await ours.read_request()))
        return ours

    with closing(await asyncio.get_running_loop().create_server(factory, "127.0.0.1", 0)) as port:
        url = f"ws://127.0.0.1:{port.sockets[0].getsockname()[1]}"
        client, ours = await asyncio.gather(connect(url, proxy=None), accept())
        yield client, ours
        client.transport.abort()
        ours.transport.abort()


async def test_fragments_are_joined_and_a_ping_between_them_is_answered(ends):
    client, ours = ends

    async def fragments():
        yield "fo"
        await (await client.ping(b"not a message"))
        yield "ur"

    await client.send(fragments())
    await client.send(b"colors")
    assert [await ours.receive(), await ours.receive()] == [b"four", b"colors"]


async def test_fragments_count_together_towards_the_longest_message(ends):
    client, ours = ends
    client.transport.write(b"\x01\xbc" + bytes(64) + b"\x80\xbc" + bytes(64))  # 60 bytes each
    assert await ours.receive() is None
    await client.wait_closed()
    assert client.close_code == CloseCode.MESSAGE_TOO_BIG


async def test_what_was_sent_before_a_goodbye_can_still_be_read(ends):
    client, ours = ends
    await client.send("")
    await client.send("last")
    await client.close()
    await ours.wait_closed()
    assert [await ours.receive() for _ in range(3)] == [b"", b"last", None]
    assert ours.close_code == CloseCode.NORMAL_CLOSURE


async def test_a_client_is_not_read_from_while_many_of_its_messages_wait(ends):
    client, ours = ends
    sent = [b"%d" % number for number in range(3 * MOST_UNREAD)]
    for message in sent:
        await client.send(message)
    await eventually(lambda: not ours.transport.is_reading())
    assert [await ours.receive() for _ in sent] == sent
    assert ours.transport.is_reading()


async def test_a_client_that_does_not_answer_a_close_is_cut_off(ends, monkeypatch):
    monkeypatch.setattr(websocket, "CLOSING_SECONDS", 0)
    client, ours = ends
    client.transport.pause_reading()
    ours.close(CloseCode.GOING_AWAY)
    ours.close(CloseCode.GOING_AWAY)
    await eventually(lambda: ours.close_code == CloseCode.ABNORMAL_CLOSURE)


@pytest.mark.parametrize("sent", [b"", b"GET / HT", raw_request("GET /healthz")])
async def test_a_connection_that_opens_no_socket_is_dropped_in_time(serve, monkeypatch, sent):
    lobby = await serve()
    connections = lobby.service.gate.connections
    ana = await lobby.create()
    monkeypatch.setattr(server, "REQUEST_SECONDS", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", lobby.port)
    with closing(writer):
        writer.write(sent)
        await asyncio.gather(reader.read(), return_exceptions=True)  # it may end in a reset
        await eventually(lambda: len(connections) == 1)
    assert (await ana.ask("ping"))["type"] == "pong"


async def test_a_close_frame_that_comes_with_the_request_is_no_fault_of_ours(serve, caplog):
    lobby = await serve()
    reader, writer = await asyncio.open_connection("127.0.0.1", lobby.port)
    with closing(writer):
        writer.write(raw_request("GET /healthz") + b"\x88\x80\0\0\0\0")
        assert await reader.read() == b""
    await eventually(lambda: not lobby.service.gate.connections)
    assert "connection failed" not in caplog.text


async def test_long_messages_do_not_undo_the_pause_for_unread_ones(serve, monkeypatch):
    monkeypatch.setattr(Conversations, "_answer", lambda *_: stuck.wait())
    lobby, stuck = await serve(), asyncio.Event()
    client = await lobby.connect()
    (ours,) = lobby.service.gate.connections
    for _ in range(MOST_UNREAD + 2):
        await client.socket.send("x" * 3000)
    await eventually(lambda: ours.has_many_unread and not ours._backlog)
    is_reading = ours.transport.is_reading()
    stuck.set()
    assert not is_reading
