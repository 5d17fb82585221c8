"""Leaving a table, by choice or not, and what that does to the game and to the host's role."""

from engine import facts as round_facts
from engine.seats import next_seat
from protocol.events import Why
from server.game.roster.facts import without
from server.game.roster.identity import Out
from server.game.table import holding, play, presence, results, seating
from server.game.table.draft import TableDraft
from server.game.table.facts import BackToLobby, Closed, Left


def leave(draft: TableDraft, seat: int, why: Why | Out) -> None:
    """Take a person or a bot out of their seat, and away from the table."""
    table, roster = draft.table, draft.roster
    id, score = table.seat(seat).who, table.match.scores[seat]
    if table.pause and table.pause.by == id:
        holding.end_pause(draft)
    draft.add(Left(seat, id, why))
    if id in roster.people and why != "replaced":  # one who is replaced stays, as a guest
        draft.dismiss(id, why)
    if not table.people:
        _hand_to_those_waiting(draft)
        return
    if roster.host == id:
        heir = table.seat(next_seat(tuple(table.connected or table.people), seat)).who
        draft.change_roster(host=heir, absent_hosts=without(roster.absent_hosts, heir))
    put_out = why not in ("left", "away", "replaced")
    if table.in_match and (table.policy.bot_replaces_leaver or table.rules.teams or put_out):
        seating.add_bot(draft, "normal", seat, score)
        play.make_owed_call(draft, seat)
    elif table.phase == "playing":
        play.act(draft, round_facts.Leave(seat))
    elif table.phase == "round_over" and len(table.occupied) < 2:
        results.abandon(draft)
    if not table.in_match:
        seating.seat_latecomers(draft)


def back_to_the_queue(draft: TableDraft, seat: int) -> None:
    """Free the seat of someone who has slept since they were given it. They keep all else."""
    id = draft.table.seat(seat).who
    draft.amend(id, excused=True, seated_asleep=False)
    seating.keep_the_role_for(draft, id)
    leave(draft, seat, "replaced")


def take_out(draft: TableDraft, player: str, why: Why | Out) -> None:
    """Make sure that a player is not at the table, whether they are seated, a guest or gone."""
    if (seat := draft.table.seat_of(player)) is not None:
        leave(draft, seat, why)
    elif draft.table.person(player):
        presence.dismiss_guest(draft, draft.table.id_for(player), why)


def _hand_to_those_waiting(draft: TableDraft) -> None:
    """Give a table that its last person has left to those who wait, or else close it."""
    table = draft.table
    for id in (id for id, queued in table.guests.items() if queued and table.policy.private):
        draft.amend(id, excused=False)
    if not (table.queue and (table.policy.private or table.phase == "lobby")):
        draft.add(Closed())
        return
    draft.add(BackToLobby())
    seating.seat_latecomers(draft)
    play.restart_clocks(draft)
