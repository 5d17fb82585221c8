"""Clubs whose members play on: one that is seated again and again, and timed tournaments."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from random import Random
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from four_colors import Gone, Refusal
from protocol.diff import merge
from server import codes
from tools.faults.club_ledger import ClubLedger
from tools.faults.games import DAWDLES, PATIENCE_SECONDS, RULES, Witness, play_out
from tools.faults.ledger import Ledger
from tools.faults.logs import Logs

MEMBERS = 6
TOURNAMENT_SECONDS = 30  # the shortest allowed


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
    def __init__(self, urls: Sequence[str], logs: Logs, rng: Random) -> None:
        self._urls, self._logs, self._rng = urls, logs, rng
        self._host = Member(urls, rng)

    async def seat_again_and_again(self, going_on: Callable[[], bool]) -> ClubLedger:
        async with self._gathered(idlers=0) as (ledger, _):
            while going_on():
                await self._host.send(type="seat_all")
                await asyncio.sleep(self._rng.uniform(0.2, 1))
                await ledger.catch_up()
        return ledger

    async def hold_a_tournament(self) -> ClubLedger:
        """Someone may never move, and the host may leave once it has begun."""
        seatings, idlers = self._rng.randint(1, 3), self._rng.randint(0, 1)
        async with self._gathered(idlers) as (ledger, hosting):
            while not (await ledger.catch_up()).tournaments:
                await self._host.send(
                    type="set_tournament", seatings=seatings, seconds=TOURNAMENT_SECONDS
                )
                await asyncio.sleep(1)
            if self._rng.random() < 0.5:
                hosting.cancel()
        return ledger

    @asynccontextmanager
    async def _gathered(self, idlers: int) -> AsyncIterator[tuple[ClubLedger, asyncio.Task[None]]]:
        """Gives the ledger and the host's socket. Afterwards it waits for all play to end."""
        async with asyncio.TaskGroup() as group:
            host = self._host
            async with self._logs.losses.spared():
                tasks = [group.create_task(host.stay())]
                await _until(lambda: host.view)
                guests = [Member(self._urls, self._rng, host.code) for _ in range(MEMBERS - 1)]
                tasks += [group.create_task(guest.stay()) for guest in guests]
                await _until(lambda: all(guest.view for guest in guests))
            ledger = ClubLedger(self._logs, host.code)
            for number, member in enumerate([*guests, host]):
                tasks.append(group.create_task(self._play(member, ledger, number < idlers)))
            yield ledger, tasks[0]
            async with asyncio.timeout(PATIENCE_SECONDS):
                while (club := await ledger.catch_up()).tables or club.tournament:  # noqa: ASYNC110
                    await asyncio.sleep(0.5)
            for task in tasks:
                task.cancel()
        ledger.audit()

    async def _play(self, member: Member, ledger: ClubLedger, idle: bool) -> None:
        played: set[str | None] = {None}
        while True:
            await _until(lambda: member.table not in played)
            table = await self._logs.table(code := member.table or "")
            if not table or table.seat_of(codes.hashed(member.token)) is None:
                await asyncio.sleep(0.2)  # a failover took the seating back
                continue
            played.add(code)
            moves = Ledger()
            seat = Witness(self._urls, code, moves, self._rng, dawdles=1 if idle else DAWDLES)
            seat.token = member.token
            try:
                async with self._logs.losses.following(code, moves), seat:
                    ledger.seen.append((code, await play_out([seat], self._logs)))
            except* (Gone, Refusal) as errors:
                ledger.problems.append(f"a member lost their seat: {errors.exceptions}")
            ledger.problems += moves.problems


async def _until(condition: Callable[[], object]) -> None:
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.05)
