"""A place at a table changes hands. One that was vouched for is on loan, and can be taken back."""

from typing import Final

from msgspec import structs

from protocol.events import Why
from server.game.roster import changes, screens
from server.game.roster.facts import PersonSet, WhyGone
from server.game.roster.identity import Identity, Out
from server.game.table import leaving, presence
from server.game.table.draft import TableDraft
from server.game.table.facts import LoansSet, PlaceMoved
from server.game.table.state import Loan

_MOST_LOANS: Final = 4  # of one place at once


def hand_over(draft: TableDraft, old: str, new: str, why: WhyGone = "moved") -> None:
    """Give one player's place to another, name and all. The old token keeps all else."""
    table, who, guest = draft.table, draft.table.person(old), draft.table.person(new)
    if who and table.seat_of(new) is None:
        moved = structs.replace(who, player=new, nodes=(), hidden=(), seen=draft.now)
        draft.add(PersonSet(table.id_for(new), moved))
        draft.add(PlaceMoved(table.id_for(old), table.id_for(new)))
        draft.dismiss(table.id_for(old), why)
        for node in guest.nodes if guest else ():
            presence.join(draft, new, node, "", grace=bool(guest and guest.grace))


def lend(draft: TableDraft, lender: str, holder: str) -> None:
    """Give the lender's place to someone who has been vouched for."""
    table, who = draft.table, draft.table.person(lender)
    assert who
    loan = Loan(lender, holder, who.waited_since + draft.context.timing.away)
    # The oldest are kept, so that no run of borrowers can push out the rightful player.
    earlier = [one for one in table.loans if one.holder == lender][: _MOST_LOANS - 1]
    _pass_on(draft, lender, holder, [*earlier, loan])
    hand_over(draft, lender, holder)


def take_back(draft: TableDraft, player: str) -> None:
    """If this player's place is on loan, they get it back."""
    table = draft.table
    if (loan := next((one for one in table.loans if one.lender == player), None)) is not None:
        screens.close(draft, {loan.holder})
        _give_back(draft, loan, "moved")


def leave(draft: TableDraft, player: str, why: Why | Out) -> None:
    """Take a player out. A borrower cannot give up a place that still waits for its lender."""
    if loan := held_for_lender(draft, player):
        _give_back(draft, loan, why)
    else:
        leaving.take_out(draft, player, why)


def held_for_lender(draft: TableDraft, holder: str | None) -> Loan | None:
    """The loan of this player's place, if the table would still be waiting for its lender."""
    loans = (one for one in draft.table.loans if one.holder == holder)
    return next((one for one in loans if one.held_until > draft.now), None)


def follow(draft: TableDraft, who: Identity) -> None:
    """Follow a change to a player's record. One who is banned or erased leaves for good."""
    changes.follow(draft, who)
    if who.out and who.player in draft.table.lenders:
        draft.add(LoansSet(tuple(one for one in draft.table.loans if one.lender != who.player)))
    if who.out:
        leave(draft, who.player, who.out)


def _give_back(draft: TableDraft, loan: Loan, why: WhyGone) -> None:
    table, id = draft.table, draft.table.id_for(loan.lender)
    was = draft.roster.former.get(id) or draft.roster.people[id]
    earlier = [one for one in table.loans[: table.loans.index(loan)] if one.holder == loan.holder]
    _pass_on(draft, loan.holder, loan.lender, earlier)
    hand_over(draft, loan.holder, loan.lender, why)
    changes.rename(draft, id, was.name, was.face)
    draft.amend(id, program=was.program, taken_back_at=draft.now)


def _pass_on(draft: TableDraft, old: str, new: str, loans: list[Loan]) -> None:
    """Make these the loans of the place that goes from `old` to `new`."""
    others = (one for one in draft.table.loans if one.holder != old and one.lender != new)
    draft.add(LoansSet((*others, *(structs.replace(one, holder=new) for one in loans))))
