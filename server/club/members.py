"""Joining a club, coming and going, and leaving it."""

from collections.abc import Callable, Collection
from typing import Final

from engine.refusal import Refusal
from server.club.draft import ClubDraft
from server.club.facts import Arranged, Deleted, MemberGone, MemberSet, ScreenSet
from server.club.state import EVENING_MS, Member
from server.people.names import clean_name, tidy, told_apart

MOST_MEMBERS: Final = 200
MOST_PRESENT: Final = 64
MOST_SCREENS: Final = 8
TITLE_LIMIT: Final = 40


def clean_title(title: str) -> str:
    if title := tidy(title, TITLE_LIMIT):
        return title
    raise Refusal("bad_name", "Please give a title with at least one visible character.")


def join(
    draft: ClubDraft, player: str, node: str, door: str, name: str, face: int | None = None
) -> None:
    """A member needs no door, so a link that has been replaced still works for them."""
    club = draft.club
    id = club.id_of(player)
    if not id:
        _check_door(draft, player, door)
        id = enrol(draft, player, name, face)
    if not club.members[id].nodes and len(club.here) >= MOST_PRESENT:
        raise Refusal(
            "club_crowded", f"A club holds {MOST_PRESENT} people at once, and it is full."
        )
    _connect(draft, id, node)


def watch(draft: ClubDraft, screen: str, node: str, player: str, door: str) -> None:
    if not draft.club.id_of(player):
        _check_door(draft, player, door)
    if len(draft.club.screens) >= MOST_SCREENS:
        raise Refusal("too_many_watchers", f"A club can have {MOST_SCREENS} shared screens.")
    draft.add(ScreenSet(screen, node))


def enrol(draft: ClubDraft, player: str, name: str, face: int | None) -> str:
    club = draft.club
    if len(club.members) >= MOST_MEMBERS:
        raise Refusal("club_full", f"A club can have {MOST_MEMBERS} members, and this one has.")
    id = f"m{club.joined + 1}"
    name = told_apart(clean_name(name), (who.name for who in club.members.values()))
    draft.add(MemberSet(id, Member(player, name, face, seen=draft.now)))
    return id


def rename(draft: ClubDraft, id: str, name: str | None, face: int | None) -> None:
    if name is not None:
        others = (who.name for other, who in draft.club.members.items() if other != id)
        draft.amend(id, name=told_apart(clean_name(name), others))
    if face is not None:
        draft.amend(id, face=face)


def leave(draft: ClubDraft, id: str, *, removed: bool = False) -> None:
    club = draft.club
    draft.add(MemberGone(id, club.members[id].player, removed))
    if not club.members:
        draft.add(Deleted())
    elif id == club.host:

        def claim(other: str) -> tuple[bool, bool, int]:
            who = club.members[other]
            return who.cohost, bool(who.nodes), who.seen

        draft.add(Arranged(host=max(club.members, key=claim)))


def mark_here(draft: ClubDraft, node: str, here: Collection[str]) -> None:
    for id, who in draft.club.members.items():
        if who.player in here:
            _connect(draft, id, node)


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


def _check_door(draft: ClubDraft, player: str, door: str) -> None:
    if player in draft.club.banned:
        raise Refusal("removed", "The host has removed you from this club.")
    if door != draft.club.door:
        raise Refusal("no_club", "There is no club with that code. It may have a new link.")
    if draft.club.locked:
        raise Refusal("door_locked", "The host has locked this club.")
