"""A bot file at a live table thinks in a process of its own, so that the others can play on."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from engine import facts as f
from engine.bots import STRATEGIES
from protocol import commands as c
from protocol.view import View
from server.cli.bot_files import files
from server.cli.bot_files.built_in import BuiltIn
from server.cli.bot_files.files import BadBot, Events
from server.cli.bot_files.processes import LOADING_SECONDS, BotProcess, Doing, Fault, Watch


class Stopped(Exception):
    """The bot has hung or died, and can answer no more. The message says which."""


class BackgroundBot:
    """This lets the event loop await one bot file, which runs in a `BotProcess`.

    A question raises `BadBot` if the bot raised an error or gave a bad answer, after which it can
    be asked again. It raises `Stopped` if the process has ended.
    """

    def __init__(self, file: str, seconds: float) -> None:
        self._file, self._process = file, BotProcess[f.Move | BadBot | None](seconds)
        self._thread = ThreadPoolExecutor(1)  # so the sockets stay alive, and questions take turns

    async def loaded(self) -> None:
        """Load the file, and wait until it is ready to play."""
        await self._ask(None, [])

    async def choose(self, view: View, events: Events) -> c.Move:
        """Ask for a move, and give it as a command for the table."""
        move = await self._ask(view, events)
        assert move is not None
        return _command(view.step, move)

    async def round_over(self, view: View, events: Events) -> None:
        """Show the bot how a round has ended."""
        await self._ask(view, events)

    def end(self) -> None:
        """End the process, even if the bot is in the middle of thinking."""
        self._process.kill()  # first, or the thread would wait for its answer
        self._thread.shutdown(cancel_futures=True)
        self._process.end()

    async def _ask(self, view: View | None, events: Events) -> f.Move | None:
        doing = Doing(self._file, seated=(), seed=0, number=0, view=view, events=list(events))
        return await asyncio.wrap_future(self._thread.submit(self._wait_for_answer, doing))

    def _wait_for_answer(self, doing: Doing) -> f.Move | None:
        if self._process.ended:
            raise Stopped("ended its process")
        try:
            answer = self._process.ask(partial(_answer, doing))
        except ChildProcessError:  # it died before it came to the bot
            raise Stopped("ended its process") from None
        if isinstance(answer, Fault):
            raise Stopped(answer.cause)
        if isinstance(answer, BadBot):
            raise answer
        return answer


@cache
def _load_once(bot: str) -> files.Bot | BuiltIn:
    """Load a bot in its own process, and keep it, so that it remembers between moves."""
    return BuiltIn(bot) if bot in STRATEGIES else files.load(bot)


def _answer(doing: Doing, watch: Watch, _: range) -> Iterator[f.Move | BadBot | None]:
    """Put one question to the bot, in its own process. With no view, it is only loaded."""
    answer: f.Move | BadBot | None = None
    watch.begin(doing, watch.seconds if doing.view else LOADING_SECONDS)
    try:
        bot = _load_once(doing.bot)
        if doing.view and doing.view.phase == "playing":
            answer = bot.choose(doing.view, doing.events)
        elif doing.view:
            bot.round_over(doing.view, doing.events)
    except BadBot as bad:
        answer = bad
    watch.end()
    yield answer


def _command(step: int, move: f.Move) -> c.Move:
    """Turn the engine's move into the command that makes it. The last card is always called."""
    if isinstance(move, f.Play):
        return c.Play(step, move.card, move.color, move.target, call=True, also=move.also)
    if isinstance(move, f.Draw):
        return c.Draw(step)
    return c.Keep(step) if isinstance(move, f.Keep) else c.Challenge(step)
