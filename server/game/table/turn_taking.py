"""More people than seats: at each new match, those who wait replace those who have sat longest."""

from engine.seats import SEATS
from server.game.table import seating
from server.game.table.draft import TableDraft
from server.game.table.facts import TakingTurns
from server.game.table.state import Table


def next_out(table: Table) -> list[int]:
    """The seats that change hands next. Only those who have played go; of equals, the host last."""
    played = [seat for seat in table.people if table.seat(seat).since_deal < table.deals]
    played.sort(
        key=lambda seat: (table.seat(seat).since_deal, (seat - table.host - 1) % len(SEATS))
    )
    return played[: max(0, len(table.queue) - (len(SEATS) - len(table.people)))]


def plays_in(table: Table) -> dict[str, int]:
    """In which match each guest in the queue will play, by id. 1 is the next."""
    now = len(SEATS) - len(table.people) + len(next_out(table))
    return {
        id: 1 if place < now else 2 + (place - now) // len(SEATS)
        for place, id in enumerate(table.queue)
    }


def change_over(draft: TableDraft) -> None:
    """Swap those who are next out with the front of the queue."""
    table = draft.table
    host = table.waiting_host or draft.roster.host
    for seat, newcomer in zip(next_out(table), table.queue, strict=False):
        seating.unseat(draft, seat)
        seating.seat_person(draft, seat, newcomer)
    if host in table.guests:  # the role stays with the seat meanwhile
        draft.add(TakingTurns(table.take_turns, host))


def restore_the_host(draft: TableDraft) -> None:
    """Give the role back to a host who was sitting out, once they have a seat again."""
    table = draft.table
    if table.waiting_host and table.waiting_host not in table.guests:
        if table.seat_with(table.waiting_host) is not None:
            draft.change_roster(host=table.waiting_host, absent_hosts={})
        draft.add(TakingTurns(table.take_turns))
