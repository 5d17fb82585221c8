"""Someone says that an absent member is them, and a member who knows that one answers.

Only someone who was a member when the absent one was last here can answer. Anyone else might be
the asker, with a second token. If the absent one is in a match, their opponents must all agree too,
because the asker gets to see a hand.
"""

from typing import Final

from engine.refusal import Refusal
from server.club import loans, members
from server.club.draft import ClubDraft
from server.club.facts import AgreementsSet, Requested, without
from server.club.state import Club
from server.people import requests
from server.people.ids import person_id

CANNOT_VOUCH: Final = "Only someone who was a member when they were last here can answer that."


def ask(draft: ClubDraft, player: str, name: str) -> None:
    club = draft.club
    members.refuse_the_removed(club, player)
    draft.add(Requested(requests.with_request(club.requests, player, name, club.away)))


def withdraw(draft: ClubDraft, player: str) -> None:
    if player in draft.club.requests:
        draft.add(Requested(without(draft.club.requests, player)))


def to_answer(club: Club, id: str) -> tuple[str, ...]:
    """The requests that wait for this member, by the ids of their askers."""
    askers = (asker for asker in club.all_requests if _waits_for(club, asker, id))
    return tuple(person_id(club.id, asker) for asker in askers)


def answer(draft: ClubDraft, by: str, id: str, agree: bool) -> None:
    club = draft.club
    asker = requests.asker_with_id(club.id, club.all_requests, id)
    if not (club.can_vouch(by, asker) or by in club.opponents(asker)):
        raise Refusal("cannot_vouch", CANNOT_VOUCH)
    if not agree:
        withdraw(draft, asker)
        return
    agreement = requests.Agreement(asker, club.requests[asker], club.members[by].player)
    if agreement not in club.agreements:
        draft.add(AgreementsSet((*club.agreements, agreement)))
    vouchers, undecided = _answers(club, asker)
    if vouchers and not undecided:
        vouch(draft, asker, min(club.members[one].since for one in vouchers))


def vouch(draft: ClubDraft, asker: str, voucher_since: int = 0) -> None:
    """Agree to a request. The operator knows everyone, and so gives no `voucher_since`."""
    club = draft.club
    is_known = club.id_of(asker) or club.suspended_id(asker) or asker in club.lenders
    if not is_known and (id := club.id_of(club.all_requests.get(asker, ""))):
        loans.lend(draft, id, asker, voucher_since)
    withdraw(draft, asker)


def _answers(club: Club, asker: str) -> tuple[list[str], list[str]]:
    """The members who have vouched for the asker, and the opponents who have yet to agree."""
    agreed = {club.id_of(player) for player in requests.agreed(club.agreements, asker)}
    vouchers = [id for id in agreed if id and club.can_vouch(id, asker)]
    return vouchers, [id for id in club.opponents(asker) if id not in agreed]


def _waits_for(club: Club, asker: str, id: str) -> bool:
    """If the last opponent to decide has since gone, the others are asked once more."""
    vouchers, undecided = _answers(club, asker)
    return id in undecided or (club.can_vouch(id, asker) and not (vouchers and undecided))
