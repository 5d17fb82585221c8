import asyncio
import re
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE

from tools.processes import FOUR_COLORS

_DOCS = (Path(__file__).parents[2] / "docs/write-a-bot.md").read_text(encoding="utf-8")
FIRST, SECOND = re.findall(r"```python\n(.*?)```", _DOCS, re.DOTALL)[:2]


def bot_that(*lines):
    """It does this with five cards in hand, and otherwise plays as the tutorial's first bot."""
    body = "".join(f"        {line}\n" for line in lines)
    return f"""{FIRST}
import os, sys, time
plain = choose
def choose(view, events):
    if len(view.hand) == 5 and view.playable:
{body}
    return plain(view, events)
"""


def bot_at(link, folder, text, *flags):
    (folder / "mine.py").write_text(text)
    return bots_at(link, folder, *flags, "mine.py")


@asynccontextmanager
async def bots_at(link, folder, *words):
    """Run `four-colors bot` with no keyboard. The `words` are any flags, and then its bots."""
    command = [*FOUR_COLORS, "bot", "--delay", "0", *words, link]
    pipes = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE}
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, **pipes)
    try:
        async with asyncio.timeout(120):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
