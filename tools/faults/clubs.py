"""A club whose host seats everyone again and again, while its members play on."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from four_colors import Gone, Refusal
from protocol.diff import merge
from tools.faults.games import RULES, Witness
from tools.faults.ledger import Ledger

MEMBERS = 6


class Member:
    """A club's socket that comes back, through any node, whenever it is lost."""

    def __init__(self, urls: Sequence[str], rng: Random, code: str = "") -> None:
        self.code, self.token = code, f"{rng.getrandbits(128):032x}"
        self.view: dict[str, Any] = {}
        self._urls, self._rng = urls, rng
        self._socket: ClientConnection | None = None

    async def stay(self) -> None:
        while True:
            hello: dict[str, Any] = {"type": "create_club", "title": "Faults", "rules": RULES}
            if self.code:
                hello = {"type": "join_club", "club": self.code}
            url = f"ws{self._rng.choice(self._urls).removeprefix('http')}ws"
            with suppress(OSError, EOFError, WebSocketException):
                async with connect(
                    url, proxy=None, ping_interval=2, ping_timeout=2, close_timeout=0.5
                ) as self._socket:
                    await self.send(**hello, name="M", token=self.token)
                    await self._listen(self._socket)
            await asyncio.sleep(0.2)

    async def send(self, **command: object) -> None:
        with suppress(WebSocketException):
            assert self._socket
            await self._socket.send(msgspec.json.encode(command), text=True)

    async def _listen(self, socket: ClientConnection) -> None:
        welcomed = False
        async for frame in socket:
            message = msgspec.json.decode(frame)
            if message["type"] == "welcome":
                welcomed, self.code, self.view = True, message["club"], message["view"]
            elif message["type"] == "patch":
                self.view = merge(self.view, message["diff"])
            elif not welcomed:
                return

    @property
    def table(self) -> str | None:
        return self.view["members"][self.view["you"]].get("table") if self.view else None


class ClubEvening:
    def __init__(self, urls: Sequence[str], rng: Random) -> None:
        self.problems: list[str] = []
        self.matches: set[str] = set()
        self._urls, self._rng = urls, rng
        self._earned: dict[str, list[int]] = {}  # matches, wins and points, as seen at the tables
        self._playing = 0

    async def run(self, going_on: Callable[[], bool]) -> None:
        async with asyncio.TaskGroup() as group:
            host = Member(self._urls, self._rng)
            tasks = [group.create_task(host.stay())]
            await _until(lambda: host.view)
            members = [
                host,
                *(Member(self._urls, self._rng, host.code) for _ in range(MEMBERS - 1)),
            ]
            tasks += [group.create_task(member.stay()) for member in members[1:]]
            tasks += [group.create_task(self._go_to_each_table(member)) for member in members]
            while going_on():
                await host.send(type="seat_all")
                await asyncio.sleep(self._rng.uniform(0.2, 1))
            async with asyncio.timeout(600):
                await asyncio.sleep(2)  # for the last seating to be shown
                await _until(lambda: not (host.view["tables"] or self._playing))
            for task in tasks:
                task.cancel()
        standings = {id: list(row.values()) for id, row in host.view["standings"].items()}
        if standings != self._earned:
            self.problems.append(f"the club has {standings}, but its members earned {self._earned}")

    async def _go_to_each_table(self, member: Member) -> None:
        played: set[str | None] = {None}
        while True:
            await _until(lambda: member.table not in played)
            played.add(code := member.table or "")
            self._playing += 1
            await self._play(member, code)
            self._playing -= 1

    async def _play(self, member: Member, code: str) -> None:
        seat = Witness(self._urls, code, Ledger(), self._rng)
        seat.token = member.token
        try:
            async with seat:
                turns = asyncio.create_task(seat.play_on())
                view = await seat.until(lambda view: view.result)
                turns.cancel()
        except (Gone, Refusal) as error:
            self.problems.append(f"a member lost their seat: {error}")
            return
        assert view.result
        won = view.result.winner == view.you
        row = self._earned.setdefault(member.view["you"], [0, 0, 0])
        row[:] = [row[0] + 1, row[1] + won, row[2] + won * view.result.points]
        self.matches.add(code)


async def _until(condition: Callable[[], object]) -> None:
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.02)
