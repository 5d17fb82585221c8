"""A table of strangers: no host, no typing, and a start that nobody has to ask for."""

from engine.refusal import Refusal
from server.game.table import leaving, play, presence
from server.game.table.draft import TableDraft
from server.game.table.facts import Clock


def sit_down(
    draft: TableDraft,
    player: str,
    node: str,
    name: str,
    face: int | None,
    grace: bool,
    program: bool = False,
) -> None:
    """Seat a stranger whom matchmaking has sent. The fourth to come starts the match."""
    table = draft.table
    has_room = table.phase == "lobby" or (table.in_match and table.has(player))
    if not (table.policy.starts_itself and has_room):
        raise Refusal("table_full", "That table has begun.")
    if not table.people:
        draft.add(Clock())
    presence.join(
        draft, player, node, name, face=face, grace=grace, program=program, sent_here=True
    )
    if table.phase == "lobby" and not table.free:
        _drop_the_absent(draft)
        if not table.free:
            play.start(draft, fill=False)


def begin(draft: TableDraft, _: int) -> None:
    """Start with whoever has come, and fill the other seats with bots."""
    _drop_the_absent(draft)
    play.start(draft, fill=True)


def _drop_the_absent(draft: TableDraft) -> None:
    for player in draft.roster.away:
        leaving.take_out(draft, player, "away")
