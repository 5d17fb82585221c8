"""Times in which nobody plays: a solo game's hold, a pause among friends, and an outage.

The match's clock follows by itself, in `TableDraft.finish`.
"""

from typing import Final

from server.game.table import play
from server.game.table.draft import TableDraft
from server.game.table.facts import LostToOutage, MatchClock, PauseSet, SoloSet
from server.game.table.state import Pause

_A_BLIP_MS: Final = 3_000  # a shorter outage has decided no match
_SHORTEST_PAUSE_MS: Final = 60_000  # a shorter one counts as this, since each restarts the clocks


def pause(draft: TableDraft, seat: int) -> None:
    """Stop the clocks and the bots. Asking again does not make a pause last longer."""
    table = draft.table
    if not table.pause:
        draft.add(PauseSet(Pause(table.seat(seat).who, draft.now + draft.context.timing.pause)))


def end_pause(draft: TableDraft) -> None:
    """Let a paused game go on, with every clock afresh."""
    if paused := draft.table.pause:
        longest = draft.context.timing.pause
        lasted = longest - max(0, paused.until - draft.now)
        draft.add(PauseSet(lasted=max(lasted, _SHORTEST_PAUSE_MS)))
        play.restart_clocks(draft)


def allow_for_outage(draft: TableDraft, interrupted: bool) -> None:
    """See that no time in which the server was down counts towards a match's limit.

    The moment at which it went down is not known, so all the time since the last entry is given
    back. A timed tournament cannot wait, so a match of its that runs out before people can
    be back counts for nobody.
    """
    table, last_entry = draft.table, draft.before.at
    if not (table.in_match and table.ends_at) or table.stopped_at or table.lost_to_outage:
        return
    up_again = draft.now if interrupted else 0 if table.awake else draft.context.started_at
    if up_again <= last_entry:
        return
    if not table.must_end_on_time:
        draft.add(MatchClock(table.ends_at, last_entry))
    elif up_again >= max(table.ends_at - draft.context.timing.reconnect, last_entry + _A_BLIP_MS):
        draft.add(LostToOutage())


def hold_solo(draft: TableDraft, on: bool) -> None:
    """Make a game against bots alone wait, or let it go on."""
    table = draft.table
    if on != table.hold:
        was_held = table.held
        draft.add(SoloSet(on, table.pace))
        if was_held:
            play.restart_clocks(draft)
