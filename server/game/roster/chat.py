"""Chat and reactions. The limit on them is kept with the person, so more tabs do not buy more."""

from typing import Any, Final

from engine.refusal import Refusal
from protocol.view import Line
from server.game.roster.draft import Draft
from server.game.roster.facts import Said
from server.game.roster.names import tidy
from server.game.roster.state import Remark, Roster

LINE_LIMIT: Final = 140
BURST: Final = 5


def say(
    draft: Draft[Any],
    id: str,
    text: str,
    *,
    reaction: bool,
    gap: int,
    at: int,
    aim: tuple[int | None, str] = (None, ""),
) -> None:
    """Add a line. After a burst, a person may say one every `gap` milliseconds.

    `aim` is the seat that a reaction is aimed at, and the id of any person in it.
    """
    if not (line := tidy(text, LINE_LIMIT)):
        raise Refusal("bad_message", "There is nothing to say in that text.")
    rested_at, latest = draft.roster.people[id].rested_at, draft.now + BURST * gap
    if not draft.now <= rested_at <= latest:  # beyond `latest`, the clock was set back
        rested_at = draft.now
    if rested_at + gap > latest:
        raise Refusal("too_chatty", "You are sending messages too quickly. Wait a moment.")
    draft.add(Said(Remark(id, line, reaction, at, *aim), rested_at + gap))


def lines(roster: Roster) -> dict[str, Line] | None:
    """The chat as it is shown, with each speaker's present name and face."""
    shown = {}
    for number, said in roster.chat.items():
        who = roster.shown(said.who)
        aim = said.to, said.target or None
        shown[number] = Line(said.who, who.name, said.text, who.face, said.reaction, said.at, *aim)
    return shown or None
