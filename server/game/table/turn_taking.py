"""More people than seats: at each new match, those who wait replace those who have sat longest."""

from engine.seats import SEATS
from server.game.table import seating
from server.game.table.draft import TableDraft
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


def absent_at_start(table: Table) -> tuple[str, ...]:
    """The ids of those who are away, and whom the next match would deal in."""
    out = next_out(table) if table.take_turns else []
    staying = [table.seat(seat).who for seat in table.people if seat not in out]
    dealt_in = ((id, table.roster.people[id]) for id in (staying + table.queue)[: len(SEATS)])
    return tuple(id for id, who in dealt_in if not who.at_hand)


def change_over(draft: TableDraft) -> None:
    """Swap those who are next out with the front of the queue."""
    table = draft.table
    for seat, newcomer in zip(next_out(table), table.queue, strict=False):
        seating.unseat(draft, seat)
        seating.seat_person(draft, seat, newcomer)
