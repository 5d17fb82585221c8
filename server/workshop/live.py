"""A bot file at a live table, or at each table of a club."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any

from engine import facts as f
from engine.refusal import Refusal
from four_colors import Client, Gone
from four_colors.member import Member, club_in
from protocol import commands as c
from protocol.view import View
from server.workshop import files
from server.workshop.files import BadBot


class LiveBot:
    def __init__(self, file: str, name: str, token: str | None, seconds: float) -> None:
        self._file, self._name, self._token, self._seconds = file, name, token, seconds
        self._choose = files.load(file)

    async def go_to(self, link: str) -> None:
        if not club_in(link):
            await self._sit(link)
            return
        async with Member(link, self._name, self._token) as member:
            self._token = member.token
            _say(f"In the club. To come back as this member, add --token={member.token}")
            async for table in member.tables():
                with suppress(Refusal):  # the table has closed already
                    await self._sit(table)

    async def _sit(self, link: str) -> None:
        async with Client(link, self._name, token=self._token) as table:
            _say(f"At {table.link}")
            playing = asyncio.create_task(self._play(table))
            try:
                await _stay_ready(table, playing)
            except (asyncio.CancelledError, BadBot):
                with suppress(TimeoutError):
                    await asyncio.wait_for(table.leave(), 2)
                raise
            finally:
                playing.cancel()

    async def _play(self, table: Client) -> None:
        async for view in table.turns():
            with suppress(Gone):
                events = await table.events()
                try:
                    await _make(table, view, await self._ask(view, events))
                except (BadBot, Refusal) as fault:
                    if isinstance(fault, Refusal) and table.view.step != view.step:
                        continue
                    _say(f"{self._report(view, fault)}\nIt makes a plain move instead.")
                    await _make(table, view, _plain_move(view))
                except TimeoutError:
                    late = BadBot(f"gave no answer in time (--move-seconds {self._seconds:g})")
                    raise BadBot(self._report(view, late)) from None

    async def _ask(self, view: View, events: list[dict[str, Any]]) -> f.Move:
        """In a thread that can be abandoned, so that the socket stays alive meanwhile."""
        answer: Future[f.Move] = Future()

        def think() -> None:
            answer.set_running_or_notify_cancel()
            try:
                answer.set_result(files.ask(self._choose, view, events))
            except BadBot as bad:
                answer.set_exception(bad)

        Thread(target=think, daemon=True).start()
        return await asyncio.wait_for(asyncio.wrap_future(answer), self._seconds)

    def _report(self, view: View, fault: Exception) -> str:
        cause = f"made an illegal move: {fault}" if isinstance(fault, Refusal) else fault
        return f"{self._file} {cause}\nThe position:\n{files.position(view)}"


async def _stay_ready(table: Client, playing: asyncio.Task[None]) -> None:
    """Nobody should wait for a bot to read a result. It lasts as long as `playing`."""

    async def answer_results() -> None:
        with suppress(Gone):
            while True:
                await table.until(lambda view: "ready" in view.may or "back" in view.may)
                with suppress(Refusal):
                    await table.send(c.Ready() if "ready" in table.view.may else c.Back())

    answering = asyncio.create_task(answer_results())
    try:
        await playing
    finally:
        answering.cancel()


async def _make(table: Client, view: View, move: f.Move) -> None:
    plain: dict[type, Callable[[int], c.Move]] = {f.Draw: c.Draw, f.Keep: c.Keep}
    if isinstance(move, f.Play):
        await table.send(c.Play(view.step, move.card, move.color, move.target, call=True))
    else:
        await table.send(plain.get(type(move), c.Challenge)(view.step))


def _plain_move(view: View) -> f.Move:
    seat, other = view.you or 0, next(int(s) for s in view.seats if int(s) != view.you)
    return f.Play(seat, view.playable[0], "r", other) if view.playable else f.Draw(seat)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
