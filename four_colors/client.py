"""A seat at a table, for a program: the view stays up to date, and a lost socket comes back."""

import asyncio
import random
import re
import secrets
import ssl
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Any, Final, Self
from urllib.parse import parse_qs, urljoin, urlsplit

import msgspec
import truststore
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from engine.cards import Card, Color
from engine.refusal import Refusal
from engine.rules import Rules
from four_colors.views import read_view
from protocol import commands as c
from protocol.codes import TABLE_CODE_LENGTH
from protocol.diff import merge
from protocol.view import Level, View

_PASSING: Final = ("store_down", "join_timeout", "too_many_sockets", "too_fast")
_LONGEST_WAIT_SECONDS: Final = 5
_NOT_OF_THE_ROUND: Final = ("sat", "left", "stood_in")


def code_in(text: str, length: int = TABLE_CODE_LENGTH) -> str:
    """Give the code at the start of a text. Chat apps add punctuation and trackers to a link."""
    return re.sub(r"[^A-Za-z0-9]", "", text.partition("?")[0])[:length] or text


class Gone(Exception):
    """This client is no longer at the table. The message says why."""


class Client:
    """Use as `async with Client(link, name) as table`. A link with no table opens a new one.

    With `program`, it is shown as a bot and stays off the leaderboard.
    """

    def __init__(
        self,
        link: str,
        name: str,
        *,
        token: str | None = None,
        watch: bool = False,
        program: bool = False,
        rules: Rules | None = None,
        on_message: Callable[[dict[str, Any]], None] | None = None,
        timeout: float = 10,
    ) -> None:
        url = urlsplit(link)
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError(f"a link starts with http:// or https://, unlike {link!r}")
        folder = url.path if url.path.endswith("/") else url.path + "/"
        self.server = urljoin(link, folder)
        self.table = code_in(parse_qs(url.query).get("table", [""])[0])
        self.token = token or secrets.token_urlsafe(24)  # so that a lost welcome loses no seat
        self._name, self._watch, self._rules = name, watch, rules
        self._program = program
        self._on_message = on_message
        self._timeout = timeout
        self._json: dict[str, Any] = {}
        self._view: View | None = None
        self._events: list[dict[str, Any]] | None = None  # none, while some may have been missed
        self._socket: ClientConnection | None = None  # only while seated
        self._welcomes = self._pongs = 0
        self._deciding: int | None = None
        self._refusal: Refusal | None = None
        self._end: BaseException | None = None
        self._news = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._stay_connected())
        try:
            async with asyncio.timeout(self._timeout):
                await self._wait(lambda: self._welcomes > 0)
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, TimeoutError):
                raise ConnectionError(f"no game server answered at {self.server}") from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        """Disconnect. The seat is held, as for anyone who is away; `leave` gives it up."""
        self._task.cancel()
        await asyncio.wait([self._task])

    @property
    def view(self) -> View:
        self._view = self._view or read_view(self._json)
        return self._view

    @property
    def link(self) -> str:
        return f"{self.server}?table={self.table}"

    @property
    def connected(self) -> bool:
        return self._socket is not None

    async def until(self, condition: Callable[[View], object]) -> View:
        await self._wait(lambda: self.connected and condition(self.view))
        return self.view

    async def events(self) -> list[dict[str, Any]]:
        """The round's public events so far, whatever was missed while the line was down."""
        while self._events is None:
            await self.send(c.Recap())
        return list(self._events)

    async def turns(self) -> AsyncIterator[View]:
        """The view at each decision that is this seat's, until the seat or the table is gone."""
        with suppress(Gone):
            while True:
                view = await self.until(
                    lambda view: view.turn is not None and view.turn == view.you
                )
                moment = (view.step, self._welcomes)
                self._deciding = view.step
                try:
                    yield view
                finally:
                    self._deciding = None
                await self._wait(lambda: (self._json["step"], self._welcomes) != moment)  # noqa: B023

    async def play(
        self,
        card: Card,
        color: Color | None = None,
        *,
        target: int | None = None,
        call: bool = True,
        also: Sequence[Card] = (),
    ) -> None:
        await self.send(c.Play(self._step(), card, color, target, call, tuple(also)))

    async def draw(self) -> None:
        await self.send(c.Draw(self._step()))

    async def keep(self) -> None:
        await self.send(c.Keep(self._step()))

    async def challenge(self) -> None:
        await self.send(c.Challenge(self._step()))

    async def catch(self, seat: int | None = None) -> None:
        await self.send(c.Catch(seat))

    async def start(self, bots: Sequence[Level] = ()) -> None:
        for level in bots:
            await self.send(c.AddBot(level))
        await self.send(c.Start())

    async def leave(self) -> None:
        with suppress(Gone):
            while True:
                await self.send(c.Leave())

    async def send(self, command: c.TableCommand | c.Listing | c.Recap) -> None:
        """Wait until the command has been dealt with, and raise `Refusal` if it was refused.

        A move that came too late is dropped quietly, and so is anything sent as the socket died:
        the view shows what happened.
        """
        async with self._one_at_a_time:
            await self._wait(lambda: self.connected)
            socket, pongs, self._refusal = self._socket, self._pongs, None
            assert socket
            step = command.step if isinstance(command, c.Move) else None
            with suppress(ConnectionClosed):
                await socket.send(msgspec.json.encode(command), text=True)
                if step is None:  # answers come in order, so the pong is a receipt
                    await socket.send(msgspec.json.encode(c.Ping()), text=True)

            def answered() -> object:
                if step is None:
                    return self._pongs > pongs
                return self._refusal or self._json["step"] != step

            await self._wait(lambda: self._socket is not socket or answered())
            if self._refusal and step is not None and self._refusal.code in _PASSING:
                await socket.close()  # coming back offers the decision again
                await self._wait(lambda: self._socket is not socket)
            elif self._refusal:
                raise self._refusal

    def _step(self) -> int:
        """A move answers the decision that `turns` gave out, however long it took to choose."""
        step, self._deciding = self._deciding or self._json["step"], None
        return step

    def _dial(self) -> connect:
        url = (
            "ws" + self.server.removeprefix("http") + "ws" + (self.table and f"?table={self.table}")
        )
        local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
        tls: dict[str, Any] = {}
        if url.startswith("wss:"):  # trust the system's root certificates: a Python may have none
            tls["ssl"] = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return connect(
            url.replace(" ", ""),
            compression=None,
            proxy=None if local else True,
            open_timeout=self._timeout,
            ping_interval=self._timeout,
            ping_timeout=self._timeout,
            close_timeout=0.5,
            **tls,
        )

    async def _wait(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self._end:
                raise self._end
            self._news.clear()
            await self._news.wait()

    async def _stay_connected(self) -> None:
        failures = 0
        try:
            while True:
                welcomes = self._welcomes
                with suppress(OSError, EOFError, WebSocketException):
                    await self._converse()
                failures = failures + 1 if self._welcomes == welcomes else 0
                pause = min(_LONGEST_WAIT_SECONDS, 0.2 * 2 ** min(failures, 10))
                await asyncio.sleep(pause * random.uniform(0.5, 1))
        except Exception as error:
            self._end = error
        finally:
            self._end = self._end or Gone("closed")
            self._news.set()

    def _hello(self) -> c.Command:
        if not self.table:
            return c.Create(self._name, self.token, self._rules, program=self._program)
        return c.Join(
            self.table,
            self._name,
            self.token,
            self._watch,
            resume="you" in self._json,
            program=self._program,
        )

    async def _converse(self) -> None:
        async with self._dial() as socket:
            try:
                await socket.send(msgspec.json.encode(self._hello()), text=True)
                while True:
                    self._hear(socket, msgspec.json.decode(await socket.recv(decode=False)))
            finally:
                self._socket = None
                self._news.set()

    def _hear(self, socket: ClientConnection, message: dict[str, Any]) -> None:
        match message["type"]:
            case "patch":
                self._json, self._view = merge(self._json, message["diff"]), None
                self._note_events(message.get("events", []))
            case "recap":
                self._events = message.get("events", [])
            case "welcome":
                self._json, self._view, self._socket = message["view"], None, socket
                self.table, self.token = message.get("table", ""), message["token"]
                self._events = None
                self._welcomes += 1
            case "pong":
                self._pongs += 1
            case "bye":
                raise Gone(message["why"])
            case "error" if self.connected:
                if message["code"] != "stale":
                    self._refusal = Refusal(message["code"], message["message"])
            case "error":
                upgrading = message["code"] == "unreadable" and self._welcomes  # try another node
                if message["code"] in _PASSING or upgrading:
                    raise ConnectionError(message["message"])
                raise (
                    Gone(message["code"])
                    if self._welcomes
                    else Refusal(message["code"], message["message"])
                )
        if self._on_message:
            self._on_message(message)
        self._news.set()

    def _note_events(self, events: list[dict[str, Any]]) -> None:
        for event in events:
            if event["type"] == "dealt":
                self._events = []
            if self._events is not None and event["type"] not in _NOT_OF_THE_ROUND:
                self._events.append(event)
