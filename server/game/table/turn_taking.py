"""More people than seats: at each new match, those who wait replace those who have sat longest."""

from engine.seats import SEATS
from server.game.table import seating
from server.game.table.draft import TableDraft
from server.game.table.facts import Awaited, Hosting, Left, TakingTurns
from server.game.table.state import Table, Watcher


def queue(table: Table) -> list[Watcher]:
    return [watcher for watcher in table.watchers if watcher.queued and watcher.nodes]


def next_out(table: Table) -> list[int]:
    """Only those who have played. Of equals, the host goes last."""
    played = [seat for seat, who in table.people.items() if who.since_deal < table.deals]
    played.sort(key=lambda seat: (table.who(seat).since_deal, (seat - table.host - 1) % len(SEATS)))
    return played[: max(0, len(queue(table)) - (len(SEATS) - len(table.people)))]


def plays_in(table: Table) -> dict[str, int]:
    """By player: 1 is the next match."""
    now = len(SEATS) - len(table.people) + len(next_out(table))
    return {
        watcher.player: 1 if place < now else 2 + (place - now) // len(SEATS)
        for place, watcher in enumerate(queue(table))
    }


def change_over(draft: TableDraft) -> None:
    table = draft.table
    host = table.waiting_host or table.who(table.host).player
    for seat, newcomer in zip(next_out(table), queue(table), strict=False):
        who = table.who(seat)
        draft.add(Left(seat, who.name, who.player, "replaced"))
        draft.add(Awaited(Watcher.from_seat(who)))
        seating.seat_person(draft, seat, newcomer.seated())
    if host and table.watcher(host):  # the role stays with the seat meanwhile
        draft.add(TakingTurns(table.take_turns, host))


def restore_the_host(draft: TableDraft) -> None:
    table = draft.table
    if table.waiting_host and not table.watcher(table.waiting_host):
        if (seat := table.seat_of(table.waiting_host)) is not None:
            draft.add(Hosting(seat))
        draft.add(TakingTurns(table.take_turns))
