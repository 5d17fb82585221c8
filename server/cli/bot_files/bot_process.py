"""One bot file in a process of its own, so that if it hangs or dies the others play on."""

import asyncio
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, Final

import msgspec

from engine import facts as f
from four_colors.views import read_view
from protocol import commands as c
from protocol.view import View
from server.cli.bot_files import files
from server.cli.bot_files.files import BadBot
from server.cli.bot_files.workers import LOADING_SECONDS

_PROCESSES: Final = get_context("spawn")


class Stopped(Exception):
    """The bot can answer no more. The message says why."""


class BotProcess:
    def __init__(self, file: str, seconds: float) -> None:
        self._seconds = seconds
        self._pipe, theirs = _PROCESSES.Pipe()
        self._process = _PROCESSES.Process(target=_serve, args=(file, theirs))
        self._process.start()
        theirs.close()
        self._thread = ThreadPoolExecutor(1)  # the sockets stay alive while it thinks

    async def loaded(self) -> None:
        await self._ask(b"", LOADING_SECONDS, f"did not load within {LOADING_SECONDS} s")

    async def choose(self, view: View, events: list[dict[str, Any]]) -> c.Move:
        answer = await self._call("choose", view, events)
        move: c.Move = msgspec.convert(answer, c.Play | c.Draw | c.Keep | c.Challenge)
        return move

    async def round_over(self, view: View, events: list[dict[str, Any]]) -> None:
        await self._call("round_over", view, events)

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._thread.shutdown(cancel_futures=True)
        self._pipe.close()

    async def _call(self, function: str, view: View, events: list[dict[str, Any]]) -> object:
        late = f"gave no answer in time (--move-seconds {self._seconds:g})"
        return await self._ask(msgspec.json.encode((function, view, events)), self._seconds, late)

    async def _ask(self, question: bytes, seconds: float, late: str) -> object:
        def exchange() -> bytes:
            try:
                if question:
                    self._pipe.send_bytes(question)
                if self._pipe.poll(seconds):
                    return self._pipe.recv_bytes()
            except (EOFError, OSError):
                raise Stopped("ended its process") from None
            self._process.kill()
            raise Stopped(late)

        reply = await asyncio.wrap_future(self._thread.submit(exchange))
        answer, fault = msgspec.json.decode(reply)
        if fault:
            raise BadBot(fault)
        return answer


def _serve(file: str, pipe: Connection) -> None:
    def reply(answer: object = None, fault: str = "") -> None:
        pipe.send_bytes(msgspec.json.encode((answer, fault.encode(errors="replace").decode())))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    sys.stdout = sys.stderr  # not buffered, so that no print is lost when it is ended
    with suppress(EOFError, ConnectionError):
        try:
            bot = files.load(file)
        except BadBot as bad:
            reply(fault=str(bad))
            return
        reply()
        while True:
            function, json, events = msgspec.json.decode(pipe.recv_bytes())
            view = read_view(json)
            try:
                if function == "choose":
                    reply(_command(view.step, bot.choose(view, events)))
                else:
                    bot.round_over(view, events)
                    reply()
            except BadBot as bad:
                reply(fault=str(bad))


def _command(step: int, move: f.Move) -> c.Move:
    if isinstance(move, f.Play):
        return c.Play(step, move.card, move.color, move.target, call=True)
    if isinstance(move, f.Draw):
        return c.Draw(step)
    return c.Keep(step) if isinstance(move, f.Keep) else c.Challenge(step)
