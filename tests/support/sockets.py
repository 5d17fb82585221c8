"""A bare client that speaks only JSON, as an outside program would."""

import asyncio
import json

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from protocol.diff import merge

PATIENCE = 20


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def until(condition):
    """Wait as `eventually` does, for a condition whose answer must itself be awaited."""
    async with asyncio.timeout(PATIENCE):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def fetch(port, path, method="GET", headers=()):
    """The status, the headers in lower case, and the body."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    lines = [f"{method} {path} HTTP/1.1", *headers]
    if not any(line.startswith("Host:") for line in lines):
        lines.append(f"Host: 127.0.0.1:{port}")
    writer.write("\r\n".join([*lines, "Connection: close", "", ""]).encode())
    head, _, body = (await asyncio.wait_for(reader.read(), PATIENCE)).partition(b"\r\n\r\n")
    writer.close()
    status, *fields = head.decode().split("\r\n")
    found = {name.lower(): value for name, value in (f.split(": ", 1) for f in fields)}
    return int(status.split()[1]), found, body


async def readiness(port, status):
    async with asyncio.timeout(PATIENCE):
        while (await fetch(port, "/readyz"))[0] != status:
            pass


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.view = self.table = self.token = None
        self.heard = []

    async def send(self, type, **fields):
        await self.socket.send(json.dumps({"type": type, **fields}))

    async def hear(self):
        text = await asyncio.wait_for(self.socket.recv(), PATIENCE)
        assert isinstance(text, str)
        message = json.loads(text)
        if message["type"] == "welcome":
            self.view, self.token = message["view"], message["token"]
            self.table, self.club = message.get("table"), message.get("club")
        elif message["type"] == "patch":
            self.view = merge(self.view, message["diff"])
        self.heard.append(message)
        return message

    async def ask(self, type, **fields):
        await self.send(type, **fields)
        return await self.hear()

    async def sync(self):
        """Everything that the server has sent so far."""
        start = len(self.heard)
        await self.send("ping")
        while (await self.hear())["type"] != "pong":
            pass
        return self.heard[start:-1]

    async def do(self, type, **fields):
        await self.send(type, **fields)
        answers = await self.sync()
        assert not [answer for answer in answers if answer["type"] == "error"]
        return answers

    async def refused(self, type, **fields):
        await self.send(type, **fields)
        (code,) = [answer["code"] for answer in await self.sync() if answer["type"] == "error"]
        return code

    async def until(self, condition):
        while not condition(self.view):
            await self.hear()

    async def closed(self):
        try:
            while True:
                await self.hear()
        except ConnectionClosed:
            return self.socket.close_code

    def next_move(self):
        step, playable = self.view["step"], self.view.get("playable")
        if playable:
            return {"type": "play", "step": step, "card": playable[0], "color": "g", "call": True}
        return {"type": "draw", "step": step}

    async def move(self):
        return await self.do(**self.next_move())


class Lobby:
    """Opens sockets to one server, and closes them afterwards."""

    def __init__(self, port, service=None):
        self.port, self.service, self.sockets = port, service, []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for socket in self.sockets:
            socket.transport.abort()

    @property
    def room(self):
        """The server's only one."""
        (room,) = self.service.node.rooms.values()
        return room

    async def connect(self, path="/ws", **options):
        options = {"proxy": None, "max_queue": None} | options
        self.sockets.append(await connect(f"ws://127.0.0.1:{self.port}{path}", **options))
        return Socket(self.sockets[-1])

    async def enter(self, type, **fields):
        socket = await self.connect()
        answer = await socket.ask(type, **fields)
        assert answer["type"] == "welcome", answer
        return socket

    async def create(self, name="Ana", **fields):
        return await self.enter("create", name=name, **fields)

    async def join(self, table, name="Ben", **fields):
        return await self.enter("join", table=table, name=name, **fields)

    async def rejoin(self, old):
        return await self.join(old.table, token=old.token)

    async def pair(self, other=None, **fields):
        """Ana and Ben, just dealt in. Ben may be on another server."""
        ana = await self.create(**fields)
        ben = await (other or self).join(ana.table)
        await ana.do("start")
        await ben.until(lambda view: view["phase"] == "playing")
        return ana, ben


async def everyone_moves(sockets):
    """Each player of a round that has just been dealt takes a turn, and plays no card."""
    for socket in sorted(sockets, key=lambda one: (one.view["you"] - one.view["turn"]) % 4):
        await socket.sync()
        for move in ("draw", "keep"):
            if move in socket.view.get("can", ()):
                await socket.do(move, step=socket.view["step"])


async def play_moves(players, count):
    """Make up to `count` moves, each seen by everyone before the next."""
    for _ in range(count):
        view = players[0].view
        if view["phase"] != "playing":
            return
        await next(p for p in players if p.view.get("you") == view["turn"]).move()
        for player in players:
            await player.until(lambda seen, step=view["step"]: seen["step"] > step)


async def play_to_the_end(players):
    """Play a round that has just been dealt. Everyone moves first, so that it counts for all."""
    await everyone_moves(players)
    for player in players:
        await player.sync()
    await play_moves(players, 2000)
