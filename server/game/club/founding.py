"""A table becomes a club. Its people keep what they had there, and nobody gains anything."""

from collections.abc import Sequence

from server.game.club import loans, members, seating
from server.game.club.draft import ClubDraft
from server.game.roster import screens
from server.game.roster.state import Person
from server.game.table.state import Table


def founders(table: Table) -> list[Person]:
    """Those who would be members: the seated people, and those who wait for a seat."""
    waiting = (table.roster.people[id] for id, queued in table.guests.items() if queued)
    return [*table.people.values(), *waiting]


def from_table(
    draft: ClubDraft, table: Table, founders: Sequence[Person], by: str, *, split: bool
) -> None:
    """Found the club, with the player `by` as its host. In a split, everyone is seated at once."""
    club, there = draft.club, table.roster
    for who in sorted(founders, key=lambda who: who.player != by):
        id = members.enrol(draft, who.player, who.name, who.face)
        draft.amend(id, time=who.time, program=who.program, since=0)  # they all know each other
        draft.amend(id, device=who.device)
        draft.amend(id, excused=who.excused or not split, expected=split and not who.away)
    draft.change_roster(locked=there.locked)
    rightful = there.people[table.rightful_host] if split and table.rightful_host else None
    if rightful and (host := club.id_of(rightful.player)):
        draft.amend(club.host, cohost=True)  # `by` was only standing in
        draft.change_roster(host=host)
    _carry_over_loans(draft, table)
    if not split:
        return
    # Those who only watched go on watching, through a lock too.
    for guest in (there.people[id].player for id in table.guests):
        if not club.id_of(guest):
            screens.give_pass(draft, guest)
    for player in dict.fromkeys(map(screens.owner, there.screens)):
        screens.give_pass(draft, player, there.screen_sponsors.get(player))
    ids = [id for id, who in club.members.items() if not who.excused]
    seating.seat(draft, ids, fill=len(ids) == 1)


def _carry_over_loans(draft: ClubDraft, table: Table) -> None:
    """Whoever could take a place back at the table can take back the membership that it became."""
    for loan in table.loans:
        if (id := draft.club.id_of(loan.holder)) and not draft.club.id_of(loan.lender):
            row = draft.club.members[id]
            was = table.roster.former.get(table.id_for(loan.lender), row)
            lender = Person(loan.lender, was.name, was.face, was.program, seen=row.seen)
            loans.keep_for(draft, id, lender)
