"""Joining a club, coming and going, and leaving it."""

from collections.abc import Callable, Collection
from typing import Final

from engine.refusal import Refusal
from server.club import history, tables
from server.club.draft import ClubDraft
from server.club.facts import (
    Arranged,
    Deleted,
    MemberGone,
    MemberSet,
    Readmitted,
    ScreenPasses,
    ScreenSet,
    Suspended,
)
from server.club.state import EVENING_MS, Club, Member
from server.people import looking, screens
from server.people.identity import ANONYMOUS, Identity, Out, would_change
from server.people.ids import person_id
from server.people.names import clean_name, tidy, told_apart

MOST_MEMBERS: Final = 200
MOST_PRESENT: Final = 64
TITLE_LIMIT: Final = 40
# One answer, or a replaced link would tell a guesser that its club exists.
NO_CLUB: Final = "No club has that code. It may be mistyped or replaced, or the club deleted."


def clean_title(title: str) -> str:
    if title := tidy(title, TITLE_LIMIT):
        return title
    raise Refusal("bad_name", "Please give a title with at least one visible character.")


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
    if not id and (id := club.id_taken_from(player)):
        hand_over(draft, id, player, vouched=None)
    if not id:
        _check_invitation(draft, player, invitation)
        id = enrol(draft, player, name, face)
    if not club.members[id].nodes and len(club.here) >= MOST_PRESENT:
        raise Refusal(
            "club_crowded", f"A club holds {MOST_PRESENT} people at once, and it is full."
        )
    if program and not club.members[id].program:
        draft.amend(id, program=True)
    _connect(draft, id, node)
    find_a_host(draft)


def watch(draft: ClubDraft, screen: str, node: str, invitation: str) -> None:
    club, owner = draft.club, screens.owner(screen)
    refuse_the_removed(club, owner)
    if not club.id_of(owner) and owner not in club.screen_passes:
        _check_invitation(draft, owner, invitation)
    screens.require_room(club.screens)
    give_screen_pass(draft, owner)
    draft.add(ScreenSet(screen, node))


def give_screen_pass(draft: ClubDraft, player: str) -> None:
    draft.add(ScreenPasses(screens.with_pass(draft.club.screen_passes, player)))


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
    draft.add(MemberSet(id, Member(player, name, face, seen=draft.now)))
    return id


def rename(draft: ClubDraft, id: str, name: str | None, face: int | None) -> None:
    club, was = draft.club, draft.club.members[id]
    if name is not None:
        others = (who.name for other, who in club.members.items() if other != id)
        draft.amend(id, name=told_apart(clean_name(name), others))
    if face is not None:
        draft.amend(id, face=face)
    now = club.members[id]
    fact = history.relabelled(club, {id}, Identity(now.player, face=now.face), now.name, was.name)
    if would_change(fact, club):
        draft.add(fact)


def hand_over(draft: ClubDraft, id: str, player: str, vouched: tuple[str, int] | None) -> None:
    tables.hand_over(draft, id, player)
    draft.amend(id, player=player, nodes=(), vouched=vouched)


def leave(draft: ClubDraft, id: str, *, removed: bool = False, out: Out | None = None) -> None:
    club, who = draft.club, draft.club.members[id]
    tables.release(draft, id, removed=removed)
    if removed or out:
        for screen in (one for one in club.screens if screens.owner(one) == who.player):
            draft.add(ScreenSet(screen, None))
    if removed or out == "banned":
        draft.add(Suspended(id, who.player, removed))
        if (
            len(kept := [each for each, one in club.suspended.items() if one.removed])
            > MOST_MEMBERS
        ):
            _forget(draft, kept[0], club.suspended[kept[0]])
    elif not out:
        _forget(draft, id, who)
    else:
        draft.add(MemberGone(id, who.player, removed, out))
    if not club.members and all(one.removed for one in club.suspended.values()):
        draft.add(Deleted())
    find_a_host(draft)


def _forget(draft: ClubDraft, id: str, who: Member) -> None:
    draft.add(MemberGone(id, who.player))
    draft.add(history.remembering(draft.club, id, who.player, who.name, who.face))


def find_a_host(draft: ClubDraft) -> None:
    members = draft.club.members
    if members and draft.club.host not in members:
        claims = {id: (who.cohost, bool(who.nodes), who.seen) for id, who in members.items()}
        draft.add(Arranged(host=max(claims, key=claims.__getitem__)))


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
            draft.amend(id, nodes=nodes, seen=draft.now)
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
