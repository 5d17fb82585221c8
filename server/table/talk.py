"""Chat and reactions. The limit is kept with the seat, so more tabs do not buy more of it."""

from typing import Final

from engine.refusal import Refusal
from server.table.draft import TableDraft
from server.table.facts import Said
from server.table.names import tidy

LINE_LIMIT: Final = 140
BURST: Final = 5


def say(draft: TableDraft, seat: int, text: str, *, reaction: bool = False) -> None:
    line, gap = tidy(text, LINE_LIMIT), draft.context.timing.between_lines
    if not line:
        raise Refusal("bad_message", "There is nothing to say in that text.")
    rested_at, latest = draft.table.who(seat).rested_at, draft.now + BURST * gap
    if not draft.now <= rested_at <= latest:  # beyond `latest`, the clock was set back
        rested_at = draft.now
    if (rested_at := rested_at + gap) > latest:
        raise Refusal("too_chatty", "You are sending messages too quickly. Wait a moment.")
    draft.add(Said(seat, line, reaction, rested_at))
