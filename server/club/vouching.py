"""Someone says that an absent member is them, and a member who is here answers."""

from server.club import members
from server.club.draft import ClubDraft
from server.club.facts import Requested, without
from server.people import requests


def ask(draft: ClubDraft, player: str, name: str) -> None:
    club = draft.club
    members.refuse_the_removed(club, player)
    draft.add(Requested(requests.with_request(club.requests, player, name, club.away)))


def withdraw(draft: ClubDraft, player: str) -> None:
    if player in draft.club.requests:
        draft.add(Requested(without(draft.club.requests, player)))


def answer(draft: ClubDraft, id: str, agree: bool) -> None:
    """The old token can take the membership back for a while, in case the voucher was wrong."""
    club, asked = draft.club, draft.club.all_requests
    asker = requests.asker_with_id(club.id, asked, id)
    withdraw(draft, asker)
    is_known = club.id_of(asker) or club.suspended_id(asker)
    if agree and not is_known and (member := club.id_of(asked[asker])):
        first = club.previous_player(member) or asked[asker]
        members.hand_over(draft, member, asker, vouched=(first, draft.now))
