"""Giving up a seat, by choice or not."""

from engine import facts as round_facts
from engine.seats import next_seat
from protocol.events import Why
from server.people.identity import Out
from server.table import play, results, seating
from server.table.draft import TableDraft
from server.table.facts import (
    BackToLobby,
    Closed,
    Hosting,
    Left,
    StoppedWatching,
    WatcherRemoved,
)


def leave(draft: TableDraft, seat: int, why: Why | Out) -> None:
    table, score, who = draft.table, draft.table.match.scores[seat], draft.table.who(seat)
    draft.add(Left(seat, who.name, who.player, why, who.expected, bool(table.club_link)))
    if not table.people:
        _hand_to_those_waiting(draft)
        return
    if table.host == seat:
        successor = next_seat(tuple(table.connected or table.people), seat)
        draft.add(Hosting(successor, table.absent_host if successor != table.absent_host else None))
    put_out = why not in ("left", "away")
    if table.in_match and (table.policy.bot_replaces_leaver or table.rules.teams or put_out):
        seating.add_bot(draft, "normal", seat, score)
        play.make_owed_call(draft, seat)
    elif table.phase == "playing":
        play.act(draft, round_facts.Leave(seat))
    elif table.phase == "round_over" and len(table.occupied) < 2:
        results.abandon(draft)
    if not table.in_match:
        seating.seat_latecomers(draft)


def _hand_to_those_waiting(draft: TableDraft) -> None:
    """The last person has left. A match among bots alone is given up."""
    table = draft.table
    can_go_on = table.policy.private or table.phase == "lobby"
    if not (can_go_on and any(watcher.queued and watcher.nodes for watcher in table.watchers)):
        draft.add(Closed())
        return
    draft.add(BackToLobby())
    seating.seat_latecomers(draft)
    draft.add(Hosting(table.connected[0]))
    play.restart_clocks(draft)


def take_out(draft: TableDraft, player: str, why: Why | Out) -> None:
    """Seated, watching or gone already, they are not at the table afterwards."""
    if (seat := draft.table.seat_of(player)) is not None:
        leave(draft, seat, why)
    elif draft.table.watcher(player):
        draft.add(WatcherRemoved(player) if why == "removed" else StoppedWatching(player, why))
