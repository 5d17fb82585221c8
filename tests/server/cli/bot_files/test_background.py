"""A live table's bot, asked with no table."""

import pytest
from msgspec import structs

from engine.match import Match
from engine.rules import Rules
from protocol import commands as c
from server.cli.bot_files.background import BackgroundBot, Stopped
from server.cli.bot_files.bench import Bench
from server.cli.bot_files.files import BadBot
from server.cli.bot_files.processes import Fault, Watch

SECOND_MOVE_FAILS = """
import os, time
from four_colors import moves
asked = 0
def choose(view, events):
    global asked
    asked += 1
    if asked == 2:
        {}
    return moves.Draw()
"""


@pytest.fixture
def view(tmp_path):
    """A real view, but with a value that only a newer server would send."""
    (file := tmp_path / "fails.py").write_text("def choose(view, events): 1 / 0")
    with pytest.raises(Fault) as fault:
        Bench(Watch(60)).play([str(file), "random"], Rules(), 3, 0, Match(rounds=1))
    return structs.replace(fault.value.doing.view, color="purple")


@pytest.mark.parametrize(
    ("line", "error", "cause"),
    [
        ("1 / 0", BadBot, "ZeroDivisionError"),
        ("os._exit(1)", Stopped, "^ended its process$"),
        ("time.sleep(60)", Stopped, "^gave no answer in time"),
    ],
)
async def test_a_bot_plays_on_after_an_error_but_not_once_its_process_is_lost(
    line, error, cause, view, tmp_path
):
    (file := tmp_path / "mine.py").write_text(SECOND_MOVE_FAILS.format(line))
    bot = BackgroundBot(str(file), 1 if "sleep" in line else 60)
    try:
        await bot.loaded()
        assert await bot.choose(view, []) == c.Draw(view.step)
        with pytest.raises(error, match=cause):
            await bot.choose(view, [])
        if error is BadBot:
            assert await bot.choose(view, []) == c.Draw(view.step)
        else:
            with pytest.raises(Stopped):
                await bot.choose(view, [])
    finally:
        bot.end()
