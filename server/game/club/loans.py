"""A membership that someone was vouched for is on loan, in case the voucher was wrong.

For 14 days its earlier player can take it back. Meanwhile the loan notes what the borrower
changes, and what anyone whom the borrower has promoted changes, so that all of it can be undone.

Loans can overlap. They all note the same earlier position for a member, so that ending one never
hands out a role that ending another took away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from msgspec import UNSET, UnsetType, structs

from server.game.club import hosts, members, tables
from server.game.club.draft import ClubDraft
from server.game.club.facts import (
    Arranged,
    LoansSet,
    MembershipEnded,
    MembershipSet,
    NextGameSet,
    TournamentSet,
)
from server.game.club.state import (
    LOAN_MS,
    Arrangement,
    Club,
    Loan,
    Position,
    Tournament,
    joining_order,
)
from server.game.roster import changes
from server.game.roster.facts import FormerSet, PersonSet
from server.game.roster.identity import ANONYMOUS, Identity
from server.game.roster.state import Person

_MOST_LOANS: Final = 6  # of one membership at once
_POWER: Final = {"removed": 0, "member": 0, "cohost": 1, "host": 2}


def lend(draft: ClubDraft, id: str, player: str, voucher_since: int) -> None:
    """Give a membership to a borrower, who counts as no earlier a member than their voucher."""
    who = draft.club.members[id]
    keep_for(draft, id, who)
    tables.hand_over(draft, id, player)
    borrower = structs.replace(who, player=player, since=max(who.since, voucher_since))
    draft.add(PersonSet(id, borrower, moved_from=who.player))


def keep_for(draft: ClubDraft, id: str, lender: Person) -> None:
    """Begin a loan, so that this person can take the membership back as it is now."""
    club = draft.club
    # The oldest are kept, so that no run of borrowers can push out the rightful player.
    earlier = club.loans.get(id, ())[: _MOST_LOANS - 1]
    undo = Arrangement(positions={id: _noted_positions(club).get(id, _position(club, id))})
    draft.add(
        LoansSet(id, (*earlier, Loan(lender, draft.now, club.joined, club.membership(id), undo)))
    )


def _take_back(draft: ClubDraft, player: str) -> None:
    club = draft.club
    if not (id := club.lenders.get(player)) or club.id_of(player):
        return
    loans = club.loans[id]
    place = [loan.was.player for loan in loans].index(player)
    loan = loans[place]
    draft.add(LoansSet(id, loans[:place]))
    tables.hand_over(draft, id, player)
    lent = club.members.get(id) or draft.roster.former.get(id, loan.was)
    # The role is the undoing's business: a real host may have changed it for good.
    role = {
        "cohost": lent.cohost and id in club.members,
        "time": lent.time,
        "unchosen": lent.unchosen,
    }
    back = structs.replace(loan.was, nodes=(), taken_back_at=draft.now, **role)
    members.resume(draft, id, back, moved_from=lent.player)
    draft.add(MembershipSet(id, loan.membership))
    changes.rename(draft, id, back.name, None)  # someone may have taken the name
    _undo(draft, loan.undo)


def arrive(draft: ClubDraft, player: str) -> None:
    """Call this before a player joins. If their membership is on loan, they get it back.

    If they are a host who had vanished, no loan may later bring back those who stood in for them.
    """
    _take_back(draft, player)
    host = draft.club.id_of(player)
    if host not in draft.roster.absent_hosts:
        return

    def settled(loan: Loan) -> Loan:
        noted = loan.undo.positions.items()
        positions = {id: was for id, was in noted if id != host and not was.unchosen}
        return structs.replace(loan, undo=structs.replace(loan.undo, positions=positions))

    for id, loans in draft.club.loans.items():
        _set(draft, id, tuple(map(settled, loans)))


def is_borrower(club: Club, id: str) -> bool:
    """Does this member have their membership on loan, or their role from someone who has?"""
    return any(
        _covers(club, lent, loan, id) for lent, loans in club.loans.items() for loan in loans
    )


@contextmanager
def noting_changes(draft: ClubDraft, by: str) -> Iterator[None]:
    """Wrap whatever a member does, so that the loans note it. Unless they borrow, it stands."""
    club = draft.club
    if not club.loans:
        yield
        return
    covering = {
        (id, loan.was.player)
        for id, loans in club.loans.items()
        for loan in loans
        if _covers(club, id, loan, by)
    }
    before = _arrangement(club)
    yield
    changed, earliest = _changed(before, _arrangement(club)), _noted_positions(club)
    if _is_played_on(club, before.tournament):
        changed = structs.replace(changed, tournament=UNSET)

    def noted(id: str, loan: Loan) -> Loan:
        if (id, loan.was.player) in covering:
            return _also_undoing(club, loan, changed, earliest)
        return loan if covering else _no_longer_undoing(club, id, loan, changed)

    for id, loans in club.loans.items():
        _set(draft, id, tuple(noted(id, loan) for loan in loans))


def follow(draft: ClubDraft, who: Identity) -> None:
    """Bring what the loans remember of a player into line with a new name, ban or erasure."""
    club = draft.club
    removed = club.suspended_id(who.player) if who.player in club.roster.removed else None

    def updated(id: str, loan: Loan) -> Loan:
        if who.out and removed:  # no undoing may bring them back
            return _no_longer_undoing(
                club, id, loan, Arrangement(positions={removed: Position("removed")})
            )
        if who.name and loan.was.player == who.player:
            return structs.replace(
                loan, was=structs.replace(loan.was, name=who.name, face=who.face)
            )
        return loan

    lent = club.lenders.get(who.player) if who.out == "erased" else None
    if lent and (gone := draft.roster.former.get(lent)):
        # The borrower has gone, and may well have gone by the lender's name.
        draft.add(FormerSet(lent, structs.replace(gone, name=ANONYMOUS, face=None, banned=True)))
    for id, loans in club.loans.items():
        kept = (loan for loan in loans if who.out != "erased" or loan.was.player != who.player)
        _set(draft, id, tuple(updated(id, loan) for loan in kept))


def next_lapse(club: Club) -> int | None:
    return min((loans[0].at + LOAN_MS for loans in club.lent.values()), default=None)


def lapse(draft: ClubDraft) -> None:
    """Drop the loans that have run out, which makes what their borrowers did final."""
    running = draft.club.loans
    for id in draft.club.lent:
        _set(draft, id, running.get(id, ()))


def _set(draft: ClubDraft, id: str, loans: tuple[Loan, ...]) -> None:
    club = draft.club
    if loans != club.lent.get(id):
        draft.add(LoansSet(id, loans))
    if not loans and club.suspended.get(id) == "left":
        draft.add(MembershipEnded(id))


def _covers(club: Club, lent: str, loan: Loan, id: str) -> bool:
    """Has this member the lent membership, or a role that its borrower gave them?"""
    was = loan.undo.positions.get(id)
    return id == lent or (was is not None and _POWER[was.role] < _POWER[_position(club, id).role])


def _position(club: Club, id: str) -> Position:
    if not (who := club.members.get(id)):
        return Position("removed")
    role: Final = "host" if id == club.host else "cohost" if who.cohost else "member"
    return Position(role, who.time, who.unchosen)


def _noted_positions(club: Club) -> dict[str, Position]:
    """The positions to which the running loans would return members."""
    running = (loan for loans in club.loans.values() for loan in loans)
    return {id: was for loan in running for id, was in loan.undo.positions.items()}


def _arrangement(club: Club) -> Arrangement:
    """All that a host can change, as it stands."""
    game, removed = club.next_game, members.removed(club).keys() & club.suspended
    return Arrangement(
        (club.typed_title, club.title_form),
        club.rules,
        club.roster.locked,
        club.invitation,
        game and structs.replace(game, answers={}, announced=False),
        {id: _position(club, id) for id in (*club.members, *sorted(removed))},
        club.tournament,
    )


def _is_played_on(club: Club, was: Tournament | UnsetType | None) -> bool:
    """Is this tournament still running, or has it been won? Play is never undone."""
    kept = (club.tournament, club.last_tournament)
    return isinstance(was, Tournament) and any(one and one.number == was.number for one in kept)


def _settings(part: Arrangement) -> dict[str, object]:
    """The fields that this part of an arrangement has, apart from the positions."""
    fields = structs.asdict(part).items()
    return {name: value for name, value in fields if value is not UNSET and name != "positions"}


def _changed(before: Arrangement, after: Arrangement) -> Arrangement:
    """The part of `before` that is no longer so."""
    same = {name: UNSET for name, was in _settings(before).items() if was == getattr(after, name)}
    moved = {id: was for id, was in before.positions.items() if was != after.positions.get(id)}
    return structs.replace(before, **same, positions=moved)


def _also_undoing(
    club: Club, loan: Loan, changed: Arrangement, earliest: dict[str, Position]
) -> Loan:
    """The loan, with these changes to undo as well. The first change of each thing counts.

    Someone who has both joined and gone since the loan began is not kept. A removal is not noted
    for a membership that is on loan, because it would fall on the lender.
    """
    first = {
        id: earliest.get(id, was)
        for id, was in changed.positions.items()
        if was.role != "removed" or id not in club.loans
    }
    positions = {
        id: was
        for id, was in (first | loan.undo.positions).items()
        if id in club.members or joining_order(id) <= loan.joined
    }
    undo = structs.replace(changed, **_settings(loan.undo), positions=positions)
    return structs.replace(loan, undo=undo)


def _no_longer_undoing(club: Club, lent: str, loan: Loan, changed: Arrangement) -> Loan:
    """The loan, with these changes made final.

    Removing the borrower is still undone, because that was not meant for the lender.
    """
    new_host = any(was.role == "host" for id, was in changed.positions.items() if id != club.host)
    positions = {
        id: was
        for id, was in loan.undo.positions.items()
        if id not in changed.positions or (id == lent and id not in club.members)
        if not (new_host and was.role == "host")
    }
    settled = dict.fromkeys(_settings(changed), UNSET)
    return structs.replace(loan, undo=structs.replace(loan.undo, **settled, positions=positions))


def _undo(draft: ClubDraft, undo: Arrangement) -> None:
    """Put the club back as a loan has noted it."""
    club = draft.club
    for id, was in undo.positions.items():
        if club.suspended.get(id) == "removed" and (who := draft.roster.former.get(id)):
            members.lift_removal(draft, who.player)
            members.resume(draft, id, who)
            changes.rename(draft, id, who.name, None)  # someone may have taken the name
        if was.role == "host" and id in club.members:
            draft.change_roster(host=id)
    for id, was in undo.positions.items():
        if id in club.members:
            # Whoever stays host only because the earlier one has gone was chosen by nobody.
            unchosen = was.unchosen or (id == club.host and was.role != "host")
            draft.amend(id, cohost=was.role == "cohost", time=was.time, unchosen=unchosen)
    for id, was in undo.positions.items():
        if was.role == "removed" and id in club.members:
            members.leave(draft, id, "removed")
    hosts.find_a_host(draft)
    if undo.title is not UNSET:
        draft.add(Arranged(*undo.title))
    if undo.rules is not UNSET:
        draft.add(Arranged(rules=undo.rules))
    if undo.locked is not UNSET:
        draft.change_roster(locked=undo.locked)
    if undo.invitation is not UNSET:
        draft.add(Arranged(invitation=undo.invitation))
    if undo.next_game is not UNSET:
        draft.add(NextGameSet(undo.next_game))
    # One that the borrower only began goes on, and one whose time is up stays called off.
    if isinstance(lost := undo.tournament, Tournament) and (lost.ends_at or draft.now) >= draft.now:
        draft.add(TournamentSet(lost))
