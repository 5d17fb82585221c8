"""Someone who asks for one thing at a time, again and again until some node answers."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from protocol.diff import merge
from server import codes

_PASSING = ("store_down", "join_timeout", "try_again")
_ARRIVALS = ("create", "join", "create_club", "join_club")


class Visitor:
    def __init__(self, urls: Sequence[str], rng: Random) -> None:
        self.token = f"{rng.getrandbits(128):032x}"
        self.player, self.name = codes.hashed(self.token), f"N{rng.getrandbits(40):010x}"
        self.code = ""  # of the table or the club where they are
        self.view: dict[str, Any] = {}
        self._urls, self._rng = urls, rng
        self._return: dict[str, object] = {}
        self._socket: ClientConnection | None = None

    async def enter(self, type: str, **fields: object) -> dict[str, Any]:
        self.go_away()
        return await self.ask(type, name=self.name, token=self.token, **fields)

    def go_away(self) -> None:
        self._return = {}
        self._hang_up()

    async def ask(self, type: str, **fields: object) -> dict[str, Any]:
        """The messages that came back, by type. An error is given by its code."""
        while True:
            await asyncio.sleep(self._rng.uniform(0, 0.1))  # for faults to strike in between
            with suppress(OSError, EOFError, WebSocketException):
                answers = await self._try({"type": type, **fields})
                if answers.get("error") not in _PASSING:
                    return answers
            self._hang_up()

    async def _try(self, command: dict[str, Any]) -> dict[str, Any]:
        if not self._socket:
            url = f"ws{self._rng.choice(self._urls).removeprefix('http')}ws"
            self._socket = await connect(url, proxy=None, max_queue=None, ping_interval=None)
            if self._return:
                answers = await self._exchange(self._return)
                if "error" in answers or command["type"] in _ARRIVALS:  # it had already come in
                    return answers
        return await self._exchange(command)

    async def _exchange(self, command: dict[str, Any]) -> dict[str, Any]:
        assert self._socket
        await self._socket.send(msgspec.json.encode(command), text=True)
        if command["type"] != "ping":
            await self._socket.send('{"type": "ping"}')
        answers: dict[str, Any] = {}
        while "pong" not in answers:
            message = msgspec.json.decode(await self._socket.recv())
            answers[message["type"]] = message
            if message["type"] == "error":
                self._hang_up()  # the server may have, too
                return {"error": message["code"]}
            if message["type"] == "patch":
                self.view = merge(self.view, message["diff"])
            elif message["type"] == "welcome":
                place, type = ("club", "join_club") if "club" in message else ("table", "join")
                self.code, self.view = message[place], message["view"]
                self._return = {"type": type, place: self.code, "token": self.token, "resume": True}
        return answers

    def _hang_up(self) -> None:
        if self._socket:
            self._socket.transport.abort()
        self._socket = None
