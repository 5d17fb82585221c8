"""A table of strangers: no host, no typing, and a start that nobody has to ask for."""

from engine.refusal import Refusal
from server.table import play, presence
from server.table.draft import TableDraft
from server.table.facts import Clock


def sit_down(
    draft: TableDraft, player: str, node: str, name: str, face: int | None, grace: bool
) -> None:
    table = draft.table
    if not table.open or not (table.phase == "lobby" or (table.in_match and table.has(player))):
        raise Refusal("table_full", "That table has begun.")
    if not table.people:
        draft.add(Clock())
    presence.join(draft, player, node, name, face=face, grace=grace, sent_here=True)
    if table.phase == "lobby" and not table.free:
        play.start(draft, fill=False)


def begin(draft: TableDraft, _: int) -> None:
    play.start(draft, fill=True)
