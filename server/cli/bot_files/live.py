"""This module seats bot files at a live table, or at each table that a club gives them."""

import asyncio
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from time import monotonic
from typing import Any, Final
from urllib.parse import parse_qs, urlsplit

from websockets.asyncio.client import ClientConnection

from engine.refusal import Refusal
from engine.rules import Rules
from four_colors import Client, Gone
from four_colors.member import Member, club_in
from protocol import commands as c
from protocol.view import View
from server.cli.bot_files import files
from server.cli.bot_files.announcer import Announcer
from server.cli.bot_files.background import BackgroundBot, Stopped
from server.cli.bot_files.files import BadBot
from server.game.table.draft import Timing

USUAL_DELAY: Final = Timing().bot_delay / 1000
_DELAYS_A_RESULT: Final = Timing().result / Timing().bot_delay


class _Seat(Client):
    """This is a bot's client at one table.

    It queues the end of each round, since the next deal may come before the bot has been told.
    """

    def __init__(self, link: str, name: str, token: str | None, company: "_Company") -> None:
        super().__init__(link, name, token=token, program=True, rules=company.rules)
        self._announcer = company.announcer
        self.invitation = ""  # unlike a link to localhost, it opens on other devices too
        self.endings: asyncio.Queue[tuple[View, list[dict[str, Any]] | None]] = asyncio.Queue()

    def _hear(self, socket: ClientConnection, message: dict[str, Any]) -> None:
        before = self._json.get("phase") if self._json.get("you") is not None else None
        super()._hear(socket, message)
        if message["type"] == "welcome":
            self.invitation = message.get("link", self.link)
        if before not in ("playing", "round_over") or not (result := self.view.result):
            return
        if before == "playing" and self.view.phase in ("round_over", "match_over"):
            self.endings.put_nowait((self.view, self._events and list(self._events)))
            self._announcer.round_ended(result)
        if result.final:  # a host can also finish a match between two rounds
            self._announcer.match_ended(result)


class LiveBot:
    """This is one bot file, or a built-in bot, as a player on a server.

    If it raises an error or moves illegally, a plain move is made for it. If it hangs or dies, it
    leaves the table.
    """

    def __init__(
        self, file: str, name: str, token: str | None, seconds: float, delay: float
    ) -> None:
        self.file, self.process = file, BackgroundBot(file, seconds)
        self.arrived = asyncio.Event()
        self.table: _Seat | None = None
        self._name, self._token, self._delay = name, token, delay

    async def go_to(self, link: str, company: "_Company") -> None:
        """Play at a table until that is over or, for a club's link, at each table in turn."""
        if not club_in(link):
            await self._sit(link, company)
            return
        async with Member(link, self._name, self._token, program=True) as member:
            self._token = member.token
            _say(f"{self._name} is in the club. To come back as it, add --token={member.token}")
            self.arrived.set()
            async for table in member.tables():
                with suppress(Refusal):  # the table has closed already
                    await self._sit(table, company)

    async def _sit(self, link: str, company: "_Company") -> None:
        """Join one table, and play there until the seat is gone or the bot has stopped."""
        async with _Seat(link, self._name, self._token, company) as table:
            self.table = table
            waits = "" if table.view.you is not None else ", waiting for a seat"
            _say(f"{self._name} is at {table.invitation}{waits}")
            self.arrived.set()
            jobs = (self._play, self._tell_endings, self._answer_results, company.dealer.serve)
            tasks = [asyncio.create_task(job(table)) for job in jobs]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    with suppress(Gone):
                        task.result()
            except (asyncio.CancelledError, Stopped):
                for task in tasks:
                    task.cancel()
                with suppress(TimeoutError):
                    await asyncio.wait_for(table.leave(), 2)
                raise
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _play(self, table: _Seat) -> None:
        """Make the bot's move at each of its turns, no sooner than its delay allows."""
        async for view in table.turns():
            due = monotonic() + self._delay
            events = await table.events()
            await table.endings.join()
            if table.view.step != view.step:  # the events may now be ahead of the view
                continue
            try:
                move = await self.process.choose(view, events)
                await _wait_to_move(table, due)
                await table.send(move)
            except (BadBot, Refusal) as fault:
                if isinstance(fault, Refusal) and table.view.step != view.step:
                    continue
                cause = f"made an illegal move: {fault}" if isinstance(fault, Refusal) else fault
                _say(f"{self.file} {_with_position(cause, view)}\nIt makes a plain move instead.")
                await _wait_to_move(table, due)
                with suppress(Refusal):  # the round has ended meanwhile
                    await table.send(_plain_move(view))
            except Stopped as stopped:
                raise Stopped(_with_position(stopped, view)) from None

    async def _tell_endings(self, table: _Seat) -> None:
        """Show the bot the end of each round. Its next move waits for that."""
        while True:
            view, events = await table.endings.get()
            try:
                await self.process.round_over(view, events or await table.events())
            except BadBot as bad:
                _say(f"{self.file} {bad}")
            table.endings.task_done()

    async def _answer_results(self, table: _Seat) -> None:
        """Move on from each result, to the next round or back to the club.

        If people are at the table, the bot is ready at once, and they decide how long the result
        stays up. With none there, it waits a while for the sake of watchers.
        """
        while True:
            view = await table.until(lambda view: "ready" in view.may or "back" in view.may)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._delay * _DELAYS_A_RESULT):
                    await table.until(lambda now: "ready" not in now.may or _has_people(now))
            await table.endings.join()
            with suppress(Refusal):
                if "back" in table.view.may:
                    await table.send(c.Back())
                elif "ready" in table.view.may and table.view.result == view.result:
                    await table.send(c.Ready())


