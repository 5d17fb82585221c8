"""Chat's limits. They are kept with the person, so more tabs do not buy more of it."""

from collections.abc import Callable
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from protocol.view import Line
from server.game.roster.identity import ANONYMOUS
from server.game.roster.names import tidy

LINE_LIMIT: Final = 140
BURST: Final = 5


def clean_line(text: str) -> str:
    if line := tidy(text, LINE_LIMIT):
        return line
    raise Refusal("bad_message", "There is nothing to say in that text.")


def rested_after_a_line(rested_at: int, now: int, gap: int) -> int:
    """When a person's recent chat will stop counting against them, if they may say more now."""
    latest = now + BURST * gap
    if not now <= rested_at <= latest:  # beyond `latest`, the clock was set back
        rested_at = now
    if rested_at + gap > latest:
        raise Refusal("too_chatty", "You are sending messages too quickly. Wait a moment.")
    return rested_at + gap


def with_line(chat: dict[str, Line] | None, line: Line, kept: int) -> dict[str, Line]:
    lines = list((chat or {}).items())
    number = int(lines[-1][0]) + 1 if lines else 1
    return dict([*lines, (str(number), line)][-kept:])


def relabelled(
    chat: dict[str, Line] | None, is_theirs: Callable[[Line], bool], name: str, face: int | None
) -> dict[str, Line] | None:
    """With their new name and face or, if they are now anonymous, without their lines."""
    lines = {
        number: structs.replace(line, name=name, face=face) if is_theirs(line) else line
        for number, line in (chat or {}).items()
        if name != ANONYMOUS or not is_theirs(line)
    }
    return lines or None
