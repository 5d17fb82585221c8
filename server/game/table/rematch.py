"""Beginning a match: when the host says so, or when everyone wants one more."""

from server.game.table import holding, play, seating, turn_taking
from server.game.table.draft import TableDraft, Timing
from server.game.table.facts import OneMoreWanted
from server.game.table.state import Table


def start(draft: TableDraft, *, fill: bool) -> None:
    """Seat whoever is next, and begin a match."""
    holding.end_pause(draft)
    seating.seat_latecomers(draft)
    if draft.table.take_turns and not draft.table.in_match:
        turn_taking.change_over(draft)
    play.start(draft, fill=fill)


def ask(draft: TableDraft, seat: int, on: bool) -> None:
    if draft.table.seat(seat).one_more != on:
        draft.add(OneMoreWanted(seat, on))


def asked(table: Table) -> list[int]:
    """The seats whose people have a say. Programs, and those who will sit out, have none."""
    out = turn_taking.next_out(table) if table.take_turns else []
    people = [seat for seat, who in table.people.items() if not who.program]
    return [seat for seat in people if seat not in out] or people


def agreed_at(table: Table, timing: Timing) -> int | None:
    """When the next match begins by itself. Someone who is not looking is waited for briefly."""
    wanted = any(table.seat(seat).one_more for seat in table.connected)
    if not wanted or len(table.occupied) < 2 or table.split:
        return None
    undecided = [table.who(seat) for seat in asked(table) if not table.seat(seat).one_more]
    if any(who.looking for who in undecided):
        return None
    return max([table.at, *(who.looked_away_at + timing.for_a_glance for who in undecided)])


def begin(draft: TableDraft, _: int) -> None:
    start(draft, fill=draft.table.rules.teams)