class _Dealer:
    """This deals for a bot that is the host, when whoever runs the command presses Enter."""

    def __init__(self) -> None:
        self.all_here = asyncio.Event()
        self.deals_unasked = False  # once, if there is no keyboard to ask
        self._entered, self._reading, self._no_keyboard = asyncio.Event(), False, False

    async def serve(self, table: Client) -> None:
        """Deal whenever this bot may start the table and is told to."""
        await self.all_here.wait()
        while True:
            await table.until(lambda view: view.phase == "lobby" and "start" in view.may)
            if await self._asked():
                try:
                    await table.send(c.Start())
                except Refusal as refusal:
                    _say(str(refusal))

    async def _asked(self) -> bool:
        """Wait for Enter, or for the news that there is no keyboard, and say whether to deal."""
        if not self._no_keyboard:
            _say("A bot is the host. Press Enter to deal, or Ctrl-C to leave.")
        if not self._reading:
            self._reading = True
            Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()
        self._entered.clear()
        await self._entered.wait()
        unasked, self.deals_unasked = self.deals_unasked, False
        return unasked or not self._no_keyboard

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        """Pass each press of Enter to the event loop. This runs in a thread."""
        with suppress(RuntimeError):  # the loop has closed
            heard = False
            with suppress(OSError):
                while os.read(0, 1024):  # a wait on sys.stdin would hold its lock at exit
                    heard = True
                    loop.call_soon_threadsafe(self._entered.set)
            if not heard:
                self._no_keyboard = True
                loop.call_soon_threadsafe(self._entered.set)


class _Company:
    """This is what the bots of one command share. The `rules` are for a table that they open."""

    def __init__(self, rules: Rules | None) -> None:
        self.rules, self.dealer, self.announcer = rules, _Dealer(), Announcer()


def opens_a_table(link: str) -> bool:
    """Say whether a link is a server's own address, with no table and no club."""
    return not club_in(link) and "table" not in parse_qs(urlsplit(link).query)


async def seat_all(bots: Sequence[LiveBot], link: str, rules: Rules | None) -> bool:
    """Seat the bots in order, and play until all have left. Say True unless one had to give up."""
    company, failed, shown = _Company(rules), list[LiveBot](), ""
    company.dealer.deals_unasked = opens_a_table(link) and len(bots) > 1

    async def attend(bot: LiveBot, link: str) -> None:
        try:
            await bot.process.loaded()
            await bot.go_to(link, company)
        except (BadBot, Stopped) as fault:
            _say(f"{bot.file} {fault}")
            failed.append(bot)
        except (ConnectionError, ValueError, Refusal) as error:
            _say(f"four-colors: {bot.file}: {error}")
            failed.append(bot)
        finally:
            bot.arrived.set()

    try:
        async with asyncio.TaskGroup() as group:
            for bot in bots:
                group.create_task(attend(bot, link))
                await bot.arrived.wait()
                if bot.table and not club_in(link):
                    link, shown = bot.table.link, bot.table.invitation
            if shown:
                _say(f"For the television: {shown}&screen")
            company.dealer.all_here.set()
    finally:
        for bot in bots:
            bot.process.end()
    return not failed


async def _wait_to_move(table: Client, due: float) -> None:
    """Wait out the delay, and then any pause, in which the server's own bots do not move either."""
    await asyncio.sleep(due - monotonic())
    await table.until(lambda view: not view.held)


def _has_people(view: View) -> bool:
    return any(not (who.bot or who.program or who.away) for who in view.seats.values())


def _with_position(cause: object, view: View) -> str:
    return f"{cause}\nThe position:\n{files.position(view)}"


def _plain_move(view: View) -> c.Move:
    """Give a move for a bot that has failed: its first playable card, or else a draw."""
    if not view.playable:
        return c.Draw(view.step)
    other = next(int(seat) for seat in view.seats if int(seat) != view.you)
    card = view.playable[0]
    return c.Play(view.step, card, "r", other, call=True)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
