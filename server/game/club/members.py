"""Joining a club, coming and going, and leaving it."""

from collections.abc import Callable, Collection
from typing import Final

from engine.refusal import Refusal
from server.game.club import history, hosts, tables, titles
from server.game.club.draft import ClubDraft
from server.game.club.facts import (
    Deleted,
    LoansSet,
    MemberGone,
    MemberSet,
    Readmitted,
    ScreenPasses,
    ScreenSet,
    ScreenSponsors,
    Suspended,
)
from server.game.club.state import EVENING_MS, Club, Member
from server.game.roster import looking, screens
from server.game.roster.identity import ANONYMOUS, Identity, Out, would_change
from server.game.roster.ids import person_id
from server.game.roster.names import clean_name, told_apart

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
    """A member needs no invitation, so a link that has been replaced still works for them."""
    club = draft.club
    id = club.id_of(player)
    if not id:
        _check_invitation(draft, player, invitation)
        id = enrol(draft, player, name, face)
    is_needed = id in (club.host, *club.absent_hosts)  # only they can send a crowd away
    if not club.members[id].nodes and len(club.here) >= MOST_PRESENT and not is_needed:
        raise Refusal(
            "club_crowded", f"A club holds {MOST_PRESENT} people at once, and it is full."
        )
    if program and not club.members[id].program:
        draft.amend(id, program=True)
    _connect(draft, id, node)
    hosts.welcome_back(draft, id)
    hosts.find_a_host(draft)


def watch(draft: ClubDraft, screen: str, node: str, invitation: str) -> None:
    club, owner = draft.club, screens.owner(screen)
    refuse_the_removed(club, screens.sponsor(club.screen_sponsors, screen))
    if not club.id_of(owner) and owner not in club.screen_passes:
        _check_invitation(draft, owner, invitation)
    screens.require_room(club.screens)
    give_screen_pass(draft, owner)
    draft.add(ScreenSet(screen, node))


def give_screen_pass(draft: ClubDraft, player: str, sponsor: str | None = None) -> None:
    club = draft.club
    draft.add(ScreenPasses(screens.with_pass(club.screen_passes, player)))
    if sponsor:
        sponsors = screens.with_sponsor(club.screen_sponsors, club.screens, player, sponsor)
        draft.add(ScreenSponsors(sponsors))


def removed(club: Club) -> dict[str, tuple[str, str]]:
    """The player and the name of each, by the id that `readmit` takes."""
    ids = {player: club.suspended_id(player) for player in club.removed}
    return {
        id or person_id(club.id, player): (player, club.suspended[id].name if id else ANONYMOUS)
        for player, id in ids.items()
    }


def readmit(draft: ClubDraft, id: str) -> None:
    if id not in (out := removed(draft.club)):
        raise Refusal("not_here", "Nobody with that id has been removed.")
    draft.add(Readmitted(out[id][0]))


def enrol(draft: ClubDraft, player: str, name: str, face: int | None) -> str:
    club = draft.club
    if len(club.members) >= MOST_MEMBERS:
        raise Refusal("club_full", f"A club can have {MOST_MEMBERS} members, and this one has.")
    id = club.suspended_id(player) or f"m{club.joined + 1}"  # whoever is let back has their figures
    name = told_apart(clean_name(name), (who.name for who in club.members.values()))
    # Even within one millisecond, this is later than anyone who is away was last here.
    since = max([draft.now, *(who.seen + 1 for who in club.members.values() if not who.nodes)])
    draft.add(MemberSet(id, Member(player, name, face, seen=draft.now, since=since)))
    return id


def rename(draft: ClubDraft, id: str, name: str | None, face: int | None) -> None:
    club, was = draft.club, draft.club.members[id]
    if name is not None:
        others = (who.name for other, who in club.members.items() if other != id)
        name = told_apart(clean_name(name), others)
        if id == titles.FOUNDER:
            titles.follow_founder(draft, name)
        draft.amend(id, name=name)
    if face is not None:
        draft.amend(id, face=face)
    now = club.members[id]
    fact = history.relabelled(club, {id}, Identity(now.player, face=now.face), now.name, was.name)
    if would_change(fact, club):
        draft.add(fact)


def leave(draft: ClubDraft, id: str, *, removed: bool = False, out: Out | None = None) -> None:
    """A membership that may be wanted again is only suspended, and keeps its standings."""
    club, who = draft.club, draft.club.members[id]
    tables.release(draft, id, removed=removed)
    if loans := club.loans.get(id):
        draft.add(LoansSet(id, loans))  # an older log kept them in the member
    if removed or out == "banned":
        draft.add(Suspended(id, who.player, removed))
        _forget_the_first_removed(draft)
    elif loans:
        draft.amend(id, name=ANONYMOUS if out else who.name)
        draft.add(Suspended(id, who.player, gone="erased" if out else "left"))
    elif not out:
        forget(draft, id, who)
    else:
        draft.add(MemberGone(id, who.player, removed, out))
    if not (club.members or club.loans) and all(one.removed for one in club.suspended.values()):
        draft.add(Deleted())
    hosts.find_a_host(draft)


def forget(draft: ClubDraft, id: str, who: Member) -> None:
    if id == titles.FOUNDER:
        titles.follow_founder(draft, who.name)
    draft.add(MemberGone(id, who.player))
    draft.add(history.remembering(draft.club, id, who.player, who.name, who.face))


def _forget_the_first_removed(draft: ClubDraft) -> None:
    """Once there are too many. Those whom the end of a loan would bring back do not count."""
    club, loans = draft.club, draft.club.loans
    wanted = {id for all in loans.values() for loan in all for id in loan.undo.positions} | {*loans}
    kept = [id for id, who in club.suspended.items() if who.removed and id not in wanted]
    if len(kept) > MOST_MEMBERS:
        forget(draft, kept[0], club.suspended[kept[0]])


def mark_here(draft: ClubDraft, node: str, here: Collection[str]) -> None:
    for id, who in draft.club.members.items():
        if who.player in here:
            _connect(draft, id, node)


def mark_looking(draft: ClubDraft, player: str, node: str, on: bool) -> None:
    if id := draft.club.id_of(player):
        who = draft.club.members[id]
        draft.amend(id, hidden=looking.hidden_after(who.nodes, who.hidden, node, on=on))


def mark_away(draft: ClubDraft, gone: Callable[[str, str], bool]) -> None:
    for id, who in draft.club.members.items():
        nodes = tuple(node for node in who.nodes if not gone(who.player, node))
        if nodes != who.nodes:
            newest = max(other.since for other in draft.club.members.values())
            draft.amend(id, nodes=nodes, seen=max(draft.now, newest))
    for screen, node in draft.club.screens.items():
        if gone(screen, node):
            draft.add(ScreenSet(screen, None))


def _connect(draft: ClubDraft, id: str, node: str) -> None:
    who = draft.club.members[id]
    if node not in who.nodes:
        sitting_out = who.sitting_out and draft.now - who.seen < EVENING_MS
        draft.amend(id, nodes=(*who.nodes, node), seen=draft.now, sitting_out=sitting_out)


def refuse_the_removed(club: Club, player: str) -> None:
    if player in club.removed:
        raise Refusal("removed", "The host has removed you from this club.")


def check_link(club: Club, invitation: str) -> None:
    if invitation != club.invitation:
        raise Refusal("no_club", NO_CLUB)


def _check_invitation(draft: ClubDraft, player: str, invitation: str) -> None:
    refuse_the_removed(draft.club, player)
    check_link(draft.club, invitation)
    if draft.club.locked:
        raise Refusal("door_locked", "The host has locked this club.")
