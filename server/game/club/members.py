"""Joining a club, coming and going, and leaving it."""

from collections.abc import Callable, Collection
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from protocol.events import Why
from server.game.club import hosts, tables, titles
from server.game.club.draft import ClubDraft
from server.game.club.facts import Deleted, MembershipEnded, MembershipSet, MembershipSuspended
from server.game.club.state import EVENING_MS, FOUNDER, Club
from server.game.roster import presence, screens
from server.game.roster.facts import MOST_REMOVED, PersonSet
from server.game.roster.identity import ANONYMOUS, Out, person_id
from server.game.roster.names import clean_name, told_apart
from server.game.roster.state import Person

MOST_MEMBERS: Final = 200
MOST_PRESENT: Final = 64
# One answer, or a replaced link would tell a guesser that its club exists.
NO_CLUB: Final = "No club has that code. It may be mistyped or replaced, or the club deleted."


def join(
    draft: ClubDraft,
    player: str,
    node: str,
    invitation: str,
    name: str,
    face: int | None = None,
    program: bool = False,
) -> None:
    """Let a player in. A member needs no invitation, so a replaced link still works for them."""
    club = draft.club
    id = club.id_of(player)
    if not id:
        _check_invitation(draft, player, invitation)
        id = enrol(draft, player, name, face)
    is_needed = id in (club.host, *club.roster.absent_hosts)  # only they can send a crowd away
    if not club.members[id].nodes and len(club.roster.here) >= MOST_PRESENT and not is_needed:
        raise Refusal(
            "club_crowded", f"A club holds {MOST_PRESENT} people at once, and it is full."
        )
    if program:
        draft.amend(id, program=True)
    _connect(draft, id, node)
    hosts.welcome_back(draft, id)
    hosts.find_a_host(draft)


def watch(draft: ClubDraft, screen: str, node: str, invitation: str) -> None:
    """Let a shared screen in."""
    draft.club.refuse_the_removed(screens.sponsor(draft.roster, screen))
    if not screens.is_known(draft.roster, screen):
        _check_invitation(draft, screens.owner(screen), invitation)
    screens.show_on(draft, screen, node)


def removed(club: Club) -> dict[str, tuple[str, str]]:
    """The player and the name of each who has been removed, by the id that `readmit` takes."""
    ids = {player: club.suspended_id(player) for player in club.roster.removed}
    return {
        id or person_id(club.id, player): (player, club.roster.former[id].name if id else ANONYMOUS)
        for player, id in ids.items()
    }


def readmit(draft: ClubDraft, id: str) -> None:
    """Let someone who was removed join again, even if the club is locked."""
    if id not in (out := removed(draft.club)):
        raise Refusal("not_here", "Nobody with that id has been removed.")
    player = out[id][0]
    lift_removal(draft, player)
    draft.change_roster(readmitted=(*draft.roster.readmitted, player)[-MOST_REMOVED:])


def lift_removal(draft: ClubDraft, player: str) -> None:
    draft.change_roster(removed=tuple(other for other in draft.roster.removed if other != player))


def enrol(draft: ClubDraft, player: str, name: str, face: int | None) -> str:
    """Make a player a member, and return their id. The first is the founder, and the host."""
    club = draft.club
    if len(club.members) >= MOST_MEMBERS:
        raise Refusal("club_full", f"A club can have {MOST_MEMBERS} members, and this one has.")
    id = club.suspended_id(player) or f"m{club.joined + 1}"  # whoever is let back has their figures
    name, is_new_club = told_apart(clean_name(name), club.names), not club.joined
    # Even within one millisecond, this is later than anyone who is away was last here.
    since = max([draft.now, *(who.seen + 1 for who in club.members.values() if not who.nodes)])
    draft.add(PersonSet(id, Person(player, name, face, seen=draft.now, since=since)))
    draft.add(MembershipSet(id))
    draft.change_roster(readmitted=tuple(one for one in club.roster.readmitted if one != player))
    if is_new_club:
        draft.change_roster(host=FOUNDER)
        titles.set_title(draft, club.title)
    return id


def resume(draft: ClubDraft, id: str, who: Person, moved_from: str | None = None) -> None:
    """Give a membership to this person, though it may have been suspended."""
    draft.add(PersonSet(id, structs.replace(who, banned=False), moved_from))
    draft.add(MembershipSet(id, draft.club.membership(id)))


def leave(draft: ClubDraft, id: str, why: Why | Out = "left") -> None:
    """Take a member out. A membership that may be wanted again is only suspended."""
    club = draft.club
    tables.release(draft, id, removed=why == "removed")
    draft.dismiss(id, why)
    if why == "removed" or why == "banned":
        draft.add(MembershipSuspended(id, why))
        _end_the_first_removed(draft)
    elif id in club.loans:
        draft.add(MembershipSuspended(id, "left"))
    else:
        draft.add(MembershipEnded(id))
    if not (club.members or club.loans) and all(
        one == "removed" for one in club.suspended.values()
    ):
        draft.add(Deleted())
    hosts.find_a_host(draft)


def _end_the_first_removed(draft: ClubDraft) -> None:
    """Bound the removed. Those whom the end of a loan would bring back do not count."""
    club, loans = draft.club, draft.club.loans
    wanted = {id for all in loans.values() for loan in all for id in loan.undo.positions} | {*loans}
    kept = [id for id, why in club.suspended.items() if why == "removed" and id not in wanted]
    if len(kept) > MOST_MEMBERS:
        draft.add(MembershipEnded(kept[0]))


def mark_here(draft: ClubDraft, node: str, here: Collection[str]) -> None:
    """Note that these players have sockets on this node."""
    for id, who in draft.club.members.items():
        if who.player in here:
            _connect(draft, id, node)


def mark_away(draft: ClubDraft, gone: Callable[[str, str], bool]) -> None:
    """Drop each connection for which `gone(player, node)` holds."""
    presence.disconnect(draft, gone)


def say_goodbye(draft: ClubDraft, player: str) -> None:
    """Leave a member who has chosen to go out of seatings. One whose phone sleeps stays in them."""
    if id := draft.club.id_of(player):
        presence.excuse(draft, [id])


def _connect(draft: ClubDraft, id: str, node: str) -> None:
    """Note that a member has a socket on this node. On a new evening they no longer sit out."""
    is_another_evening = draft.now - draft.club.members[id].seen >= EVENING_MS
    if presence.connect(draft, id, node) and is_another_evening:
        draft.amend_membership(id, sitting_out=False)


def check_link(club: Club, invitation: str) -> None:
    if invitation != club.invitation:
        raise Refusal("no_club", NO_CLUB)


def _check_invitation(draft: ClubDraft, player: str, invitation: str) -> None:
    draft.club.refuse_the_removed(player)
    check_link(draft.club, invitation)
    if draft.roster.locked and player not in draft.roster.readmitted:
        raise Refusal("door_locked", "The host has locked this club.")
