"""Who can vouch in a club.

Only someone who was a member when the absent one was last here can. Anyone else might be the asker,
with a second token. If the absent one is in a match, their opponents must all agree too, because
the asker gets to see a hand.
"""

from collections.abc import Iterable
from typing import Final

from engine.refusal import Refusal
from protocol.view import Claim
from server.game.club import loans, members
from server.game.club.draft import ClubDraft
from server.game.club.state import Club
from server.game.roster import vouching
from server.game.roster.identity import person_id

CANNOT_VOUCH: Final = "Only someone who was a member when they were last here can answer that."


def own_place(club: Club, player: str) -> str | None:
    """The absent player whom a member may ask to be, going by their numbered name.

    They would give up the membership that they have, so it must not be in a match, on loan or the
    host's.
    """
    id = club.id_of(player)
    absent = id and vouching.original(club, club.members[id])
    if not id or not absent or id == club.host or id in club.loans or club.is_playing(id):
        return None
    return absent


def claim(club: Club, id: str) -> Claim | None:
    """What a view offers this member. There is no offer while nobody is here to answer."""
    player = club.members[id].player
    absent = own_place(club, player)
    is_heard = absent and any(other != id for other in _who_knows(club, absent, club.roster.here))
    return vouching.claim(club, player, absent if is_heard else None)


def is_alone(club: Club, absent: str) -> bool:
    """Is there no member, here or away, who could vouch for this player?"""
    return not _who_knows(club, absent, club.members)


def to_answer(club: Club, id: str) -> tuple[str, ...]:
    """The requests that wait for this member, by the ids of their askers."""
    askers = (asker for asker in club.roster.open_requests if _waits_for(club, asker, id))
    return tuple(person_id(club.id, asker) for asker in askers)


def answer(draft: ClubDraft, by: str, id: str, agree: bool) -> None:
    club = draft.club
    asker = vouching.asker_with_id(club, id)
    if not (club.can_vouch(by, asker) or by in club.opponents(asker)):
        raise Refusal("cannot_vouch", CANNOT_VOUCH)
    if not agree:
        vouching.withdraw(draft, asker)
        return
    vouching.agree(draft, asker, club.members[by].player)
    vouchers, undecided = _answers(club, asker)
    if vouchers and not undecided:
        vouch(draft, asker, min(club.members[one].since for one in vouchers))


def vouch(draft: ClubDraft, asker: str, voucher_since: int = 0) -> None:
    """Agree to a request. The operator knows everyone, and so gives no `voucher_since`.

    An asker who is a member under a numbered name gives that membership up, and stays connected.
    """
    club, absent = draft.club, draft.roster.open_requests.get(asker, "")
    nodes: tuple[str, ...] = ()
    if (numbered := club.id_of(asker)) and absent == own_place(club, asker):
        nodes = club.members[numbered].nodes
        members.leave(draft, numbered)
    is_known = club.id_of(asker) or club.suspended_id(asker) or asker in club.lenders
    if not is_known and (id := club.id_of(absent)):
        loans.lend(draft, id, asker, voucher_since)
        for node in nodes:
            loans.arrive(draft, asker)
            members.join(draft, asker, node, club.invitation, "")
    vouching.withdraw(draft, asker)


def _who_knows(club: Club, absent: str, among: Iterable[str]) -> list[str]:
    id = club.id_of(absent)
    return [other for other in among if id and club.knows(other, id)]


def _answers(club: Club, asker: str) -> tuple[list[str], list[str]]:
    """The members who have vouched for the asker, and the opponents who have yet to agree."""
    agreed = {club.id_of(player) for player in vouching.agreed(club.roster, asker)}
    vouchers = [id for id in agreed if id and club.can_vouch(id, asker)]
    return vouchers, [id for id in club.opponents(asker) if id not in agreed]


def _waits_for(club: Club, asker: str, id: str) -> bool:
    """If the last opponent to decide has since gone, the others are asked once more."""
    vouchers, undecided = _answers(club, asker)
    return id in undecided or (club.can_vouch(id, asker) and not (vouchers and undecided))
