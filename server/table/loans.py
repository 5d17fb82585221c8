"""A place at a table changes hands. One that was vouched for is on loan, and can be taken back."""

from typing import Final, Literal

from msgspec import structs

from protocol.events import Why
from server.people.identity import Out
from server.people.names import told_apart
from server.table import leaving, presence
from server.table.draft import TableDraft
from server.table.facts import LoansSet, PlaceMoved, Restyled, TakenBack
from server.table.state import Loan, Seat

_MOST_LOANS: Final = 4  # of one place at once


def hand_over(
    draft: TableDraft, old: str, new: str, why: Why | Out | Literal["moved"] = "moved"
) -> None:
    """Only the place changes hands. The old token keeps all else that it has."""
    table, guest = draft.table, draft.table.watcher(new)
    if table.person(old) and table.seat_of(new) is None:
        draft.add(PlaceMoved(old, new, why))
        for node in guest.nodes if guest else ():
            presence.join(draft, new, node, "", grace=bool(guest and guest.grace))


def lend(draft: TableDraft, lender: str, holder: str) -> None:
    table, who = draft.table, draft.table.person(lender)
    assert who
    waited_since = who.waited_since if isinstance(who, Seat) else who.away_since
    loan = Loan(lender, holder, waited_since + draft.context.timing.away)
    # The oldest are kept, so that no run of borrowers can push out the rightful player.
    earlier = [one for one in table.loans if one.holder == lender][: _MOST_LOANS - 1]
    _pass_on(draft, lender, holder, [*earlier, loan])
    hand_over(draft, lender, holder)


def take_back(draft: TableDraft, player: str) -> None:
    """If this player's place is on loan, they get it back."""
    table = draft.table
    if (loan := next((one for one in table.loans if one.lender == player), None)) is not None:
        draft.close_screens_of(loan.holder)
        _give_back(draft, loan, "moved")


def leave(draft: TableDraft, player: str, why: Why | Out) -> None:
    """A borrower cannot give up a place that would still be waiting for its lender."""
    if loan := held_for_lender(draft, player):
        _give_back(draft, loan, why)
    else:
        leaving.take_out(draft, player, why)


def held_for_lender(draft: TableDraft, holder: str | None) -> Loan | None:
    """The loan of this player's place, if the table would still be waiting for its lender."""
    loans = (one for one in draft.table.loans if one.holder == holder)
    return next((one for one in loans if one.held_until > draft.now), None)


def cancel(draft: TableDraft, lender: str) -> None:
    if lender in draft.table.lenders:
        draft.add(LoansSet(tuple(one for one in draft.table.loans if one.lender != lender)))


def _give_back(draft: TableDraft, loan: Loan, why: Why | Out | Literal["moved"]) -> None:
    table, lender = draft.table, loan.lender
    earlier = [one for one in table.loans[: table.loans.index(loan)] if one.holder == loan.holder]
    _pass_on(draft, loan.holder, lender, earlier)
    hand_over(draft, loan.holder, lender, why)
    who = table.person(lender)
    assert who
    name = dict(table.former).get(lender, who.name)
    name = told_apart(name, (other for other in table.names if other != who.name))
    draft.add(Restyled(lender, name, who.face, who.grace))
    if (seat := table.seat_of(lender)) is not None:
        draft.add(TakenBack(seat))


def _pass_on(draft: TableDraft, old: str, new: str, loans: list[Loan]) -> None:
    """These replace the loans of the place that goes from `old` to `new`."""
    others = (one for one in draft.table.loans if one.holder != old and one.lender != new)
    draft.add(LoansSet((*others, *(structs.replace(one, holder=new) for one in loans))))
