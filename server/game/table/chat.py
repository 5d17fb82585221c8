"""Chat and reactions."""

from server.game.roster import chat
from server.game.table.draft import TableDraft
from server.game.table.facts import Said, WatcherSaid


def say(draft: TableDraft, player: str, text: str, *, reaction: bool = False) -> None:
    line, who = chat.clean_line(text), draft.table.person(player)
    assert who
    rested_at = chat.rested_after_a_line(
        who.rested_at, draft.now, draft.context.timing.between_lines
    )
    if (seat := draft.table.seat_of(player)) is None:
        draft.add(WatcherSaid(player, line, reaction, rested_at, draft.now))
    else:
        draft.add(Said(seat, line, reaction, rested_at, True, draft.now))
