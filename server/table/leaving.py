"""Giving up a seat, by choice or not."""

from engine import facts as round_facts
from engine.refusal import Refusal
from engine.seats import next_seat
from protocol.events import Why
from server.table import play, results, seating
from server.table.draft import TableDraft
from server.table.facts import Closed, Hosting, Left, Unranked


def leave(draft: TableDraft, seat: int, why: Why) -> None:
    table = draft.table
    _vacate(draft, seat, why)
    if not table.people:
        draft.add(Closed())
        return
    if table.host == seat:
        successor = next_seat(tuple(table.connected or table.people), seat)
        draft.add(Hosting(successor, table.absent_host if successor != table.absent_host else None))
    if table.phase == "playing":
        play.act(draft, round_facts.Leave(seat))
    elif table.phase == "round_over" and len(table.occupied) < 2:
        results.abandon(draft)
    if not table.in_match:
        seating.seat_latecomers(draft)


def remove(draft: TableDraft, seat: int) -> None:
    table = draft.table
    who = table.seats[seat]
    if not who:
        raise Refusal("empty_seat", "Nobody is in that seat.")
    if seat == table.host:
        raise Refusal("not_allowed", "You cannot remove yourself: leave instead.")
    if not table.in_match:
        leave(draft, seat, "removed")
        return
    if who.bot:
        raise Refusal("locked", "Bots cannot be removed during a match.")
    score = table.match.scores[seat]
    _vacate(draft, seat, "removed")
    seating.add_bot(draft, "normal", seat, score)
    draft.add(Unranked())
    play.make_owed_call(draft, seat)


def _vacate(draft: TableDraft, seat: int, why: Why) -> None:
    who = draft.table.who(seat)
    draft.add(Left(seat, who.name, who.player, why))
