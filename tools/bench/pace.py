"""The share of a default match against three bots that one person spends waiting."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from engine.rules import Rules
from protocol import commands as c
from server.game.table.draft import Timing
from tools import solo_play
from tools.bench.support.figures import Rows

COLUMNS = ("bots' pauses", "waiting")
# Chosen so that even pauses of 0.9 s give the 55% that was seen in play.
PERSON: Final = solo_play.Person("normal", thinking_ms=2_200)


def waiting_share(
    matches: int, person: solo_play.Person, timing: Timing, commands: Sequence[c.Command] = ()
) -> float:
    played = [
        solo_play.match(person, ("normal",) * 3, Rules(), seed, timing, commands)
        for seed in range(matches)
    ]
    waiting = sum(one.waiting_ms for one in played)
    return waiting / (waiting + sum(one.own_ms for one in played))


def with_even_pauses(matches: int) -> float:
    """The slow pace is even, at 1.8 times the delay: 0.9 s, as at a table of several people."""
    return waiting_share(matches, PERSON, Timing(bot_delay=500), [c.SetPace("slow")])


async def rows(_: Path, *, matches: int = 50) -> Rows:
    yield "an even 0.9 s, as at a table of several people", f"{with_even_pauses(matches):.0%}"
    for what, person in (
        ("the normal pace for one person", PERSON),
        ("the same, with `hurry` after every turn", PERSON._replace(hurries=True)),
    ):
        yield what, f"{waiting_share(matches, person, Timing()):.0%}"
