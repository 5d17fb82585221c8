import re
from pathlib import Path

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
